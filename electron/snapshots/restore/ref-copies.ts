// All worktrees share their stashes, branches and tags. So only lines tell whether a span took work from one.
import { childOf, toText, type BytePath } from '../../base/byte-paths';
import { parseEdits, type Git } from '../../git';
import type { Position } from '../objects/snapshot';
import { MODE } from '../objects/trees';
import { lastingTips } from './holders';
import { bare } from './lost-lines';
import type { NamedCommit } from './restore';

export const STASH = 'refs/stash';
const expect = [0, 128];
/** Fewer lines than this are in another file by chance, unless they are most of what it loses. */
const FEW_LINES = 3;

/** The lines that a restore takes out, by file. */
export type Lost = Map<BytePath, Set<string>>;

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
    ...(await diff([fork ?? (await git.emptyTree()), commit])),
    ...(await (ref === STASH ? diff(['--root', `${commit}^3`]) : earlier())),
  ].filter(({ after }) => after && after.mode !== MODE.submodule);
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

/** Those of the lines that were `added` to a file which the restore takes out, unless that looks like a coincidence. */
function copiedAmong(added: string[], file: BytePath, lost: Lost): string[] {
  const going = [...lost].map(([path, lines]) => ({ path, lines, shared: added.filter((line) => lines.has(line)) }));
  const isMostOf = ({ lines, shared }: (typeof going)[number]) => shared.length > lines.size / 2;
  const inPlace = going.find(({ path }) => path === file);
  if (inPlace && (isMostOf(inPlace) || inPlace.shared.length > added.length / 2)) return inPlace.shared;
  const shared = [...new Set(going.flatMap((one) => one.shared))];
  return shared.length > added.length / 2 && (shared.length >= FEW_LINES || going.some(isMostOf)) ? shared : [];
}

/** The files that would lose lines which only `source` had. It is of the repository at `dir`, which went from `pre` to `now`. */
export async function filesCopiedFrom(
  git: Git,
  source: NamedCommit,
  { dir, pre, now }: { dir: BytePath; pre: Position | undefined; now: Position },
  lost: Lost,
): Promise<BytePath[]> {
  const edits = await editsOf(git, source, pre?.head ?? null, (path) => lost.has(childOf(dir, path)));
  const blobs = await linesIn(
    git,
    edits.flatMap(({ before, after }) => [before?.blob ?? [], after!.blob].flat()),
  );
  const files = new Set<BytePath>();
  for (const { path, before, after } of edits) {
    const old = before && blobs.get(before.blob);
    const added = [...(blobs.get(after!.blob) ?? [])].filter((line) => !old?.has(line));
    const copied = copiedAmong(added, childOf(dir, path), lost);
    if (copied.length === 0 || (await isHeld(git, now, source, path, copied))) continue;
    for (const [file, lines] of lost) if (copied.some((line) => lines.has(line))) files.add(file);
  }
  return [...files];
}
