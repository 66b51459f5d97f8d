import { join } from 'node:path';
import { childOf, listPaths, ROOT, toText, type BytePath } from '../../base/byte-paths';
import { parseEdits, UserGit, type Git } from '../../git';
import { readLines } from '../objects/lines';
import type { Objects } from '../objects/objects';
import { positionAt, type Position, type Snapshot } from '../objects/snapshot';
import { MODE } from '../objects/trees';
import type { FileStep } from './plan';

const stashesOf = (position: Position | undefined) =>
  position?.stash ? [position.stash, ...(position.olderStashes ?? [])] : [];

/** Without the spaces and line ends that a checkout or a formatter may change. */
const bare = (lines: string[]) => lines.map((line) => line.trim()).filter(Boolean);

async function linesIn(git: Git, name: string | undefined): Promise<Set<string>> {
  if (!name) return new Set();
  const { output } = await git.run(['cat-file', 'blob', name], { expect: [0, 128] });
  return new Set(bare(output.toString('latin1').split('\n')));
}

/** The files that a stash changes: in the worktree, and the untracked ones of its third parent. */
async function editsOf(git: Git, stash: string) {
  const diff = (...trees: string[]) =>
    git.fields(['diff-tree', '-r', '-z', '--no-renames', '--no-commit-id', ...trees], { expect: [0, 128] });
  const fields = [...(await diff(`${stash}^1`, stash)), ...(await diff('--root', `${stash}^3`))];
  return parseEdits(fields).filter(({ after }) => after && after.mode !== MODE.submodule);
}

/** The lines that each step takes out of the folder, by its path. */
async function linesLost(objects: Objects, steps: FileStep[]): Promise<Map<BytePath, Set<string>>> {
  const lost = new Map<BytePath, Set<string>>();
  for (const { path, before, after } of steps) {
    const kept = new Set(bare(await readLines(objects, after?.blob)));
    lost.set(path, new Set(bare(await readLines(objects, before?.blob)).filter((line) => !kept.has(line))));
  }
  return lost;
}

/** A stash that was made on the session's own branch during the span holds only work of that span. */
async function isFromElsewhere(git: Git, stash: string, { branch }: Position): Promise<boolean> {
  const [subject = ''] = await git.lines(['log', '-1', '--format=%s', stash, '--'], { expect: [0, 128] });
  return (
    /^(?:WIP on|On) ([^:]+):/.exec(subject)?.[1] !==
    (branch ? toText(branch).replace('refs/heads/', '') : '(no branch)')
  );
}

/**
 * Why `steps` would delete work that came out of a stash entry which is gone. `between` are snapshots from within the
 * span. All worktrees share the stash, so an entry counts only if the steps take out lines that it added.
 */
export async function stashHazard(
  { root, objects }: { root: string; objects: Objects },
  { pre, between, now }: { pre: Snapshot; between: Snapshot[]; now: Snapshot },
  steps: FileStep[],
): Promise<string | undefined> {
  let lost: Map<BytePath, Set<string>> | undefined;
  for (const dir of [ROOT, ...now.nested.keys()]) {
    const position = positionAt(now, dir)!;
    const older = stashesOf(positionAt(pre, dir));
    const git = UserGit.reader(join(root, toText(dir)));
    for (const stash of new Set([...older, ...between.flatMap((one) => stashesOf(positionAt(one, dir)))])) {
      if (stashesOf(position).includes(stash)) continue;
      if (!older.includes(stash) && !(await isFromElsewhere(git, stash, position))) continue;
      const lines = (lost ??= await linesLost(objects, steps));
      const endangered = new Set<BytePath>();
      for (const { path, before, after } of await editsOf(git, stash)) {
        const held = [await linesIn(git, before?.blob), await linesIn(git, `HEAD:${toText(path)}`)];
        const added = [...(await linesIn(git, after?.blob))].filter((line) => !held.some((one) => one.has(line)));
        for (const [file, going] of lines) {
          const shared = added.filter((line) => going.has(line)).length;
          // Under another name, it takes most of the lines to tell a moved file from a coincidence.
          if (shared > (file === childOf(dir, path) ? 0 : added.length / 2)) endangered.add(file);
        }
      }
      if (endangered.size === 0) continue;
      return `This restore takes back changes to ${listPaths([...endangered])} that came out of a stash, which has since been dropped. It would delete the only copy. \`git ${dir ? `-C ${toText(dir)} ` : ''}stash store ${stash}\` puts the stash back.`;
    }
  }
  return undefined;
}
