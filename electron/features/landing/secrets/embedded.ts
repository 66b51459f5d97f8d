// Finds the archives that lie among other bytes, as in a self-extracting script, and those that are written in base64.
import { ANY_MARK, filesInZip, openerFor, openGzipMember, openTar, TAR_MARK_AT, type Opener } from './archives';
import { isBinary } from './fingerprints';
import type { Reader } from './reader';

export interface Embedded {
  /** Where it ends is not known, so other bytes may follow. */
  archive: Reader;
  open: Opener;
  /** Otherwise its mark may be chance, or a constant in a program. */
  isSure: boolean;
}

const TAR_BLOCK = 512;
const ZIP_END = 'PK\x05\x06';
const ZIP_END_BYTES = 22;
const MARKS = new RegExp(`${ANY_MARK}|(?<tar>ustar(?:\\x0000|  \\0))|${ZIP_END}`, 'gs');
/** Whole headers of xz, 7z and RAR, which no program has as a constant. */
const HEADER =
  /^(\xfd7zXZ\0\0(\x04\xe6\xd6\xb4F|\n\xe1\xfb\x0c\xa1)|7z\xbc\xaf'\x1c\0[\x02-\x04].{9}\0{3}(?!\0{4}).{4}\0{4}|Rar!\x1a\x07(\0..s..\r\0|\x01\0.{5}[\x01\x04]))/s;
const NOT_TEXT = /[\0-\x08\x0e-\x1a]|$/;

/** No archive with a key in it is shorter, and no program wraps its base64 sooner. */
const LEAST_LINE = 40;
const IS_BASE64 = Uint8Array.from({ length: 256 }, (_, code) => Number(/[\w+/-]/.test(String.fromCharCode(code))));
const LINE = /[\w+/-]*/y;
/** Between two lines of base64, which may be in a string, in a comment or in strings that are joined. */
const WRAP = /(?:\\[rn]){0,2}["'`]?[ \t,+.\\]{0,8}\r?\n[ \t#]{0,80}(?:(?:\+ ?|b)?["'`])?|(?:\\[rn]){1,2}/y;

function matchAt(pattern: RegExp, text: string, at: number) {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Where the next line of base64 starts, or -1. It looks backwards from where one would end, and so skips most of a text. */
function nextLine(text: string, from: number): number {
  for (let start = from; start + LEAST_LINE <= text.length;) {
    let at = start + LEAST_LINE - 1;
    while (at >= start && IS_BASE64[text.charCodeAt(at)]) at--;
    if (at < start) return start;
    start = at + 1;
  }
  return -1;
}

/** Each run of base64 with its lines joined. */
function* base64In(text: string) {
  for (let at = nextLine(text, 0); at >= 0; at = nextLine(text, at)) {
    const lines = [];
    for (let next = at; next >= 0;) {
      const [line] = matchAt(LINE, text, next)!;
      lines.push(line);
      if (line) at = next + line.length;
      const wrap = line.length >= LEAST_LINE && matchAt(WRAP, text, at);
      next = wrap ? at + wrap[0].length : -1;
    }
    yield lines.join('');
  }
}

/** What stands before base64 may look like it, as the start of a URL does. So each of the four ways to read it counts. */
const readingsOf = (run: string) => [0, 1, 2, 3].map((at) => Buffer.from(run.slice(at), 'base64').toString('latin1'));

/** Whether an archive may start in this part of a file. A run of base64 of `longRun` characters may go on in the next. */
export function mayEmbed(part: string, longRun: number): boolean {
  if (matchAt(MARKS, part, 0)) return true;
  for (const run of base64In(part))
    if (run.length >= longRun || readingsOf(run).some((bytes) => mayEmbed(bytes, longRun))) return true;
  return false;
}

const readerFrom = (text: string, start: number, end = text.length): Reader => ({
  size: end - start,
  read: (from, length) => text.slice(Math.max(0, start + from), Math.min(end, start + from + length)),
});

/** A zip archive is known by its end, which tells where its list of files is, and so where it starts. */
function zipEndingAt(text: string, at: number): Embedded[] {
  const record = Buffer.from(text.slice(at, at + ZIP_END_BYTES), 'latin1');
  if (record.length < ZIP_END_BYTES) return [];
  const [list, end] = [at - record.readUInt32LE(12), at + ZIP_END_BYTES + record.readUInt16LE(20)];
  if (list >= 0 && text.startsWith('PK\x01\x02', list))
    return [{ archive: readerFrom(text, list - record.readUInt32LE(16), end), open: filesInZip, isSure: true }];
  // The end of zip64 comes after a record that says where another is.
  const isLarge = text.startsWith('PK\x06\x07\0\0\0\0', at - 20);
  return isLarge ? [{ archive: readerFrom(text, 0, end), open: filesInZip, isSure: true }] : [];
}

/** `text` has a byte to a character. */
export function* embeddedIn(text: string): Generator<Embedded> {
  const textEnd = text.search(NOT_TEXT);
  const tarsAt = new Set<number>();
  for (let at = 0, found; (found = matchAt(MARKS, text, at)); at = found.index + 1) {
    const [mark, isTar] = [found[0], !!found.groups?.tar];
    if (mark === ZIP_END) yield* zipEndingAt(text, found.index);
    if (mark.startsWith('PK')) continue;
    const start = found.index - (isTar ? TAR_MARK_AT : 0);
    // Each file of a tar archive has the mark, and the first leads to them all.
    if (isTar && (start < 0 || tarsAt.has(start % TAR_BLOCK))) continue;
    if (isTar) tarsAt.add(start % TAR_BLOCK);
    const head = text.slice(start, start + TAR_BLOCK);
    const followsScript = start <= textEnd && (start === 0 || text[start - 1] === '\n') && isBinary(head);
    const open = isTar ? openTar : head.startsWith('\x1f\x8b') ? openGzipMember : openerFor(head)!;
    yield { archive: readerFrom(text, start), open, isSure: followsScript || HEADER.test(head) };
  }
  for (const run of base64In(text)) {
    for (const bytes of readingsOf(run)) yield* embeddedIn(bytes);
  }
}
