import { ancestorsOf, onDisk, parentOf, statOf, type BytePath } from '../base/byte-paths';
import { fs } from '../base/disk';
import { statusOf, type UserGit } from '../git';

/** The files of a checkout that differ from its commit. Submodules and other repositories in it are not among them. */
export async function uncommittedFiles(checkout: UserGit) {
  const status = await statusOf(checkout, '--ignore-submodules=all');
  return [...new Set(status.map(({ file }) => file))].filter((file) => !file.endsWith('/'));
}

/** Copies a checkout's uncommitted changes into a new worktree of the same commit. The checkout keeps them too. */
export async function copyChanges(checkout: UserGit, worktree: string): Promise<void> {
  const files = await uncommittedFiles(checkout);
  // All go first, since a file may have taken the place of a folder, or a folder that of a link.
  for (const file of files) {
    if (hasRealParents(worktree, file)) await fs.promises.rm(onDisk(worktree, file), { recursive: true, force: true });
  }
  for (const file of files) {
    const [from, to] = [onDisk(checkout.cwd, file), onDisk(worktree, file)];
    const stats = hasRealParents(checkout.cwd, file) ? statOf(from) : undefined;
    if (!stats || !(stats.isFile() || stats.isSymbolicLink())) continue;
    await fs.promises.mkdir(onDisk(worktree, parentOf(file)), { recursive: true });
    if (stats.isFile()) await fs.promises.copyFile(from, to);
    else await fs.promises.symlink(await fs.promises.readlink(from, 'buffer'), to);
  }
}

const hasRealParents = (root: string, file: BytePath) =>
  ancestorsOf(file).every((folder) => statOf(onDisk(root, folder))?.isDirectory());
