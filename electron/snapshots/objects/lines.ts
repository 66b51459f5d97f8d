import type { Hunk } from '../../../shared/snapshots';
import { toBytes } from '../../base/byte-paths';
import { Refusal } from '../../base/refusal';
import { ObjectWriter } from './object-writer';
import { asDamage, Damaged, isObjectId, type Objects } from './objects';
import { encodeTree, MODE } from './trees';

/** Each with its ending. */
export const splitLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** A blob's lines, one character a byte and each with its ending, so that joining them gives the same bytes. */
export async function readLines(objects: Objects, blob: string | undefined): Promise<string[]> {
  return blob ? splitLines((await objects.read('blob', blob)).toString('latin1')) : [];
}

export const joinLines = (lines: string[]) => Buffer.from(lines.join(''), 'latin1');

const HUNK_HEADER = /\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g;

function parseHunks(diff: string, most = Infinity): Hunk[] {
  const hunks: Hunk[] = [];
  for (const header of diff.matchAll(HUNK_HEADER)) {
    const [oldFirst = 0, oldLines = 0, newFirst = 0, newLines = 0] = header.slice(1).map((part) => Number(part ?? 1));
    // Git counts from 1, and names an empty run by the line above it.
    const [oldStart, newStart] = [oldFirst - Math.min(oldLines, 1), newFirst - Math.min(newLines, 1)];
    if (hunks.push({ oldStart, oldLines, newStart, newLines }) === most) break;
  }
  return hunks;
}

/** The runs of lines that differ between two versions of a file, with no context. */
export async function listHunks(objects: Objects, before: string, after: string, most = Infinity): Promise<Hunk[]> {
  if (!isObjectId(before) || !isObjectId(after)) throw new Damaged();
  const { output } = await objects.git.run(['diff', '--text', '--unified=0', before, after]).catch(asDamage);
  return parseHunks(output.toString('latin1'), most);
}

/** The same for many pairs of blobs. They are put into two trees, so that one git compares them all. */
export async function listHunksOfAll(objects: Objects, pairs: [string, string][]) {
  const differing = new Map(pairs.filter(([before, after]) => before !== after).map((pair) => [pair.join(''), pair]));
  const hunks = new Map<string, Hunk[]>();
  if (differing.size > 0) {
    const writer = new ObjectWriter(objects);
    const treeOf = (side: 0 | 1) =>
      writer.add(
        'tree',
        encodeTree([...differing].map(([name, pair]) => ({ name: toBytes(name), mode: MODE.file, id: pair[side] }))),
      );
    const trees = [await treeOf(0), await treeOf(1)];
    await writer.flush();
    const { output } = await objects.git
      .run(['diff', '--text', '--unified=0', '--no-renames', ...trees])
      .catch(asDamage);
    for (const diff of `\n${output.toString('latin1')}`.split('\ndiff --git a/').slice(1))
      hunks.set(diff.slice(0, diff.indexOf(' ')), parseHunks(diff));
  }
  return (before: string, after: string) => hunks.get(before + after) ?? [];
}

/** `after`, with one hunk as it was in `before`. */
export function withoutHunk(before: string[], after: string[], hunk: Hunk): string[] {
  const [oldEnd, newEnd] = [hunk.oldStart + hunk.oldLines, hunk.newStart + hunk.newLines];
  if (oldEnd > before.length || newEnd > after.length) {
    throw new Refusal('Those lines are not in the file as that turn left it. Nothing was changed.');
  }
  return [...after.slice(0, hunk.newStart), ...before.slice(hunk.oldStart, oldEnd), ...after.slice(newEnd)];
}
