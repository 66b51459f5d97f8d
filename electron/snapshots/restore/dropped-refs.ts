import { join } from 'node:path';
import { childOf, listPaths, ROOT, toBytes, toText, withSlash, type BytePath } from '../../base/byte-paths';
import { asAbsent, parseEdits, UserGit, type Git } from '../../git';
import { positionAt, type Position, type Snapshot } from '../objects/snapshot';
import { MODE } from '../objects/trees';
import { lastingTips } from './holders';
import { bare, lostLines } from './lost-lines';
import type { FileStep, PlanContext } from './plan';
import type { NamedCommit, RestoreMove } from './restore';

const STASH = 'refs/stash';
const expect = [0, 128];

const stashesOf = (position: Position | undefined) =>
  position?.stash ? [position.stash, ...(position.olderStashes ?? [])] : [];

/** The lines of each blob that is there, by the name that it was asked for. */
async function linesIn(git: Git, names: string[]): Promise<Map<string, Set<string>>> {
  const input = names.map((name) => `${name}\n`).join('');
  const text = (await git.run(['cat-file', '--batch=%(objectsize)'], { input, expect })).output.toString('latin1');
  const found = new Map<string, Set<string>>();
  let at = 0;
  for (const name of names) {
    const start = text.indexOf('\n', at) + 1;
    const size = Number(text.slice(at, start));
    if (size >= 0) found.set(name, new Set(bare(text.slice(start, start + size).split('\n'))));
    at = size >= 0 ? start + size + 1 : start;
  }
  return found;
}

/**
 * The files that a stash changes, with the untracked ones of its third parent, or a branch since it left `head`. Of
 * those that are `atStake`, a branch gives its earlier versions too.
 */
async function editsOf(
  git: Git,
  { ref, commit }: NamedCommit,
  head: string | null,
  atStake: (path: BytePath) => boolean,
) {
  const diff = async (args: string[], input?: string) =>
    parseEdits(
      await git.fields(['diff-tree', '-r', '-z', '--no-renames', '--no-commit-id', ...args], { input, expect }),
    );
  const [fork] =
    ref === STASH ? [`${commit}^1`] : await git.lines(['merge-base', commit, head ?? 'HEAD'], { expect: [0, 1, 128] });
  const earlier = async () => {
    const commits = await git.lines(['rev-list', `${commit}^@`, ...(fork ? [`^${fork}`] : []), '--not', '--all'], {
      expect,
    });
    const edits = await diff(['--root', '--stdin'], commits.map((one) => `${one}\n`).join(''));
    return edits.filter(({ path }) => atStake(path));
  };
  return [
    ...(await diff([fork ?? (await git.text(['hash-object', '-t', 'tree', '--stdin'], { input: '' })), commit])),
    ...(await (ref === STASH ? diff(['--root', `${commit}^3`]) : earlier())),
  ].filter(({ after }) => after && after.mode !== MODE.submodule);
}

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

/** Whether a branch that outlasts the session, or a tag, has all of these lines in its version of a file. */
async function isHeld(git: Git, position: Position, { ref }: NamedCommit, path: BytePath, lines: string[]) {
  const tips = [...(await lastingTips(git, position)), ...(ref.startsWith('refs/tags/') ? [ref] : [])];
  const input = tips.map((tip) => `${tip}:${toText(path)}\n`).join('');
  const blobs = new Set(await git.lines(['cat-file', '--batch-check=%(objectname)'], { input, expect }));
  const versions = await linesIn(
    git,
    [...blobs].filter((blob) => !blob.includes(' ')),
  );
  return [...versions.values()].some((held) => lines.every((line) => held.has(line)));
}

async function reasonFor(git: Git, dir: BytePath, { ref, commit }: NamedCommit, files: BytePath[]) {
  const [kind, name] = [ref.startsWith('refs/tags/') ? 'tag' : 'branch', ref.replace(/^refs\/\w+\//, '')];
  const wasMoved = ref !== STASH && (await git.lines(['for-each-ref', '--format=%(refname)', ref])).includes(ref);
  const newName = wasMoved || ref.startsWith('refs/remotes/') ? `kept-${commit.slice(0, 7)}` : name;
  const [source, command] =
    ref === STASH ? ['a stash', `stash store ${commit}`] : [`the ${kind} ${name}`, `${kind} ${newName} ${commit}`];
  return `This restore takes back changes to ${listPaths(files)} that came out of ${source}, which has since ${wasMoved ? 'lost them' : 'been deleted'}. It would delete the only copy, apart from any on this session's own branch. \`git ${dir ? `-C ${toText(dir)} ` : ''}${command}\` puts that back.`;
}

/**
 * Why `steps` would delete work that came out of a stash, branch or tag which is gone. All worktrees share those, so
 * one counts only if the steps take out lines that it added.
 */
export async function droppedRefHazard(
  { root, objects }: PlanContext,
  snapshots: Snapshots,
  steps: FileStep[],
  move: RestoreMove,
): Promise<string | undefined> {
  const { pre, now } = snapshots;
  const lost = new Map<BytePath, Set<string>>();
  const readLost = async () => {
    if (lost.size === 0) for (const step of steps) lost.set(step.path, await lostLines(objects, step));
  };
  for (const { ref, commit } of move.dropped ?? []) {
    const holders = await Promise.all((move.roots ?? [root]).map((one) => hasCommit(one, commit)));
    if (holders.some(Boolean)) continue;
    await readLost();
    const files = [...lost].flatMap(([file, lines]) => (lines.size > 0 ? file : []));
    if (files.length > 0)
      return `This restore takes back changes to ${listPaths(files)}, and cannot bring back ${ref}, which git has pruned. If they came from there, it would delete the only copy.`;
  }
  for (const dir of [ROOT, ...now.nested.keys()]) {
    if (dir && !steps.some(({ path }) => path.startsWith(withSlash(dir)))) continue;
    const git = UserGit.reader(join(root, toText(dir)));
    for (const dropped of await droppedAt(git, dir, snapshots, move)) {
      await readLost();
      const anyGoing = new Set([...lost.values()].flatMap((lines) => [...lines]));
      const endangered = new Set<BytePath>();
      const edits = await editsOf(git, dropped, positionAt(pre, dir)?.head ?? null, (path) =>
        lost.has(childOf(dir, path)),
      );
      const blobs = await linesIn(
        git,
        edits.flatMap(({ before, after }) => [before?.blob ?? [], after!.blob].flat()),
      );
      for (const { path, before, after } of edits) {
        const old = before && blobs.get(before.blob);
        const added = [...(blobs.get(after!.blob) ?? [])].filter((line) => !old?.has(line));
        const inPlace = lost.get(childOf(dir, path)) ?? new Set();
        const shared = added.filter((line) => anyGoing.has(line));
        const sharedInPlace = shared.filter((line) => inPlace.has(line));
        // It takes most of the lines to tell a copy from a coincidence. In the same file, most of those that go will do.
        const copied =
          shared.length > added.length / 2 ? shared : sharedInPlace.length > inPlace.size / 2 ? sharedInPlace : [];
        if (copied.length === 0 || (await isHeld(git, positionAt(now, dir)!, dropped, path, copied))) continue;
        for (const [file, going] of lost) if (copied.some((line) => going.has(line))) endangered.add(file);
      }
      if (endangered.size > 0) return reasonFor(git, dir, dropped, [...endangered]);
    }
  }
  return undefined;
}
