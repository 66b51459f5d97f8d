// No snapshot holds an ignored file. Checksums of a few of its phrases tell a copy of it, even after edits.
import { crc32 } from 'node:zlib';
import { targetStatOf } from '../../base/byte-paths';
import { readPart } from '../../base/read-part';
import type { Sample } from '../../base/sample';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import { LEAST_ROW_BYTES, shapesOfLines } from './shapes';

export const SECTION_BYTES = 4096;
export const SAMPLED_BYTES = 8 * SECTION_BYTES;
/** So much is read of text, while there is room. */
export const LONG_SAMPLED_BYTES = 1 << 20;
const MOST_LINES = 2000;
const PHRASES = 8;
const PHRASE_WORDS = 3;
const LONG_WORD = 10;
const MOST_VALUES = 256;
const END_BYTES = 256;

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\w\x80-\xff]+/g) ?? [];
const phraseAt = (words: string[], at: number) => words.slice(at, at + PHRASE_WORDS).join(' ');

const linesOf = (text: string) => text.split('\n').flatMap((line) => line.trim() || []);
const checksumsOf = (parts: string[]) => [...new Set(parts)].map((part) => crc32(part));

/** The words of a text that a sample may have among its `values`, by their checksums. */
export const wordsByChecksum = (text: string, wanted = /./) =>
  new Map(
    [...new Set(text.toLowerCase().match(/[a-z\d]{4,}/g))].flatMap((word) =>
      wanted.test(word) ? [[crc32(word), word]] : [],
    ),
  );

/** The lowest checksums are a fair pick from all over a file. */
const pickValues = (text: string, room: SampleRoom, wanted?: RegExp) =>
  room.lines > 0 ? [...wordsByChecksum(text, wanted).keys()].sort((a, b) => a - b).slice(0, MOST_VALUES) : [];

/** Of the bytes shortly before `size`, since a record that is added to JSON goes before the last brackets. */
export const endOf = (file: string | Buffer, size: number) =>
  crc32(readPart(file, Math.max(0, size - 2 * END_BYTES), END_BYTES) ?? '');

interface SampleRoom {
  bytes: number;
  /** More may be read of text. */
  textBytes: number;
  lines: number;
}

/** Null if the file cannot be read. */
export function sampleOf(file: string | Buffer, room: SampleRoom): Sample | null {
  const first = readPart(file, 0, room.bytes + 1);
  if (first === null) return null;
  const isDatabase = first.startsWith('SQLite format 3\0');
  if (first.includes('\0') && !isDatabase) return { sections: sectionsOf(first.slice(0, room.bytes)) };
  const text = (first.length > room.bytes && readPart(file, 0, room.textBytes + 1)) || first;
  if (isDatabase) return { sections: sectionsOf(first.slice(0, room.bytes)), values: pickValues(text, room) };
  const values = pickValues(text, room, /\d/);
  const [sections, lines] = [sectionsOf(text.slice(0, room.textBytes)), linesOf(text)];
  if (text.length <= room.textBytes && lines.length <= Math.min(room.lines, MOST_LINES))
    return { sections, values, lines: checksumsOf(lines) };
  if (text.length <= LEAST_ROW_BYTES) return { sections, values };
  return { sections, values, shapes: shapesOfLines(lines), end: endOf(file, sizeAt(versionOf(file))) };
}

function sectionsOf(start: string) {
  const words = wordsOf(start);
  // Code repeats the few words of `PORT=3000` by chance, but neither its line nor a key.
  if (words.length < 2 * PHRASE_WORDS)
    return [linesOf(start), words.filter((word) => word.length >= LONG_WORD && /\d/.test(word))].map(checksumsOf);
  const count = Math.ceil(start.length / SECTION_BYTES);
  const edge = (n: number) => Math.round((n * words.length) / count);
  return Array.from({ length: count }, (_, n) => {
    const section = words.slice(edge(n), edge(n + 1));
    const step = Math.max(0, section.length - PHRASE_WORDS) / (PHRASES - 1);
    return checksumsOf(Array.from({ length: PHRASES }, (_, at) => phraseAt(section, Math.round(at * step))));
  });
}

/** Gives a test of whether most of a section is in this text. It knows only the sections whose checksums are `wanted`. */
export async function sectionTest(text: string, wanted: Set<number>): Promise<(section: number[]) => boolean> {
  const found = new Set<number>();
  for (let from = 0; from < text.length; from += SAMPLED_BYTES) {
    if (sliceIsOver()) await nextSlice();
    // Parts overlap, so that no phrase is cut in both.
    const part = text.slice(from, from + SAMPLED_BYTES + SECTION_BYTES);
    const words = wordsOf(part);
    for (const one of checksumsOf([...linesOf(part), ...words, ...words.map((_, at) => phraseAt(words, at))]).concat([
      ...wordsByChecksum(part).keys(),
    ]))
      if (wanted.has(one)) found.add(one);
  }
  return (section) => section.filter((one) => found.has(one)).length > section.length / 2;
}

/** Changes whenever a file is written, and is empty once it is gone. */
export function versionOf(file: string | Buffer): string {
  const stats = targetStatOf(file);
  return stats ? `${stats.size} ${stats.ino} ${stats.mtimeMs}` : '';
}

export const mtimeAt = (version: string) => Number(version.split(' ')[2]);

export const sizeAt = (version: string) => parseInt(version) || 0;
