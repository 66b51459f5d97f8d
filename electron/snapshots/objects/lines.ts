import type { Hunk } from '../../../shared/snapshots';
import { Refusal } from '../../base/refusal';
import { asDamage, Damaged, isObjectId, type Objects } from './objects';

/** A blob's lines, one character a byte and each with its ending, so that joining them gives the same bytes. */
export async function readLines(objects: Objects, blob: string | undefined): Promise<string[]> {
  return blob ? ((await objects.read('blob', blob)).toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? []) : [];
}

export const joinLines = (lines: string[]) => Buffer.from(lines.join(''), 'latin1');

/** The runs of lines that differ between two versions of a file, with no context. */
export async function listHunks(objects: Objects, before: string, after: string, most = Infinity): Promise<Hunk[]> {
  if (!isObjectId(before) || !isObjectId(after)) throw new Damaged();
  const { output } = await objects.git.run(['diff', '--text', '--unified=0', before, after]).catch(asDamage);
  const hunks: Hunk[] = [];
  for (const header of output.toString('latin1').matchAll(/\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g)) {
    const [oldFirst = 0, oldLines = 0, newFirst = 0, newLines = 0] = header.slice(1).map((part) => Number(part ?? 1));
    // Git counts from 1, and names an empty run by the line above it.
    const [oldStart, newStart] = [oldFirst - Math.min(oldLines, 1), newFirst - Math.min(newLines, 1)];
    if (hunks.push({ oldStart, oldLines, newStart, newLines }) === most) break;
  }
  return hunks;
}

/** `after`, with one hunk as it was in `before`. */
export function withoutHunk(before: string[], after: string[], hunk: Hunk): string[] {
  const [oldEnd, newEnd] = [hunk.oldStart + hunk.oldLines, hunk.newStart + hunk.newLines];
  if (oldEnd > before.length || newEnd > after.length) {
    throw new Refusal('Those lines are not in the file as that turn left it. Nothing was changed.');
  }
  return [...after.slice(0, hunk.newStart), ...before.slice(hunk.oldStart, oldEnd), ...after.slice(newEnd)];
}
