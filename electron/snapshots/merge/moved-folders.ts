import { ancestorsOf, type BytePath } from '../../base/byte-paths';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import type { Edit } from '../../git';
import { ObjectWriter } from '../objects/object-writer';
import type { Objects } from '../objects/objects';
import { editTree, entryFinder } from '../objects/trees';
import { mergeTrees } from './merge';
import { sideOf, type ParallelEdit } from './parallel-edits';

/** The folders that `edits` have emptied, and that `tree` therefore lacks. */
export async function emptiedFolders(objects: Objects, tree: string, edits: Edit[]): Promise<Set<BytePath>> {
  const find = entryFinder(objects, tree);
  const emptied = new Set<BytePath>();
  for (const dir of new Set(edits.flatMap(({ path, after }) => (after ? [] : ancestorsOf(path))))) {
    if (!(await find(dir))) emptied.add(dir);
    if (sliceIsOver()) await nextSlice();
  }
  return emptied;
}

/** Git stops at a file that is added to a folder that the other side has moved. Returns where it would put those. */
export async function strandedFiles(objects: Objects, moves: ParallelEdit[], added: Edit[]): Promise<BytePath[]> {
  const writer = new ObjectWriter(objects);
  const { base, work } = await sideOf(objects, writer, moves);
  await writer.flush();
  const theirs = await editTree(objects, writer, base, added);
  const { unmerged } = await mergeTrees(objects, writer, { base, ours: work, theirs }, { followFolders: true });
  return unmerged.map(({ path }) => path);
}
