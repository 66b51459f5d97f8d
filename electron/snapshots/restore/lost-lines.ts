import { readLines } from '../objects/lines';
import type { Objects } from '../objects/objects';
import type { FileStep } from './plan';

/** Without the spaces and line ends that a checkout or a formatter may change. */
export const bare = (lines: string[]) => lines.map((line) => line.trim()).filter(Boolean);

/** The lines that a step takes out of its file. */
export async function lostLines(objects: Objects, { before, after }: FileStep): Promise<Set<string>> {
  const kept = new Set(bare(await readLines(objects, after?.blob)));
  return new Set(bare(await readLines(objects, before?.blob)).filter((line) => !kept.has(line)));
}
