// Of what is too long to read, a sample keeps only what its parts look like. Rows of data share their punctuation.
import { posix } from 'node:path';
import { crc32 } from 'node:zlib';

const MOST_SHAPES = 64;
/** Fewer bytes of one shape come together by chance. */
export const LEAST_ROW_BYTES = 2048;

const shapeOfLine = (line: string) => crc32(line.replace(/[\w\x80-\xff ]+/g, 'w'));
const shapeOfName = (name: string) => crc32(posix.extname(name).toLowerCase());

function commonest(shapes: number[]) {
  const counts = new Map<number, number>();
  for (const shape of shapes) counts.set(shape, (counts.get(shape) ?? 0) + 1);
  return [...counts.keys()].sort((a, b) => counts.get(b)! - counts.get(a)!).slice(0, MOST_SHAPES);
}

export const shapesOfLines = (lines: string[]): number[] => commonest(lines.map(shapeOfLine));
export const shapesOfNames = (names: string[]): number[] => commonest(names.map(shapeOfName));

export const isNamedLike = (shapes: number[], name: string) => shapes.includes(shapeOfName(name));

/** Gives a test of whether these lines could well be rows of a text with the given shapes, over `least` bytes of them. */
export function rowsTest(lines: string[]): (shapes: number[], least: number) => boolean {
  const bytes = new Map<number, number>();
  let total = 0;
  for (const line of lines) {
    const shape = shapeOfLine(line);
    bytes.set(shape, (bytes.get(shape) ?? 0) + line.length);
    total += line.length;
  }
  return (shapes, least) =>
    shapes.reduce((sum, shape) => sum + (bytes.get(shape) ?? 0), 0) > Math.max(least, total / 2);
}
