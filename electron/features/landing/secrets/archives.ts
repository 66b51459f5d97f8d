// Opens compressed files and archives. Each is a stream, so that none holds up the engine or fills its memory.
import { pipeline, Readable } from 'node:stream';
import { ReadableStream as NodeStream } from 'node:stream/web';
import { createGunzip, createInflateRaw } from 'node:zlib';
import { Decompress } from 'fzstd';
import { createTarDecoder } from 'modern-tar';
import bitIterator from 'unbzip2-stream/lib/bit_iterator.js';
import bzip2 from 'unbzip2-stream/lib/bzip2.js';
import { XzReadableStream } from 'xz-decompress';
import { fromRandomAccessReaderPromise, RandomAccessReader } from 'yauzl';
import { isLockfile } from '../../../snapshots';
import { READ_BYTES } from './fingerprints';
import { chunksOf, piecesIn, type Reader } from './reader';

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** Gives the files in an archive. Each is read, or left, before the next. */
export type Opener = (archive: Reader) => AsyncIterable<Chunks> | Iterable<Chunks>;

/** Four bytes of zstd can stand for 128 KB, and all that is pushed is unpacked at once. */
const ZSTD_CHUNK = 512;
const BZIP2_UNIT = 100_000;
const OFFICE_MANIFEST = '[Content_Types].xml';
const GZIP_HEADER_BYTES = 10;
const GZIP_FLAGS = { checksum: 2, extra: 4, name: 8, comment: 16 };
const LONGEST_TAG = 4096;

const UNREADABLE: Chunks = {
  [Symbol.iterator]() {
    throw new Error('It is encrypted, or packed in another way.');
  },
};

const webStreamOf = (chunks: Chunks) => NodeStream.from(chunks) as ReadableStream;

function* unzstd(archive: Reader) {
  const blocks: Uint8Array[] = [];
  const decoder = new Decompress((block) => blocks.push(block.slice()));
  for (const chunk of chunksOf(archive)) {
    for (let at = 0; at < chunk.length; at += ZSTD_CHUNK) {
      try {
        decoder.push(chunk.subarray(at, at + ZSTD_CHUNK));
      } finally {
        yield* blocks.splice(0);
      }
    }
  }
}

function* unbzip2(archive: Reader) {
  const chunks = chunksOf(archive);
  const bits = bitIterator(() => chunks.next().value!);
  while (bits.bytesRead < archive.size) {
    const room = new Int32Array(bzip2.header(bits) * BZIP2_UNIT);
    for (let crc: number | null = 0; crc !== null;) {
      const block: Buffer[] = [];
      let [last, at] = [Buffer.alloc(0), 0];
      const write = (byte: number) => {
        if (at === last.length) [last, at] = [(block[block.length] = Buffer.alloc(READ_BYTES)), 0];
        last[at++] = byte;
      };
      crc = bzip2.decompress(bits, write, room, room.length, crc);
      yield* block.map((one) => (one === last ? one.subarray(0, at) : one));
    }
  }
}

class ZipSource extends RandomAccessReader {
  constructor(private readonly archive: Reader) {
    super();
  }

  override _readStreamForRange(from: number, end: number) {
    return Readable.from(chunksOf(this.archive, from, end), { objectMode: false });
  }
}

/** The tags of all Office documents have the same ids, which look like keys. */
async function* withoutTags(chunks: Chunks) {
  let open = '';
  for await (const chunk of chunks) {
    const text = (open + Buffer.from(chunk).toString('latin1')).replace(/<[^<>]*>/g, '\n');
    const at = text.lastIndexOf('<');
    open = at >= 0 && text.length - at < LONGEST_TAG ? text.slice(at) : '';
    yield Buffer.from(text.slice(0, text.length - open.length), 'latin1');
  }
}

export async function* filesInZip(archive: Reader) {
  // Names are not decoded, since one such as `../a` would end the listing.
  const options = { autoClose: false, decodeStrings: false };
  const zip = await fromRandomAccessReaderPromise(new ZipSource(archive), archive.size, options);
  const entries = [];
  for await (const entry of zip.eachEntry()) entries.push({ entry, name: entry.fileNameRaw.toString('latin1') });
  const isOffice = entries.some(({ name }) => name === OFFICE_MANIFEST);
  for (const { entry, name } of entries) {
    if (entry.uncompressedSize === 0 || isLockfile(name)) continue;
    const chunks = entry.canDecodeFileData() ? await zip.openReadStreamPromise(entry) : UNREADABLE;
    yield isOffice && /\.(xml|rels)$/.test(name) ? withoutTags(chunks) : chunks;
  }
}

export const TAR_MARK_AT = 257;
export const isTar = (start: string) => start.startsWith('ustar', TAR_MARK_AT);

export async function* filesInTar(chunks: Chunks): AsyncGenerator<Chunks> {
  for await (const { header, body } of webStreamOf(chunks).pipeThrough(createTarDecoder())) {
    if (isLockfile(header.name)) await body.cancel();
    else yield body;
  }
}

export const openTar: Opener = (archive) => filesInTar(chunksOf(archive));

/** Gunzip drops its last output if other bytes follow, and this stops before them. */
export const openGzipMember: Opener = (archive) => {
  const head = archive.read(0, READ_BYTES);
  const has = (flag: keyof typeof GZIP_FLAGS) => (head.charCodeAt(3) & GZIP_FLAGS[flag]) !== 0;
  let at = GZIP_HEADER_BYTES;
  if (has('extra')) at += 2 + head.charCodeAt(at) + 256 * head.charCodeAt(at + 1);
  if (has('name')) at = head.indexOf('\0', at) + 1;
  if (has('comment')) at = head.indexOf('\0', at) + 1;
  if (has('checksum')) at += 2;
  return [pipeline(chunksOf(archive, at), createInflateRaw({ chunkSize: READ_BYTES }), () => {})];
};

/** A chunk ends where an xz stream may, since the decoder drops the output of one that has other bytes after that. */
function* xzChunksOf(archive: Reader) {
  for (const piece of piecesIn(archive))
    for (const one of piece.split(/(?<=\0[\0-\x0f]YZ)/)) yield Buffer.from(one, 'latin1');
}

/** It unpacks one stream at a time, so an xz file inside another must wait for that to end. */
export const openXz: Opener = (archive) => [new XzReadableStream(webStreamOf(xzChunksOf(archive)))];

const BY_MARK: [RegExp, Opener][] = [
  [/^PK\x03\x04/, filesInZip],
  [/^\x1f\x8b\x08/, (archive) => [pipeline(chunksOf(archive), createGunzip({ chunkSize: READ_BYTES }), () => {})]],
  [/^\xfd7zXZ\0/, openXz],
  [/^BZh[1-9]1AY&SY/, (archive) => [unbzip2(archive)]],
  [/^(\x28\xb5\x2f\xfd|\x50\x2a\x4d\x18)/, (archive) => [unzstd(archive)]],
  // 7z, RAR, git's bundles, RPM, CAB, LZ4, LZMA, lzip and compress.
  [
    /^(7z\xbc\xaf|Rar!\x1a|# v[23] git bundle\n|\xed\xab\xee\xdb|MSCF\0|\x04\x22\x4d\x18|\x5d\0\0..\xff{8}|LZIP\x01|\x1f\x9d[\x89-\x90])/s,
    () => [UNREADABLE],
  ],
];

/** The source of a pattern that finds these marks anywhere. */
export const ANY_MARK = BY_MARK.map(([{ source }]) => source.slice(1)).join('|');

export const openerFor = (start: string): Opener | undefined => BY_MARK.find(([mark]) => mark.test(start))?.[1];
