import { listPaths, toBytes } from '../../base/byte-paths';
import type { FolderHistory } from '../history/history';
import { findMovedLines } from '../history/moved-lines';
import type { Objects } from '../objects/objects';
import type { Snapshot } from '../objects/snapshot';
import { fileFinder } from '../objects/trees';
import type { RestoreMove } from './restore';

/** Says where lines of the turns that are undone live on in `outcome`, since later work moved them to other files. */
export async function movedNotes(objects: Objects, history: FolderHistory, moves: RestoreMove[], outcome: Snapshot) {
  const findFile = fileFinder(objects, outcome.files);
  const blobAt = async (path: string) => (await findFile(toBytes(path)))?.blob;
  const notes: string[] = [];
  for (const { by, file, forwards, foreign } of moves) {
    if (by?.kind !== 'turn' || forwards || foreign) continue;
    for (const { from, to } of await findMovedLines(objects, history, by.n, blobAt)) {
      if (file !== undefined && file !== from) continue;
      const [source, places] = [listPaths([toBytes(from)]), listPaths(to.map(toBytes))];
      notes.push(`Lines that turn ${by.n} added to ${source} stay in ${places}, where later work moved them.`);
    }
  }
  return notes;
}
