import { listPaths, toBytes } from '../../base/byte-paths';
import type { FolderHistory } from '../history/history';
import { findMovedLines } from '../history/moved-lines';
import type { Objects } from '../objects/objects';
import { diffTrees, fileFinder } from '../objects/trees';
import type { Reversal } from './plan';
import type { Stage } from './stages';

/** Mostly not, which spares reading the history. */
async function wasEditedSince(objects: Objects, { pre, post, now }: Reversal) {
  const findNow = fileFinder(objects, now.files);
  for (const { path, after } of await diffTrees(objects, pre.files, post.files))
    if (after && after.blob !== (await findNow(path))?.blob) return true;
  return false;
}

/** Says where lines of the turns that are undone live on, since later work moved them to other files. */
export async function movedNotes(objects: Objects, history: FolderHistory, stages: Stage[]) {
  const notes: string[] = [];
  for (const { move, reversal } of stages) {
    const { by, file, forwards, foreign } = move;
    if (by?.kind !== 'turn' || forwards || foreign || !(await wasEditedSince(objects, reversal))) continue;
    const findFile = fileFinder(objects, stages.at(-1)!.plan.result.files);
    const blobAt = async (path: string) => (await findFile(toBytes(path)))?.blob;
    for (const { from, to } of await findMovedLines(objects, history, by.n, blobAt)) {
      if (file !== undefined && file !== from) continue;
      const [source, places] = [listPaths([toBytes(from)]), listPaths(to.map(toBytes))];
      notes.push(`Lines that turn ${by.n} added to ${source} stay in ${places}, where later work moved them.`);
    }
  }
  return notes;
}
