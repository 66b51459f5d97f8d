import { join } from 'node:path';
import { listPaths, ROOT, toBytes, toText, withSlash, type BytePath } from '../../base/byte-paths';
import { asAbsent, UserGit, type Git } from '../../git';
import type { Objects } from '../objects/objects';
import { positionAt, type Position, type Snapshot } from '../objects/snapshot';
import { lostLines } from './lost-lines';
import type { FileStep, PlanContext } from './plan';
import { filesCopiedFrom, STASH, type Lost } from './ref-copies';
import type { NamedCommit, RestoreMove } from './restore';

const expect = [0, 128];

const stashesOf = (position: Position | undefined) =>
  position?.stash ? [position.stash, ...(position.olderStashes ?? [])] : [];

const hasCommit = (root: string, commit: string) =>
  UserGit.reader(root).text(['rev-list', '--no-walk', '--ignore-missing', commit, '--'], { expect }).catch(asAbsent);

/** A stash that was made on the session's own branch during the span holds only work of that span. */
export const isStashFromElsewhere = (subject: string, branch: string | null | undefined) =>
  /^(?:WIP on|On) ([^:]+):/.exec(subject)?.[1] !== (branch?.replace('refs/heads/', '') ?? '(no branch)');

/** The `refs` whose commits no ref reaches any more. */
export async function unreachedAmong(git: Git, refs: NamedCommit[], options = {}): Promise<NamedCommit[]> {
  if (refs.length === 0) return [];
  const input = refs.map(({ commit }) => `${commit}\n`).join('');
  const args = ['rev-list', '--ignore-missing', '--stdin', '--not', '--all'];
  const unreached = new Set(await git.lines(args, { ...options, input, expect }));
  return refs.filter(({ commit }) => unreached.has(commit));
}

/** `between` are snapshots from within the span. */
interface Snapshots {
  pre: Snapshot;
  post: Snapshot;
  between: Snapshot[];
  now: Snapshot;
}

/** The stashes, branches and tags that the span could have taken work from, and that are gone. */
async function droppedAt(git: Git, dir: BytePath, { pre, post, between, now }: Snapshots, move: RestoreMove) {
  const position = positionAt(now, dir)!;
  const ask = async (format: string, commit: string) =>
    (await git.lines(['log', '-1', `--format=${format}`, commit, '--'], { expect }))[0] ?? '';
  const found = new Map(stashesOf(positionAt(pre, dir)).map((commit) => [commit, STASH]));
  for (const commit of new Set([...between, post].flatMap((one) => stashesOf(positionAt(one, dir))))) {
    if (found.has(commit)) continue;
    if (isStashFromElsewhere(await ask('%s', commit), position.branch && toText(position.branch)))
      found.set(commit, STASH);
  }
  for (const { commit, ref } of dir ? [] : (move.dropped ?? [])) found.set(commit, ref);
  const others = (move.refs ?? []).filter(({ ref }) => toBytes(ref) !== position.branch);
  for (const { commit, ref } of await unreachedAmong(git, others)) {
    // One that the span made, such as a backup before a rebase, has the span's lines from the span.
    const isNew = Number(await ask('%ct', commit)) * 1000 > (move.startedAt ?? Infinity);
    if (!isNew || !(await git.lines(['rev-list', '--walk-reflogs', 'HEAD', '--'], { expect })).includes(commit))
      found.set(commit, ref);
  }
  return [...found].flatMap(([commit, ref]) => (stashesOf(position).includes(commit) ? [] : { commit, ref }));
}

async function reasonFor(git: Git, dir: BytePath, { ref, commit }: NamedCommit, files: BytePath[]) {
  const [kind, name] = [ref.startsWith('refs/tags/') ? 'tag' : 'branch', ref.replace(/^refs\/\w+\//, '')];
  const wasMoved = ref !== STASH && (await git.lines(['for-each-ref', '--format=%(refname)', ref])).includes(ref);
  const newName = wasMoved || ref.startsWith('refs/remotes/') ? `kept-${commit.slice(0, 7)}` : name;
  const [source, command] =
    ref === STASH ? ['a stash', `stash store ${commit}`] : [`the ${kind} ${name}`, `${kind} ${newName} ${commit}`];
  return `This restore takes back changes to ${listPaths(files)} that came out of ${source}, which has since ${wasMoved ? 'lost them' : 'been deleted'}. It would delete the only copy, apart from any on this session's own branch. \`git ${dir ? `-C ${toText(dir)} ` : ''}${command}\` puts that back.`;
}

async function lostBy(objects: Objects, steps: FileStep[]): Promise<Lost> {
  const lost: Lost = new Map();
  for (const step of steps) {
    const lines = await lostLines(objects, step);
    if (lines.size > 0) lost.set(step.path, lines);
  }
  return lost;
}

/** Why `steps` would delete work that came out of a stash, branch or tag which is gone. */
export async function droppedRefHazard(
  { root, objects }: PlanContext,
  snapshots: Snapshots,
  steps: FileStep[],
  move: RestoreMove,
): Promise<string | undefined> {
  const { pre, now } = snapshots;
  let lost: Lost | undefined;
  for (const { ref, commit } of move.dropped ?? []) {
    if ((await Promise.all((move.roots ?? [root]).map((one) => hasCommit(one, commit)))).some(Boolean)) continue;
    lost ??= await lostBy(objects, steps);
    if (lost.size > 0)
      return `This restore takes back changes to ${listPaths([...lost.keys()])}, and cannot bring back ${ref}, which git has pruned. If they came from there, it would delete the only copy.`;
  }
  for (const dir of [ROOT, ...now.nested.keys()]) {
    if (dir && !steps.some(({ path }) => path.startsWith(withSlash(dir)))) continue;
    const git = UserGit.reader(join(root, toText(dir)));
    const place = { dir, pre: positionAt(pre, dir), now: positionAt(now, dir)! };
    for (const dropped of await droppedAt(git, dir, snapshots, move)) {
      const files = await filesCopiedFrom(git, dropped, place, (lost ??= await lostBy(objects, steps)));
      if (files.length > 0) return reasonFor(git, dir, dropped, files);
    }
  }
  return undefined;
}
