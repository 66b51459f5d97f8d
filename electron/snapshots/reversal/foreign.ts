// A turn of another session has no place in this one's history, by which the finer merge tells who built on what. So git's
// verdict stands, and each file that it cannot merge is one conflict.
import { toText } from '../../base/byte-paths';
import type { Edit } from '../../git';
import { MARKER_SIZE, type Unmerged } from '../merge/merge';
import { joinLines, readLines } from '../objects/lines';
import { fileFinder } from '../objects/trees';
import type { Reversing } from './contested';

const SIDE_AFTER = new Map([
  ['<'.repeat(MARKER_SIZE), 'current'],
  ['='.repeat(MARKER_SIZE), 'restored'],
  ['>'.repeat(MARKER_SIZE), 'both'],
]);

/** The edits to git's merged `tree`. Either side of a text file has all the changes that did merge. */
export async function settleForeign({ objects, writer, settlement }: Reversing, tree: string, unmerged: Unmerged[]) {
  const edits: Edit[] = [];
  for (const { path, current, restored } of unmerged) {
    const merged = await fileFinder(objects, tree)(path);
    let side = 'both';
    const lines = (await readLines(objects, merged?.blob)).flatMap((text) => {
      const next = SIDE_AFTER.get(text.slice(0, MARKER_SIZE));
      side = next ?? side;
      return next ? [] : { text, side };
    });
    const withOnly = async (wanted: string) => {
      const kept = lines.flatMap((line) => (line.side === wanted || line.side === 'both' ? line.text : []));
      return { ...merged!, blob: await writer.add('blob', joinLines(kept)) };
    };
    const isMarked = lines.some((line) => line.side !== 'both');
    const sides = isMarked
      ? { current: await withOnly('current'), restored: await withOnly('restored') }
      : { current, restored };
    const atStake = lines.filter((line) => line.side === 'current' && line.text.trim()).length;
    edits.push({ path, before: merged, after: settlement.file(toText(path), sides, [], atStake) });
  }
  await writer.flush();
  return edits;
}
