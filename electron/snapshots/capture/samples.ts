// No snapshot holds an ignored file. A few of its phrases, kept in memory alone, tell a copy of it even after edits.
import { readPart } from '../../base/read-part';

const SAMPLED_BYTES = 4096;
const PHRASES = 8;
const PHRASE_WORDS = 3;

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\w\x80-\xff]+/g) ?? [];
const phraseAt = (words: string[], at: number) => words.slice(at, at + PHRASE_WORDS).join(' ');

/** Phrases from all over a file's start, or its words if it has only a few. Null if it cannot be read. */
export function sampleOf(file: string | Buffer): string[] | null {
  const start = readPart(file, 0, SAMPLED_BYTES);
  if (start === null) return null;
  const words = wordsOf(start);
  if (words.length <= 2 * PHRASE_WORDS) return [...new Set(words)];
  const step = (words.length - PHRASE_WORDS) / (PHRASES - 1);
  return [...new Set(Array.from({ length: PHRASES }, (_, n) => phraseAt(words, Math.round(n * step))))];
}

/** Gives a test of whether most of a sample is in these lines. */
export function sampleTest(lines: string[]): (sample: string[]) => boolean {
  const words = wordsOf(lines.join('\n'));
  const found = new Set([...words, ...words.map((_, at) => phraseAt(words, at))]);
  return (sample) => sample.filter((one) => found.has(one)).length > sample.length / 2;
}
