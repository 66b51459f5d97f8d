import { readFile, rm, rmdir } from 'node:fs/promises';
import path from 'node:path';
import { ancestorsOf, onDisk, statOf, toText, type BytePath } from '../../../base/byte-paths';
import { inTemporaryFolder } from '../../../base/temporary-folder';
import { nulSeparated, type Edit, type UserGit } from '../../../git';
import { diffTrees, editIndex, type Files } from './trees';

type Side = 'before' | 'after';

const sideOf = (edits: Edit[], side: Side): Files => new Map(edits.map((edit) => [edit.path, edit[side]]));

/**
 * Takes a checkout back to `from`, after git was stopped anywhere on its way to `to`. Only files that git itself can
 * have written are replaced. Returns the others, which someone has edited since.
 */
export async function putBackSwitch(git: UserGit, from: string, to: string): Promise<BytePath[]> {
  const edits = await diffTrees(git, from, to);
  const notStaged = new Set(await git.fields(['diff-index', '--cached', '--name-only', '-z', to, '--']));
  await editIndex(
    git,
    sideOf(
      edits.filter((edit) => !notStaged.has(edit.path)),
      'before',
    ),
  );

  const files = edits.filter(({ before, after }) => before?.mode !== '160000' && after?.mode !== '160000');
  const [old, written] = [await matching(git, files, 'before'), await matching(git, files, 'after')];
  const kept: BytePath[] = [];
  for (const edit of files) {
    const file = onDisk(git.cwd, edit.path);
    if (old.has(edit.path) || statOf(file)?.isDirectory() !== false) continue;
    if (written.has(edit.path) || (await isCutShort(git, edit))) await rm(file);
    else kept.push(edit.path);
  }
  for (const { path: added } of files.filter(({ before }) => !before)) {
    for (const folder of ancestorsOf(added).toReversed()) await rmdir(onDisk(git.cwd, folder)).catch(() => {});
  }
  const missing = files.filter((edit) => edit.before && !statOf(onDisk(git.cwd, edit.path))).map((edit) => edit.path);
  // Unforced, so that it replaces nothing. It fails for a file that a sparse checkout leaves out.
  const expect = (await git.config('core.sparseCheckout')) === 'true' ? [0, 1, 128] : [0];
  await git.run(['checkout-index', '--index', '-z', '--stdin'], { input: nulSeparated(missing), expect });
  return kept;
}

/** The files that are on disk as one side has them, judged through the user's filters. */
function matching(git: UserGit, edits: Edit[], side: Side): Promise<Set<BytePath>> {
  return inTemporaryFolder(async (folder) => {
    const apart = git.with({ GIT_INDEX_FILE: path.join(folder, 'index') });
    const present = edits.filter((edit) => edit[side]);
    await editIndex(apart, sideOf(present, side));
    await apart.run(['update-index', '-q', '--refresh'], { expect: [0, 1] });
    const differing = new Set(await apart.fields(['diff-files', '--name-only', '-z']));
    return new Set(present.map((edit) => edit.path).filter((file) => !differing.has(file)));
  });
}

async function isCutShort(git: UserGit, { path: file, after }: Edit): Promise<boolean> {
  if (!after || !statOf(onDisk(git.cwd, file))?.isFile()) return false;
  const start = await readFile(onDisk(git.cwd, file));
  const { output: whole } = await git.run(['cat-file', '--filters', `--path=${toText(file)}`, after.blob]);
  return whole.subarray(0, start.length).equals(start);
}
