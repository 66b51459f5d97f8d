// Reads git's index file, as gitformat-index(5) describes it. No command prints its stat data in a stable form.
import fs, { type Stats } from 'node:fs';
import { baseName, decodeBytes, parentOf, relativeTo, ROOT, type BytePath } from '../../base/byte-paths';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import type { StatData } from '../objects/stamps';

/** Where an entry has its fields, in a repository of SHA-1. */
const AT = { ctime: 0, mtime: 8, inode: 20, size: 36, id: 40, flags: 60, name: 62 };
const HEADER_BYTES = 12;
const CHECKSUM_BYTES = 20;
const HAS_MORE_FLAGS = 0x4000;
/** Node's times are milliseconds in a float, which holds them to about this. */
const PRECISION_MS = 0.001;

const timeAt = (bytes: Buffer, at: number) => bytes.readUInt32BE(at) * 1000 + bytes.readUInt32BE(at + 4) / 1e6;
const isTime = (bytes: Buffer, at: number, time: number) => Math.abs(timeAt(bytes, at) - time) < PRECISION_MS;

/** An extension that a reader may skip starts with a capital. */
function hasOnlyOptionalExtensions(bytes: Buffer, start: number) {
  for (let at = start; at < bytes.length - CHECKSUM_BYTES; at += 8 + bytes.readUInt32BE(at + 4)) {
    if (!/[A-Z]/.test(bytes.toString('latin1', at, at + 1))) return false;
  }
  return true;
}

/** A directory's tracked names, each with the offset of its entry, which a directory does not have. */
type IndexedNames = Map<BytePath, number | null>;

/** The tracked files, and the id and stat data that each had when git last read or wrote it. */
export class GitIndex {
  /** Names and their offsets in turn, which takes far less memory than a map for each directory. */
  private readonly directories = new Map<BytePath, (BytePath | number | null)[]>();

  /** Whether it lists every tracked file and expects each on disk, which a split or a sparse one does not. */
  isWhole = false;

  private constructor(
    private readonly bytes: Buffer,
    private readonly writtenAt: number,
  ) {}

  /** A format that it does not know gives an empty index. A split one gives only its latest additions. */
  static async read(file: string): Promise<GitIndex> {
    // Its time first, so that a newer index can only make it trust fewer files.
    const { mtimeMs } = await fs.promises.stat(file);
    const bytes = await fs.promises.readFile(file);
    const index = new GitIndex(bytes, mtimeMs);
    const version = bytes.readUInt32BE(4);
    if (version < 2 || version > 4) return index;
    let [offset, path, dir, names] = [HEADER_BYTES, ROOT, ROOT, index.namesFor(ROOT)];
    let hasMoreFlags = false;
    for (let left = bytes.readUInt32BE(8); left > 0; left--) {
      if (left % 1024 === 0 && sliceIsOver()) await nextSlice();
      let start = offset + AT.name + (bytes.readUInt16BE(offset + AT.flags) & HAS_MORE_FLAGS ? 2 : 0);
      hasMoreFlags ||= start > offset + AT.name;
      // Version 4 says how much of the previous path to drop, and has no padding.
      let dropped = version === 4 ? bytes.readUInt8(start++) & 127 : path.length;
      if (version === 4)
        while (bytes[start - 1]! > 127) dropped = ((dropped + 1) << 7) | (bytes.readUInt8(start++) & 127);
      const end = bytes.indexOf(0, start);
      path = (path.slice(0, path.length - dropped) + decodeBytes(bytes, start, end)) as BytePath;
      const parent = parentOf(path);
      if (parent !== dir) [dir, names] = [parent, index.namesFor(parent)];
      names.push(relativeTo(dir, path), offset);
      offset = version === 4 ? end + 1 : offset + ((end - offset + 8) & ~7);
    }
    index.isWhole = !hasMoreFlags && hasOnlyOptionalExtensions(bytes, offset);
    return index;
  }

  /** What git noted of an entry's file. */
  entryAt(offset: number): StatData {
    const { bytes } = this;
    return {
      ctimeMs: timeAt(bytes, offset + AT.ctime),
      mtimeMs: timeAt(bytes, offset + AT.mtime),
      ino: bytes.readUInt32BE(offset + AT.inode),
      size: bytes.readUInt32BE(offset + AT.size),
    };
  }

  namesIn(dir: BytePath): IndexedNames {
    const [names, listed = []] = [new Map(), this.directories.get(dir)];
    for (let at = 0; at < listed.length; at += 2) names.set(listed[at], listed[at + 1]);
    return names;
  }

  /** The id of a file that has not changed since git wrote its entry. */
  idAt(offset: number, { ctimeMs, mtimeMs, size, ino }: Stats): string | undefined {
    // A second write within the tick of the index would have left the file's times as they are.
    if (ctimeMs >= this.writtenAt) return undefined;
    const { bytes } = this;
    const inode = bytes.readUInt32BE(offset + AT.inode);
    // Git for Windows notes no inode, and a file's birth in place of its last change.
    const unchanged =
      bytes.readUInt32BE(offset + AT.size) === size &&
      isTime(bytes, offset + AT.mtime, mtimeMs) &&
      (isTime(bytes, offset + AT.ctime, ctimeMs) || isTime(bytes, offset + AT.mtime, ctimeMs)) &&
      (inode === 0 || inode === ino % 2 ** 32);
    return unchanged ? bytes.toString('hex', offset + AT.id, offset + AT.flags) : undefined;
  }

  private namesFor(dir: BytePath) {
    let names = this.directories.get(dir);
    if (names) return names;
    this.directories.set(dir, (names = []));
    if (dir) this.namesFor(parentOf(dir)).push(baseName(dir), null);
    return names;
  }
}
