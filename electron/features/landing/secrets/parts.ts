// Reads a file of any size for keys, also one that is an archive, or that keeps its text among other bytes, as a database does.
import { nextSlice, sliceIsOver } from '../../../base/scheduling';
import { filesInTar, isTar, openerFor, openXz, type Chunks, type Opener } from './archives';
import { embeddedIn, mayEmbed, type Embedded } from './embedded';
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
  isQuick: boolean;
  /** Set while an xz file is open. */
  waiting?: (() => AsyncIterable<Part>)[];
}

const holdsText = (start: string) =>
  !isBinary(start) ||
  start.startsWith('SQLite format 3') ||
  start.replace(/[^\0\s -~]+/g, '').length > start.length * LEAST_PLAIN;

/** ASCII in UTF-16, as Windows PowerShell's `>` writes it. */
const WIDE_TEXT = /(?:[\t\n\r -~]\0){6,4096}/g;

/** A part with only its text left, a run to a line. */
export const textOf = (part: string) =>
  part.includes('\0')
    ? part.replace(WIDE_TEXT, (run) => run.replaceAll('\0', '')).replace(/[\0-\x08\x0b-\x1f]+/g, '\n')
    : part;

/** An archive that is cut short or damaged still has its start. */
async function* untilDamaged<T>(all: AsyncIterable<T> | Iterable<T>, unpacking: Pick<Unpacking, 'isPartial'>) {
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

/** Other bytes may follow an embedded archive, so it is taken to end where it fails. Only one that gives nothing is unread. */
async function* filesOfEmbedded({ archive, open, isSure }: Embedded, unpacking: Unpacking) {
  const own = { isPartial: false };
  async function* chunksIn(file: Chunks) {
    const state = { isPartial: false };
    let isEmpty = true;
    for await (const chunk of untilDamaged(file, state)) {
      isEmpty &&= chunk.length === 0;
      yield chunk;
    }
    unpacking.isPartial ||= isSure && isEmpty && state.isPartial;
  }
  let hasFiles = false;
  for await (const file of untilDamaged(open(archive), own)) {
    hasFiles = true;
    yield chunksIn(file);
  }
  unpacking.isPartial ||= isSure && !hasFiles && own.isPartial;
}

async function* partsOfArchive(
  archive: Reader,
  open: Opener,
  unpacking: Unpacking,
  depth: number,
  list = () => open(archive),
): AsyncGenerator<Part> {
  if (open !== openXz) return yield* partsOfFiles(list(), unpacking, depth);
  if (unpacking.waiting)
    return void unpacking.waiting.push(() => partsOfArchive(archive, open, unpacking, depth, list));
  const waiting: Unpacking['waiting'] = (unpacking.waiting = []);
  yield* partsOfFiles(list(), unpacking, depth);
  unpacking.waiting = undefined;
  for (const parts of waiting) yield* parts();
}

/** `isCut` says that the file goes on past `text`. */
async function* partsOfEmbedded(
  text: string,
  isCut: boolean,
  unpacking: Unpacking,
  depth: number,
): AsyncGenerator<Part> {
  for (const one of embeddedIn(text)) {
    if (unpacking.room < 0) return;
    unpacking.isPartial ||= one.isSure && (isCut || depth >= MOST_DEPTH);
    if (depth < MOST_DEPTH)
      yield* partsOfArchive(one.archive, one.open, unpacking, depth, () => filesOfEmbedded(one, unpacking));
  }
}

/** Of a file that is no archive, and that starts with `first`. */
async function* partsOfPlain(first: string, rest: AsyncIterator<string>, unpacking: Unpacking, depth: number) {
  const hasText = holdsText(first);
  /** All since the first place where an archive may start. */
  let held: string[] = [];
  for (let piece: string | undefined = first, isFirst = true; piece !== undefined; isFirst = false) {
    const next: string | undefined = (await rest.next()).value;
    const bytes = piece + (next?.slice(0, OVERLAP) ?? '');
    if (hasText || isFirst) yield { bytes, hasText, startsInner: isFirst && depth > 0 };
    if (held.length > 0 || ((isFirst || !unpacking.isQuick) && mayEmbed(bytes, OVERLAP / 2))) held.push(piece);
    else if (!hasText && unpacking.isQuick) return;
    if (held.length > 0 && (next === undefined || held.length * READ_BYTES >= LARGEST_INNER)) {
      yield* partsOfEmbedded(held.join(''), next !== undefined, unpacking, depth);
      held = [];
    }
    piece = next;
  }
}

async function* partsOfFile(chunks: Content, unpacking: Unpacking, depth: number): AsyncGenerator<Part> {
  const pieces = piecesOf(chunks, unpacking);
  try {
    const piece = (await pieces.next()).value!;
    const open = openerFor(piece);
    if (!open && !isTar(piece)) return yield* partsOfPlain(piece, pieces, unpacking, depth);
    yield { bytes: piece, hasText: false, startsInner: depth > 0 };
    if (depth >= MOST_DEPTH) unpacking.isPartial = true;
    else if (isTar(piece)) yield* partsOfFiles(filesInTar(asChunks(piece, pieces)), unpacking, depth);
    else if (open) {
      const held = [];
      for await (const chunk of asChunks(piece, pieces)) if (held.push(chunk) * READ_BYTES > LARGEST_INNER) break;
      yield* partsOfArchive(readerOf(Buffer.concat(held)), open, unpacking, depth);
    }
  } finally {
    await pieces.return();
  }
}

/** A file's own parts, and those of the files in it. With `isQuick`, only an archive that starts in the first part is found. */
export async function* partsOf(content: Reader, { isQuick = false } = {}): AsyncGenerator<Part> {
  const unpacking = { room: Math.max(LEAST_ROOM, content.size * MOST_GROWTH), isPartial: false, isQuick };
  const open = openerFor(content.read(0, OVERLAP));
  yield* open ? partsOfArchive(content, open, unpacking, 0) : partsOfFile(piecesIn(content), unpacking, 0);
  if (unpacking.isPartial || unpacking.room < 0)
    yield { bytes: '', hasText: false, startsInner: false, isUnread: true };
}
