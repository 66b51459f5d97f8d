import { realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { MAX_UPLOAD_BYTES, tooLargeToPaste } from '../../shared/terminal';
import { isGitName } from '../base/inside';
import { newId } from '../base/names';
import { contains, expandHome } from '../base/paths';
import { Refusal } from '../base/refusal';
import type { Session } from './session';
import { workingFolder } from './working-folder';

export async function keepUpload(session: Session, name: string, bytes: Buffer): Promise<string> {
  if (bytes.length > MAX_UPLOAD_BYTES) throw new Refusal(tooLargeToPaste(name));
  session.requireOpen();
  // The end is kept, since an agent knows an image by its extension.
  const plain = Array.from(name.replace(/[^\p{L}\p{M}\p{N}._-]+/gu, '-')).slice(-50);
  return session.files.write(`pasted-${newId()}-${plain.join('')}`, bytes);
}

/** The file of a session that a program means by `given`, from the session's top and with `/` between names. */
export async function fileNamed({ row }: Session, given: string): Promise<string | null> {
  const [folder, own] = [row.cwd, workingFolder(row)];
  // Git's diffs put `a/` and `b/` in front.
  const candidates = [given, given.replace(/^[ab]\//, '')].map(expandHome);
  for (const file of new Set(candidates.flatMap((one) => [path.resolve(own, one), path.resolve(folder, one)]))) {
    // Checked before the disk is: on Windows, a look at `\\host\share` would sign in there.
    if (!contains(folder, file)) continue;
    const real = await realpath(file).catch(() => null);
    if (!real || !contains(folder, real)) continue;
    const names = path.relative(folder, real).split(path.sep);
    if (!names.some(isGitName) && (await stat(real).catch(() => null))?.isFile()) return names.join('/');
  }
  return null;
}
