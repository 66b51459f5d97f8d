import type { Git } from './git';
import { ancestorsOf, listPaths, toText, type BytePath } from './paths';
import type { Position } from './snapshot';

/** Reflog entries of commits that were written here, or replayed from ones that were. */
const MADE_HERE = /^\w+ ((commit|revert|cherry-pick|am)\b|[^:]*\((pick|reword|edit|squash|fixup|continue)\):)/;

const describe = ({ branch }: Position) => (branch ? toText(branch).replace('refs/heads/', '') : 'a detached HEAD');

async function switched(git: Git, from: Position, to: Position): Promise<boolean> {
  if (from.branch === to.branch) return false;
  if (!from.branch || !to.branch) return true;
  // A branch that was only renamed says so in its log.
  const log = await git.lines(['reflog', 'show', '--format=%gs', toText(to.branch), '--'], { expect: [0, 128] });
  return !log.some((entry) => entry.startsWith(`Branch: renamed ${toText(from.branch ?? '')} to `));
}

async function rewritten(git: Git, from: Position, to: Position): Promise<boolean> {
  if (!from.head || from.head === to.head) return false;
  if (!to.head) return true;
  const { code } = await git.run(['merge-base', '--is-ancestor', from.head, to.head], { expect: [0, 1, 128] });
  return code !== 0;
}

/** Tells the commits that were made in this folder from those that arrived. */
async function ownCommits(git: Git, { branch }: Position, range: string[]): Promise<Set<string>> {
  const log = await git.lines(['reflog', 'show', '--format=%H %gs', 'HEAD', '--'], { expect: [0, 128] });
  const made = log.filter((entry) => MADE_HERE.test(entry));
  if (log.length > 0) return new Set(made.map((entry) => entry.split(' ')[0]!));
  // Where reflogs are off, a commit counts as our own if no other branch has it.
  const exclude = branch ? [`--exclude=${toText(branch).replace('refs/heads/', '')}`] : [];
  return new Set(await git.lines(['rev-list', ...range, '--not', ...exclude, '--branches', '--remotes']));
}

/** The files changed by commits that arrived between two positions. */
async function incomingFiles(git: Git, from: Position, to: Position): Promise<Set<BytePath>> {
  const old = [from.head, from.merging].filter((id) => id !== null);
  const tips = [to.head, to.merging].filter((id) => id !== null).filter((id) => !old.includes(id));
  if (tips.length === 0) return new Set();
  const range = ['--ignore-missing', ...tips, ...old.map((id) => `^${id}`)];
  const own = await ownCommits(git, to, range);
  const arrived = (await git.lines(['rev-list', '--no-merges', ...range])).filter((id) => !own.has(id));
  if (arrived.length === 0) return new Set();
  const args = ['diff-tree', '--stdin', '--root', '-r', '-z', '--name-only', '--no-commit-id', '--no-renames'];
  return new Set(await git.fields(args, { input: `${arrived.join('\n')}\n` }));
}

/** Why taking back the changes to `paths` between `pre` and `post` could revert work that is not the session's. */
export async function historyHazard(
  git: Git,
  { pre, post, now }: { pre: Position; post: Position; now: Position },
  paths: BytePath[],
): Promise<string | undefined> {
  const spans = [[pre, post] as const, [post, now] as const];
  for (const [from, to] of spans) {
    if (await switched(git, from, to)) {
      return `This restore crosses a branch switch, from ${describe(from)} to ${describe(to)}. It could put one branch's files on the other.`;
    }
  }
  for (const [from, to] of spans) {
    if (await rewritten(git, from, to)) {
      return `This restore crosses rewritten history (a rebase, reset or amend) on ${describe(to)}. It could revert work that the new commits hold.`;
    }
  }
  const incoming = await incomingFiles(git, pre, post);
  // A commit that moves a submodule names only its directory.
  const reverted = paths.filter((path) => [path, ...ancestorsOf(path)].some((one) => incoming.has(one)));
  if (reverted.length === 0) return undefined;
  return `This restore takes back changes to ${listPaths(reverted)} that came in by a pull, merge or update from the base. Landing it would revert other people's work.`;
}
