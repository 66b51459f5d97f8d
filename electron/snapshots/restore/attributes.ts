import { join } from 'node:path';
import { childOf, onDisk, type BytePath } from '../../base/byte-paths';
import { fs } from '../../base/disk';
import { runProgram } from '../../process';

const FILES_PER_COMMAND = 2000;

/**
 * Gives files in `staging` the extended attributes, ACLs and modes of the files that they will replace, which
 * `originals` gives by their names. Node has no call for those, so it takes GNU `cp`, and without that copies none.
 */
export async function copyAttributes(root: string, staging: BytePath, originals: Map<BytePath, BytePath>) {
  if (process.platform !== 'linux' || originals.size === 0) return;
  const links = childOf(staging, 'originals');
  const names = [...originals.keys()];
  try {
    // Links give `cp` the new names, and carry those that are not UTF-8.
    await fs.promises.mkdir(onDisk(root, links));
    for (const [name, path] of originals) {
      await fs.promises.symlink(Buffer.from(`../../${path}`, 'latin1'), onDisk(root, childOf(links, name)));
    }
    for (let start = 0; start < names.length; start += FILES_PER_COMMAND) {
      const some = names.slice(start, start + FILES_PER_COMMAND);
      const args = ['--attributes-only', '--dereference', '--preserve=mode,xattr', ...some, '..'];
      await runProgram('cp', args, { cwd: join(root, links), env: process.env, expect: [0, 1], timeoutMs: 10_000 });
    }
  } catch {
    // The content matters more, and is restored all the same.
  }
}
