import { readPart } from '../../../base/read-part';
import { READ_BYTES } from './fingerprints';

/** Content of any size, which is read a part at a time. */
export interface Reader {
  size: number;
  /** A byte to a character. It gives less at the end. */
  read: (from: number, length: number) => string;
}

export const readerOf = (content: Buffer): Reader => ({
  size: content.length,
  read: (from, length) => content.toString('latin1', from, from + length),
});

export const fileReader = (file: string | Buffer, size: number): Reader => ({
  size,
  read: (from, length) => readPart(file, from, length) ?? '',
});

export function* piecesIn(content: Reader, from = 0, end = content.size) {
  for (let at = from; at < end; at += READ_BYTES) yield content.read(at, Math.min(READ_BYTES, end - at));
}

export function* chunksOf(content: Reader, from?: number, end?: number) {
  for (const piece of piecesIn(content, from, end)) yield Buffer.from(piece, 'latin1');
}
