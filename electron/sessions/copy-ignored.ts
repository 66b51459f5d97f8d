import { constants, existsSync } from 'node:fs';
import { cp, realpath } from 'node:fs/promises';
import path from 'node:path';
import { contains } from '../paths';
import { Refusal } from '../refusal';
import { git, gitOrNull } from './repository';

/** Copies the main checkout's ignored files that `pattern` names, over nothing. Says what it did, in a line. */
export async function copyIgnored(root: string, worktree: string, pattern: string): Promise<string> {
  if (path.isAbsolute(pattern) || !contains(root, path.resolve(root, pattern))) {
    throw new Refusal(`Cannot copy ${pattern}: it must be a path within the repository.`);
  }
  const ignored = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard'];
  // As it is, and as a glob: a name may hold brackets.
  const names = (await git(root, ...ignored, '--', `:(literal)${pattern}`, `:(glob)${pattern}`))
    .split('\0')
    .filter(Boolean);
  if (names.length === 0) return `Did not copy ${pattern}: no ignored file in ${root} matches it.`;
  // On the session's branch they could be landed, secrets and all.
  if ((await gitOrNull(worktree, 'check-ignore', '--', names[0]!)) === null) {
    return `Did not copy ${pattern}: this worktree does not ignore ${names[0]}.`;
  }
  for (const name of names) {
    const target = path.join(worktree, name);
    if (!contains(worktree, await realpath(nearestExisting(path.dirname(target))))) {
      throw new Refusal(`Cannot copy ${name}: in this worktree it leads outside, through a link.`);
    }
    const options = { recursive: true, force: false, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE };
    if (!existsSync(target)) await cp(path.join(root, name), target, options);
  }
  return `Copied ${names.length === 1 ? names[0] : `${names.length} files of ${pattern}`}.`;
}

const nearestExisting = (folder: string): string =>
  existsSync(folder) ? folder : nearestExisting(path.dirname(folder));
