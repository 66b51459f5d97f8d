import fs from 'node:fs';
import { hasRealParents, onDisk, parentOf, statOf } from '../base/byte-paths';
import { nulSeparated, statusOf, type UserGit } from '../git';

/** Submodules and other repositories in the checkout are left out. */
async function changesOf(checkout: UserGit) {
  return (await statusOf(checkout, '--ignore-submodules=all')).filter(({ file }) => !file.endsWith('/'));
}

/** The files of a checkout that differ from its commit. */
export const uncommittedFiles = async (checkout: UserGit) => [
  ...new Set((await changesOf(checkout)).map(({ file }) => file)),
];

/** Copies a checkout's uncommitted changes into a new worktree of the same commit. The checkout keeps them too. */
export async function copyChanges(checkout: UserGit, worktree: string): Promise<void> {
  const changes = await changesOf(checkout);
  const withCode = (pattern: RegExp) => changes.flatMap(({ code, file }) => (pattern.test(code) ? file : []));
  const files = changes.map(({ file }) => file);
  // All go first, since a file may have taken the place of a folder, or a folder that of a link.
  for (const file of files) {
    if (hasRealParents(worktree, file)) await fs.promises.rm(onDisk(worktree, file), { recursive: true, force: true });
  }
  // A file that has left the index and is ignored now may hold a secret. One that is not ignored is listed twice.
  for (const file of withCode(/^(?!D )/)) {
    const [from, to] = [onDisk(checkout.cwd, file), onDisk(worktree, file)];
    const stats = hasRealParents(checkout.cwd, file) ? statOf(from) : undefined;
    if (!stats || !(stats.isFile() || stats.isSymbolicLink())) continue;
    await fs.promises.mkdir(onDisk(worktree, parentOf(file)), { recursive: true });
    if (stats.isFile()) await fs.promises.copyFile(from, to);
    else await fs.promises.symlink(await fs.promises.readlink(from, 'buffer'), to);
  }
  // What git tracks decides what an ignore rule leaves out.
  const git = checkout.at(worktree);
  await git.run(['update-index', '--force-remove', '-z', '--stdin'], { input: nulSeparated(withCode(/^D /)) });
  const added = withCode(/^(A[^D]| A)/);
  await git.run(['update-index', '--add', '--replace', '-z', '--stdin'], { input: nulSeparated(added) });
}
