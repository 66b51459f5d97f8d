import { closeSync, constants, openSync, readSync } from 'node:fs';

/** Up to `length` bytes of a file, one character each. Null if it cannot be read. It never waits for a pipe. */
export function readPart(file: string | Buffer, from: number, length: number): string | null {
  try {
    const [handle, buffer] = [openSync(file, constants.O_RDONLY | constants.O_NONBLOCK), Buffer.allocUnsafe(length)];
    try {
      return buffer.toString('latin1', 0, readSync(handle, buffer, 0, length, from));
    } finally {
      closeSync(handle);
    }
  } catch {
    return null;
  }
}
