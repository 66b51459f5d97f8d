// Each of these writes nothing, and returns false, unless the file holds `old`.
import fs from 'node:fs';
import { isAbsence, statOf } from '../../base/byte-paths';
import { whenFree } from '../../base/when-free';

/** libuv's flag for a file that Windows shares with no other program. Node has no name for it. */
const UV_FS_O_EXLOCK = 0x10000000;

export function holds(file: string, bytes: Buffer): boolean {
  const stat = statOf(file);
  return !!stat?.isFile() && stat.size === bytes.length && fs.readFileSync(file).equals(bytes);
}

/** The file grows first, so that a full disk fails before any old byte is gone. */
function grow(file: string | number, growth: Buffer, undo: () => void) {
  try {
    fs.appendFileSync(file, growth);
  } catch (error) {
    undo();
    throw error;
  }
}

/** The only way to keep hard links. */
export function writeInPlace(file: string, bytes: Buffer, old: Buffer): boolean {
  if (!holds(file, old)) return false;
  const growth = bytes.subarray(old.length);
  grow(file, growth, () => fs.truncateSync(file, old.length));
  // The agent may have appended too, on either side of that.
  const tail = fs.readFileSync(file).subarray(old.length);
  const at = tail.indexOf(growth);
  const whole = at < 0 ? bytes : Buffer.concat([bytes, tail.subarray(0, at), tail.subarray(at + growth.length)]);
  // Before the write, whose flush takes long.
  if (bytes.length < old.length) fs.truncateSync(file, whole.length);
  fs.writeFileSync(file, whole, { flag: 'r+', flush: true });
  return true;
}

/** For Windows, where nobody else can write, replace or delete the file from the comparison to the last byte. */
export async function writeExclusively(file: string, bytes: Buffer, old: Buffer): Promise<boolean> {
  let descriptor: number;
  try {
    descriptor = await whenFree(() => fs.openSync(file, fs.constants.O_RDWR | UV_FS_O_EXLOCK));
  } catch (error) {
    if (isAbsence(error)) return false;
    throw error;
  }
  try {
    // The reading leaves the position at the end.
    if (!fs.readFileSync(descriptor).equals(old)) return false;
    grow(descriptor, bytes.subarray(old.length), () => fs.ftruncateSync(descriptor, old.length));
    for (let at = 0; at < bytes.length;) at += fs.writeSync(descriptor, bytes, at, bytes.length - at, at);
    fs.ftruncateSync(descriptor, bytes.length);
    fs.fsyncSync(descriptor);
    return true;
  } finally {
    fs.closeSync(descriptor);
  }
}
