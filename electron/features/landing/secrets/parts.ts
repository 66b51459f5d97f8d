// Reads a file of any size for keys, also one that is an archive, or that keeps its text among other bytes, as a database does.
import { nextSlice, sliceIsOver } from '../../../base/scheduling';
import { endsAsZip, filesInTar, isTar, openerFor, openXz, type Chunks, type Opener } from './archives';
import { isBinary, READ_BYTES } from './fingerprints';
import { piecesIn, readerOf, type Reader } from './reader';

/** Parts overlap by more than any key is long. */
const OVERLAP = 1024;
/** Of compressed bytes, as in a picture, three in eight are printable or zero. */
const LEAST_PLAIN = 0.6;
/** Only a file that is made to be endless unpacks to more than both. */
const LEAST_ROOM = 256 << 20;
const MOST_GROWTH = 200;
const MOST_DEPTH = 6;
/** An archive inside another is held in memory. */
const LARGEST_INNER = 128 << 20;

/** Each part of a file starts `READ_BYTES` after the last. A file without text has only its first. */
export interface Part {
  bytes: string;
  hasText: boolean;
  /** It is the start of a file in an archive. */
  startsInner: boolean;
  /** Set on an empty last part, if some of an archive could not be unpacked. */
  isUnread?: boolean;
}

type Content = Chunks | Iterable<string>;

interface Unpacking {
  room: number;
  isPartial: boolean;
  /** Set while an xz file is open. */
  waiting?: (() => AsyncIterable<Part>)[];
}

const holdsText = (start: string) =>
  !isBinary(start) ||
  start.startsWith('SQLite format 3') ||
  start.replace(/[^\0\s -~]+/g, '').length > start.length * LEAST_PLAIN;

/** A part with only its text left, a run to a line. */
export const textOf = (part: string) => (part.includes('\0') ? part.replace(/[\0-\x08\x0b-\x1f]+/g, '\n') : part);

/** An archive that is cut short or damaged still has its start. */
async function* untilDamaged<T>(all: AsyncIterable<T> | Iterable<T>, unpacking: Unpacking) {
  try {
    yield* all;
  } catch {
    unpacking.isPartial = true;
  }
}

/** In pieces of one length, but for the last, which may be empty. */
async function* piecesOf(chunks: Content, unpacking: Unpacking) {
  let rest = '';
  for await (const chunk of untilDamaged<string | Uint8Array>(chunks, unpacking)) {
    if (sliceIsOver()) await nextSlice();
    if ((unpacking.room -= chunk.length) < 0) break;
    rest += typeof chunk === 'string' ? chunk : Buffer.from(chunk).toString('latin1');
    for (; rest.length >= READ_BYTES; rest = rest.slice(READ_BYTES)) yield rest.slice(0, READ_BYTES);
  }
  yield rest;
}

async function* asChunks(first: string, rest: AsyncIterable<string>) {
  yield Buffer.from(first, 'latin1');
  for await (const piece of rest) yield Buffer.from(piece, 'latin1');
}

async function* partsOfFiles(files: ReturnType<Opener>, unpacking: Unpacking, depth: number): AsyncGenerator<Part> {
  for await (const file of untilDamaged(files, unpacking)) {
    yield* partsOfFile(file, unpacking, depth + 1);
    if (unpacking.room < 0) return;
  }
}

async function* partsOfArchive(
  archive: Reader,
  open: Opener,
  unpacking: Unpacking,
  depth: number,
): AsyncGenerator<Part> {
  if (open !== openXz) return yield* partsOfFiles(open(archive), unpacking, depth);
  if (unpacking.waiting) return void unpacking.waiting.push(() => partsOfArchive(archive, open, unpacking, depth));
  const waiting: Unpacking['waiting'] = (unpacking.waiting = []);
  yield* partsOfFiles(open(archive), unpacking, depth);
  unpacking.waiting = undefined;
  for (const parts of waiting) yield* parts();
}

async function* partsOfFile(chunks: Content, unpacking: Unpacking, depth: number): AsyncGenerator<Part> {
  const pieces = piecesOf(chunks, unpacking);
  try {
    let piece = (await pieces.next()).value!;
    const [isArchive, open] = [isTar(piece), openerFor(piece)];
    const hasText = !isArchive && !open && holdsText(piece);
    let startsInner = depth > 0;
    if (hasText) {
      for await (const next of pieces) {
        yield { bytes: piece + next.slice(0, OVERLAP), hasText, startsInner };
        [piece, startsInner] = [next, false];
      }
    }
    yield { bytes: piece, hasText, startsInner };
    if (depth >= MOST_DEPTH) unpacking.isPartial ||= isArchive || !!open;
    else if (isArchive) yield* partsOfFiles(filesInTar(asChunks(piece, pieces)), unpacking, depth);
    else if (open && depth > 0) {
      const held = [];
      for await (const chunk of asChunks(piece, pieces)) if (held.push(chunk) * READ_BYTES > LARGEST_INNER) break;
      yield* partsOfArchive(readerOf(Buffer.concat(held)), open, unpacking, depth);
    }
  } finally {
    await pieces.return();
  }
}

/** A file's own parts, and those of the files in it. */
export async function* partsOf(content: Reader): AsyncGenerator<Part> {
  const unpacking = { room: Math.max(LEAST_ROOM, content.size * MOST_GROWTH), isPartial: false };
  const open = openerFor(content.read(0, OVERLAP));
  yield* open ? partsOfArchive(content, open, unpacking, 0) : partsOfFile(piecesIn(content), unpacking, 0);
  if (unpacking.isPartial || unpacking.room < 0 || (!open && endsAsZip(content)))
    yield { bytes: '', hasText: false, startsInner: false, isUnread: true };
}
