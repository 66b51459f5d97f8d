import type { FolderHistory } from '../history/history';
import { findMovedLines } from '../history/moved-lines';
import type { Objects } from '../objects/objects';
import type { Reversal } from './plan';

/** The files that putting a turn back leaves alone: all that they lack of it lives on where later work moved it. */
export async function movedAway(objects: Objects, history: FolderHistory, { forwards, foreign, by }: Reversal) {
  const moved = forwards && !foreign && by?.kind === 'turn' ? await findMovedLines(objects, history, by.n) : [];
  return new Set(moved.flatMap(({ from, isAll }) => (isAll ? from : [])));
}
