// Reads a file of any size for keys, also one that is gzipped or that keeps its text among other bytes, as a database does.
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { nextSlice, sliceIsOver } from '../../../base/scheduling';
import { isBinary, READ_BYTES } from './fingerprints';

/** Parts overlap by more than any key is long. */
const OVERLAP = 1024;
const GZIP = '\x1f\x8b\x08';
const TAR_MARK_AT = 257;
/** Of compressed bytes, as in a picture, three in eight are printable or zero. */
const LEAST_PLAIN = 0.6;

/** Gives a part of a file, which is short at its end. */
export type Reader = (from: number, length: number) => string;

export const readerOf =
  (content: Buffer): Reader =>
  (from, length) =>
    content.toString('latin1', from, from + length);

/** In a tar archive, text can follow a picture. */
const holdsText = (start: string) =>
  start.startsWith('ustar', TAR_MARK_AT) ||
  !isBinary(start) ||
  start.startsWith('SQLite format 3') ||
  start.replace(/[^\0\s -~]+/g, '').length > start.length * LEAST_PLAIN;

/** A part with only its text left, a run to a line. */
export const textOf = (part: string) => (part.includes('\0') ? part.replace(/[\0-\x08\x0b-\x1f]+/g, '\n') : part);

function* overlapping(read: Reader, overlap: number) {
  for (let from = 0; ; from += READ_BYTES) {
    const part = read(from, READ_BYTES + overlap);
    yield part;
    if (part.length < READ_BYTES + Math.min(overlap, 1)) return;
  }
}

async function* gunzipped(read: Reader) {
  function* bytes() {
    for (const part of overlapping(read, 0)) yield Buffer.from(part, 'latin1');
  }
  let rest = '';
  try {
    for await (const chunk of pipeline(bytes, createGunzip({ chunkSize: READ_BYTES }), () => {})) {
      rest += (chunk as Buffer).toString('latin1');
      for (; rest.length > READ_BYTES + OVERLAP; rest = rest.slice(READ_BYTES))
        yield rest.slice(0, READ_BYTES + OVERLAP);
    }
  } catch (error) {
    // An archive that is cut short still has its start.
    if (!(error as NodeJS.ErrnoException).code?.startsWith('Z_')) throw error;
  }
  yield rest;
}

/** A file's parts, each of which starts `READ_BYTES` after the last. A file without text has none. */
export async function* partsOf(read: Reader): AsyncGenerator<string> {
  let isFirst = true;
  for await (const part of read(0, GZIP.length) === GZIP ? gunzipped(read) : overlapping(read, OVERLAP)) {
    if (isFirst && !holdsText(part)) return;
    isFirst = false;
    if (sliceIsOver()) await nextSlice();
    yield part;
  }
}
