import { createHash } from 'node:crypto';
import type { Overlap } from '../../../shared/overlaps';
import { ancestorsOf, toText, type BytePath } from '../../base/byte-paths';
import { overlappingPaths, sameVersion, type Edits, type Store } from '../../snapshots';
import type { OwnWork, SessionEdits } from './own-work';

export interface Merge extends Omit<Overlap, 'sessions'> {
  /** Stands for the versions that were merged. */
  content: string;
}

/** Null if the two have no path in common. `last` is given back if the files that they share are unchanged. */
export async function mergePair(store: Store, own: OwnWork, works: [SessionEdits, SessionEdits], last: Merge | null) {
  if (!(await meetingOf(...works))) return null;
  const [one, other] = works;
  const meeting = await meetingOf(
    { ...one, edits: await own.against(one, other) },
    { ...other, edits: await own.against(other, one) },
  );
  if (!meeting) return null;

  const content = createHash('sha1').update(JSON.stringify(meeting)).digest('hex');
  if (content === last?.content) return last;
  const { conflicts, merging } = await store.mergeParallelEdits(meeting.ours, meeting.theirs);
  const files = new Set(conflicts);
  for (const { moves, added } of meeting.strays) {
    for (const path of await store.strandedFiles(moves, added)) files.add(path);
  }
  return { content, files: [...files].sort().map(toText), merging: merging.map(toText) } satisfies Merge;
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
