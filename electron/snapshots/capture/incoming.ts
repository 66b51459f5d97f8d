import { ancestorsOf, childOf, parentOf, relativeTo, ROOT, toText, type BytePath } from '../../base/byte-paths';
import type { Git } from '../../git';
import type { Position } from '../objects/snapshot';

/** Reflog entries of commits that were written here, or replayed from ones that were. */
const MADE_HERE = /^((commit|revert|cherry-pick|am)\b|[^:]*\((pick|reword|edit|squash|fixup|continue)\):)/;
/** Starts the message of the commit in which an update keeps the session's work. No reflog has an entry for it. */
export const KEPT_WORK = 'Keep work before merging';
const REBASE_START = /^[^:]*\(start\):/;
const REBASE_FINISH = /^[^:]*\(finish\):/;

type ReflogEntry = { id: string; second: number; action: string };

/** Newest first. */
async function reflog(git: Git, ref: string): Promise<ReflogEntry[]> {
  const lines = await git.lines(['reflog', 'show', '--date=unix', '--format=%H %gd %gs', ref, '--'], {
    expect: [0, 128],
  });
  return lines.map((line) => {
    const [id = '', selector = '', ...action] = line.split(' ');
    return { id, second: Number(/(\d+)}$/.exec(selector)?.[1]), action: action.join(' ') };
  });
}

/** From the newest entry that `isNewest`, back to the first older one that `isBefore`, which is left out. */
function stretch(
  log: ReflogEntry[],
  isNewest: (entry: ReflogEntry) => boolean,
  isBefore: (entry: ReflogEntry) => boolean,
): ReflogEntry[] {
  const start = log.findIndex(isNewest);
  if (start < 0) return [];
  const end = log.findIndex((entry, index) => index > start && isBefore(entry));
  return log.slice(start, end < 0 ? undefined : end);
}

/** The commits that were made on this branch between two positions, and on any other in this folder from the time `since` on. Undefined where reflogs are off. */
async function madeBetween(git: Git, from: Position, to: Position, branch: BytePath | null, since = Infinity) {
  const headLog = await reflog(git, 'HEAD');
  const log = branch ? await reflog(git, toText(branch)) : headLog;
  if (log.length === 0) return undefined;
  if (from.head === to.head) return [];
  const span = stretch(
    log,
    ({ id }) => id === to.head,
    ({ id, action }) => (id === from.head && !REBASE_START.test(action)) || action.startsWith('checkout:'),
  );
  // The steps of a rebase are only in the log of HEAD.
  const replayed = span
    .filter(({ action }) => REBASE_FINISH.test(action))
    .flatMap((finish) =>
      stretch(
        headLog,
        ({ id, action }) => id === finish.id && REBASE_FINISH.test(action),
        ({ action }) => REBASE_START.test(action),
      ),
    );
  const recent = headLog.filter(({ second }) => second >= Math.floor(since / 1000));
  return [...span, ...replayed, ...recent].filter(({ action }) => MADE_HERE.test(action)).map(({ id }) => id);
}

function onNoOtherBranch(git: Git, range: string[], branch: BytePath | null): Promise<string[]> {
  const exclude = branch ? [`--exclude=${toText(branch).replace('refs/heads/', '')}`] : [];
  return git.lines(['rev-list', ...range, '--not', ...exclude, '--branches', '--remotes']);
}

/**
 * `lines` are for `diff-tree --stdin`: each commit that arrived, and each merge of one with the parent that it went
 * into. `tips` are the newest commits that arrived, each with the commits of ours that it builds on.
 */
async function arrivals(git: Git, range: string[], own: Set<string>) {
  const lines = [];
  const [bringing, tips] = [new Set<string>(), new Set<string>()];
  const ownBelow = new Map<string, string[]>();
  for (const line of await git.lines(['rev-list', '--parents', '--topo-order', '--reverse', ...range])) {
    const [id = '', ...parents] = line.split(' ');
    const brings = parents.some((parent) => bringing.has(parent));
    const arrived = parents.length < 2 && !own.has(id);
    if (brings || arrived) bringing.add(id);
    if (arrived) lines.push(id);
    if (brings && parents.length > 1) lines.push(`${id} ${parents.find((one) => !bringing.has(one)) ?? parents[0]}`);
    ownBelow.set(id, own.has(id) ? [id] : [...new Set(parents.flatMap((parent) => ownBelow.get(parent) ?? []))]);
    if (!own.has(id) && (brings || arrived)) {
      for (const parent of parents) tips.delete(parent);
      tips.add(id);
    }
  }
  return { lines, tips: [...tips].map((id) => ({ id, own: ownBelow.get(id)! })) };
}

/** Where an unfinished merge, which has no commit to ask, puts `files`: it follows moved files and directories. */
async function renamedHere(git: Git, head: string, merging: string, files: BytePath[]): Promise<BytePath[]> {
  const [base] = await git.lines(['merge-base', head, merging], { expect: [0, 1, 128] });
  if (!base) return [];
  const fields = await git.fields(['diff-tree', '-r', '-z', '-M', '--name-status', '--diff-filter=R', base, head]);
  const moves = new Map<BytePath, Set<BytePath>>();
  for (let index = 0; index < fields.length; index += 3) {
    let [from, to] = [fields[index + 1]!, fields[index + 2]!];
    for (; from !== ROOT; [from, to] = [parentOf(from), parentOf(to)]) {
      moves.set(from, (moves.get(from) ?? new Set<BytePath>()).add(to));
    }
  }
  return files.flatMap((file) =>
    [file, ...ancestorsOf(file)].flatMap((from) =>
      [...(moves.get(from) ?? [])].map((to) => (from === file ? to : childOf(to, relativeTo(from, file)))),
    ),
  );
}

/** Each of `commits` is an id, perhaps followed by that of the parent to compare it with. */
export const filesChangedBy = (git: Git, commits: string[]): Promise<BytePath[]> =>
  git.fields(['diff-tree', '--stdin', '--root', '-r', '-z', '--name-only', '--no-commit-id', '--no-renames'], {
    input: `${commits.join('\n')}\n`,
  });

/** The commits that arrived between two positions on the branch that is now called `branch`, and the files that they change. */
export async function findIncoming(
  git: Git,
  from: Position,
  to: Position,
  branch: BytePath | null,
  since?: number,
): Promise<{ files: Set<BytePath>; tips: { id: string; own: string[] }[] }> {
  const old = [from.head, from.merging].filter((id) => id !== null);
  const tips = [to.head, to.merging].filter((id) => id !== null).filter((id) => !old.includes(id));
  if (tips.length === 0) return { files: new Set(), tips: [] };
  const range = ['--ignore-missing', ...tips, ...old.map((id) => `^${id}`)];
  const own = (await madeBetween(git, from, to, branch, since)) ?? (await onNoOtherBranch(git, range, branch));
  const kept = await git.lines(['rev-list', '--first-parent', `--grep=^${KEPT_WORK} `, ...range]);
  const arrived = await arrivals(git, range, new Set([...own, ...kept]));
  if (arrived.lines.length === 0) return { files: new Set(), tips: [] };
  const files = await filesChangedBy(git, arrived.lines);
  const renamed = to.head && to.merging ? await renamedHere(git, to.head, to.merging, files) : [];
  return { files: new Set([...files, ...renamed]), tips: arrived.tips };
}
