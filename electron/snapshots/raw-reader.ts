import { closeSync, constants, openSync, readlinkSync, readSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { LARGE_BYTES } from './object-writer';
import { MODE } from './trees';

/** A file may turn into a link or a pipe between `lstat` and `open`. */
const flag = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

/** Reads what a blob would hold: a file's bytes, or a link's target. */
export class RawReader {
  private scratch?: Buffer;

  /** A result under `LARGE_BYTES` is valid only until the next call. */
  read(file: string | Buffer, mode: string): Buffer | Promise<Buffer> {
    if (mode === MODE.link) return readlinkSync(file, 'buffer');

    this.scratch ??= Buffer.allocUnsafe(LARGE_BYTES);
    const descriptor = openSync(file, flag);
    try {
      for (let size = 0; size < LARGE_BYTES;) {
        const read = readSync(descriptor, this.scratch, size, LARGE_BYTES - size, null);
        if (read === 0) return this.scratch.subarray(0, size);
        size += read;
      }
    } finally {
      closeSync(descriptor);
    }
    return readFile(file, { flag });
  }
}
