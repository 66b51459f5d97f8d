import { lstat, realpath } from 'node:fs/promises';
import path from 'node:path';
import { codeOf, isAbsence } from './byte-paths';
import { contains } from './paths';
import { Refusal } from './refusal';

/** With the spellings that macOS and Windows take for the same name. */
export const isGitName = (name: string) => /^\.git[. ]*(:.*)?$/i.test(name);

/** The real place of a path, which need not exist. Refuses one that leads out of `root` or into `.git`. */
export async function resolveInside(root: string, given: string): Promise<string> {
  if (given.includes('\0')) throw new Refusal('A path cannot hold a NUL character.');
  const realRoot = await realpath(root).catch(() => null);
  if (!realRoot) throw new Refusal(`The folder ${root} is gone.`);
  const check = (place: string) => {
    if (!contains(realRoot, place)) throw new Refusal(`${given} leads outside the session’s folder.`);
    if (path.relative(realRoot, place).split(path.sep).some(isGitName))
      throw new Refusal(`${given} is one of git’s own files.`);
    return place;
  };
  const follow = async (place: string): Promise<string> => {
    try {
      return await realpath(place);
    } catch (error) {
      if (!isAbsence(error)) throw explained(error, given);
      if (await lstat(place).catch(() => null)) throw new Refusal(`${given} is a link that leads nowhere.`);
      return path.join(await follow(path.dirname(place)), path.basename(place));
    }
  };
  return check(await follow(check(path.resolve(realRoot, given))));
}

const CAUSES: Record<string, string> = {
  EACCES: 'you have no permission',
  EPERM: 'the system does not permit it',
  EBUSY: 'another program holds it',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  ELOOP: 'its links go in a circle',
  ENAMETOOLONG: 'its name is too long',
  ENOTDIR: 'a file stands where its folder would be',
  EEXIST: 'a file stands where its folder would be',
};

/** Words an error of the file system for the user, where it is one that they can mend. */
export function explained(error: unknown, given: string, verb = 'open'): unknown {
  const cause = CAUSES[codeOf(error) ?? ''];
  return cause ? new Refusal(`Cannot ${verb} ${given}: ${cause}.`) : error;
}
