import { createHash } from 'node:crypto';
import type { Overlap } from '../../../shared/overlaps';
import { ancestorsOf, toText, type BytePath } from '../../base/byte-paths';
import type { Edit } from '../../git';
import { overlappingPaths, sameVersion, type Edits, type SnapshotEdits, type Store } from '../../snapshots';
import type { OwnWork, SessionEdits } from './own-work';

export interface Merge extends Omit<Overlap, 'sessions'> {
  /** Stands for the versions that were merged. */
  content: string;
}

/** Null if the two have no path in common. `last` is given back if the files that they share are unchanged. */
export async function mergePair(
  store: Store,
  own: OwnWork,
  works: [SessionEdits, SessionEdits],
  inherited: SnapshotEdits | null,
  last: Merge | null,
) {
  const [one, other] = works;
  const [ours, theirs] = await own.unshared(one, other, inherited);
  const meeting = await meetingOf({ ...one, edits: ours }, { ...other, edits: theirs });
  if (!meeting) return null;

  const contested = contestedFiles(meeting.ours, meeting.theirs);
  const attributes = contested.length > 0 ? await own.mergeAttributes(other, contested) : [];
  const content = createHash('sha1')
    .update(JSON.stringify([meeting, attributes]))
    .digest('hex');
  if (content === last?.content) return last;
  const { conflicts, merging } = await store.mergeParallelEdits(meeting.ours, meeting.theirs);
  const files = new Set(conflicts);
  const met = new Set(merging);
  // The store merges without attributes. A warning must not run a driver of the user's, so it claims no conflict there.
  for (const [index, path] of contested.entries()) {
    if (['union', 'driver'].includes(attributes[index]!) && files.delete(path)) met.add(path);
    if (['unset', 'binary'].includes(attributes[index]!) && met.delete(path)) files.add(path);
  }
  for (const { moves, added } of meeting.strays) {
    for (const path of await store.strandedFiles(moves, added)) files.add(path);
  }
  return { content, files: [...files].sort().map(toText), merging: [...met].sort().map(toText) } satisfies Merge;
}

/** The plain files that both have changed, each in its own way. Only those go through a merge driver. */
function contestedFiles(ours: Edit[], theirs: Edit[]) {
  const written = (edits: Edit[]) => edits.filter(({ after }) => after?.mode.startsWith('100'));
  const blobs = new Map(written(theirs).map(({ path, after }) => [path, after!.blob]));
  return written(ours).flatMap(({ path, after }) => (blobs.has(path) && blobs.get(path) !== after!.blob ? [path] : []));
}

/** All that a merge of the two must look at, found by paths alone. */
async function meetingOf(one: SessionEdits, other: SessionEdits) {
  const shared = [...(await overlappingPaths(one.edits, other.edits))];
  const paths = shared.filter((path) => !cameToBoth(path, one.edits, other.edits));
  const strays = [...straysOf(one, other), ...straysOf(other, one)];
  if (paths.length + strays.length === 0) return null;
  return { ours: editsAt(paths, one.edits), theirs: editsAt(paths, other.edits), strays };
}

/** Where a checkout converts line ends, all that an update brought looks edited. Equal files need no reading. */
function cameToBoth(path: BytePath, ours: Edits, theirs: Edits) {
  const [one, other] = [ours.get(path), theirs.get(path)];
  return !!one?.after && !!other && sameVersion(one.after, other.after) && !!(one.readBefore ?? other.readBefore);
}

const newFiles = (edits: Edits) => [...edits.values()].filter(({ before }) => !before);

/** A file that is gone may have been renamed, so then every new file comes along for git to look at. */
function editsAt(paths: BytePath[], edits: Edits) {
  const found = paths.flatMap((path) => edits.get(path) ?? []);
  return found.every(({ after }) => after) ? found : [...new Set([...found, ...newFiles(edits)])];
}

/** The files that `adder` has made in folders that `mover` may have moved. */
function straysOf({ edits, emptied }: SessionEdits, adder: SessionEdits) {
  if (emptied.size === 0) return [];
  const inEmptied = ({ path }: { path: BytePath }) => ancestorsOf(path).some((dir) => emptied.has(dir));
  const added = newFiles(adder.edits).filter(inEmptied);
  if (added.length === 0) return [];
  return [{ added, moves: [...edits.values()].filter((edit) => !edit.before || inEmptied(edit)) }];
}
