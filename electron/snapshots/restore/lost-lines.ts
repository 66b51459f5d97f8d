import { readLines } from '../objects/lines';
import type { Objects } from '../objects/objects';
import type { FileStep } from './plan';

/** Without the spaces and line ends that a checkout or a formatter may change. */
export const bare = (lines: string[]) => lines.map((line) => line.trim()).filter(Boolean);

/** The lines that a step takes out of its file. They are `whole` where they lie as `cp` or `cat >>` would leave them. */
export async function lostLines(objects: Objects, { before, after }: FileStep) {
  const [had, stays] = [bare(await readLines(objects, before?.blob)), bare(await readLines(objects, after?.blob))];
  const kept = new Set(stays);
  const lost = had.filter((line) => !kept.has(line));
  const whole = lost.length > 0 && (lost.length === had.length || stays.every((line, at) => line === had[at]));
  return { lines: new Set(lost), whole };
}
