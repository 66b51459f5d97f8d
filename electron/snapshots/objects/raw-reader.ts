import fs from 'node:fs';
import { LARGE_BYTES } from './object-writer';
import { MODE } from './trees';

/** A file may turn into a link or a pipe between `lstat` and `open`. */
const flag = fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK;

/** Reads what a blob would hold: a file's bytes, or a link's target. */
export class RawReader {
  private scratch?: Buffer;

  /** A result under `LARGE_BYTES` is valid only until the next call. */
  read(file: string | Buffer, mode: string): Buffer | Promise<Buffer> {
    if (mode === MODE.link) return fs.readlinkSync(file, 'buffer');

    this.scratch ??= Buffer.allocUnsafe(LARGE_BYTES);
    const descriptor = fs.openSync(file, flag);
    try {
      for (let size = 0; size < LARGE_BYTES;) {
        const read = fs.readSync(descriptor, this.scratch, size, LARGE_BYTES - size, null);
        if (read === 0) return this.scratch.subarray(0, size);
        size += read;
      }
    } finally {
      fs.closeSync(descriptor);
    }
    return fs.promises.readFile(file, { flag });
  }
}
