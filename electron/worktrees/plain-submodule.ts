import path from 'node:path';
import { readNames, sliceBytes, toText, type BytePath } from '../base/byte-paths';
import { contains } from '../base/paths';
import { statusOf, type UserGit } from '../git';
import { gitDirsOf, MODE } from '../snapshots';
import { modulesOf } from './submodule-clones';

/** Whether a checked-out submodule holds nothing but its commit, so that a checkout gives all of it back. */
export async function isPlainSubmodule(git: UserGit, folder: BytePath): Promise<boolean> {
  const name = toText(folder);
  const [record] = await git.fields(['ls-files', '-z', '--stage', '--', `:(literal)${name}`]);
  const inner = git.at(path.join(git.cwd, name));
  const isOwnClone = contains(modulesOf(git.cwd), gitDirsOf(inner.cwd).own);
  if (!record?.startsWith(MODE.submodule) || !record.endsWith(`\t${folder}`) || !isOwnClone) return false;
  if ((await statusOf(inner, '--ignored=matching')).length > 0) return false;
  for (const entry of await inner.fields(['ls-files', '-z', '-v', '--stage'])) {
    // Any other letter tells git to pass over the file's edits.
    if (!entry.startsWith('H')) return false;
    if (!entry.startsWith(MODE.submodule, 2)) continue;
    const nested = sliceBytes(entry, entry.indexOf('\t') + 1);
    const isEmpty = (await readNames(inner.cwd, nested)).length === 0;
    if (!isEmpty && !(await isPlainSubmodule(inner, nested))) return false;
  }
  return true;
}
