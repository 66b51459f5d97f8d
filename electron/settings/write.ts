import { randomUUID } from 'node:crypto';
import { lstatSync, mkdirSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { writeAtomicallySync } from '../base/atomic-write';
import { explained } from '../base/inside';
import { Refusal } from '../base/refusal';
import { isHeldOpen } from '../base/when-free';

export const isLink = (file: string) => !!lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink();

/** Where a chain of links ends, which need not exist. The caller has read the file, so they form no circle. */
function targetOf(file: string): string {
  if (!isLink(file)) return file;
  const link = readlinkSync(file);
  // Not `path.resolve`, which would take a `..` before the folder links on the way to it.
  return targetOf(path.isAbsolute(link) ? link : `${realpathSync.native(path.dirname(file))}${path.sep}${link}`);
}

/** Replaces the file, or the one that it links to, in one step. Only its owner can read it, as it may hold a key. */
export function writeSettings(file: string, text: string): void {
  const target = targetOf(file);
  const temporary = `${target}.${randomUUID()}.new`;
  const old = statSync(target, { throwIfNoEntry: false });
  if (old && !(old.mode & 0o222)) throw new Refusal(`${target} is read-only, so nothing was saved.`);
  try {
    mkdirSync(path.dirname(target), { recursive: true, mode: 0o700 });
    writeAtomicallySync(target, text, { temporary, mode: 0o600, flush: true });
  } catch (error) {
    throw isHeldOpen(error) ? error : explained(error, target, 'save');
  }
}
