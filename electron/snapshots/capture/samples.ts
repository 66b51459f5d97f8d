// No snapshot holds an ignored file. Checksums of a few of its phrases tell a copy of it, even after edits.
import { crc32 } from 'node:zlib';
import { targetStatOf } from '../../base/byte-paths';
import { readPart } from '../../base/read-part';

export const SECTION_BYTES = 4096;
export const SAMPLED_BYTES = 8 * SECTION_BYTES;
const PHRASES = 8;
const PHRASE_WORDS = 3;
const LONG_WORD = 10;

/** For each section of a file, the checksums of its phrases. */
export type Sample = number[][];

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\w\x80-\xff]+/g) ?? [];
const phraseAt = (words: string[], at: number) => words.slice(at, at + PHRASE_WORDS).join(' ');

const linesOf = (text: string) => text.split('\n').flatMap((line) => line.trim() || []);
const checksumsOf = (parts: string[]) => [...new Set(parts)].map((part) => crc32(part));

/** Of a file's first `length` bytes. Null if it cannot be read. */
export function sampleOf(file: string | Buffer, length: number): Sample | null {
  const start = readPart(file, 0, length);
  if (start === null) return null;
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

/** Gives a test of whether most of a sample's section is in this text. */
export function sectionTest(text: string): (section: number[]) => boolean {
  const words = wordsOf(text);
  const found = new Set(checksumsOf([...linesOf(text), ...words, ...words.map((_, at) => phraseAt(words, at))]));
  return (section) => section.filter((one) => found.has(one)).length > section.length / 2;
}

/** Changes whenever a file is written, and is empty once it is gone. */
export function versionOf(file: string | Buffer): string {
  const stats = targetStatOf(file);
  return stats ? `${stats.size} ${stats.ino} ${stats.mtimeMs}` : '';
}

export const sizeAt = (version: string) => parseInt(version) || 0;
