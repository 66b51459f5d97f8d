import { createHash } from 'node:crypto';
import type { Overlap } from '../../shared/overlaps';
import { toText, type BytePath } from '../snapshots/paths';
import { meetingPaths, sameVersion, type Edits } from '../snapshots/rivals';
import type { Store } from '../snapshots/store';
import type { OwnWork, Work } from './own-work';

export interface Merge extends Omit<Overlap, 'sessions'> {
  /** Stands for the versions that were merged. */
  content: string;
}

/** Null if the two have no path in common. `last` is given back if the files that they share are unchanged. */
export async function mergePair(store: Store, own: OwnWork, [one, other]: [Work, Work], last: Merge | null) {
  if ((await meetingPaths(one.edits, other.edits)).size === 0) return null;
  const [ours, theirs] = [await own.against(one, other), await own.against(other, one)];
  const paths = [...(await meetingPaths(ours, theirs))].filter((path) => !cameToBoth(path, ours, theirs));
  if (paths.length === 0) return null;

  const sides = [editsAt(paths, ours), editsAt(paths, theirs)] as const;
  const content = createHash('sha1').update(JSON.stringify(sides)).digest('hex');
  if (content === last?.content) return last;
  const { conflicts, merging } = await store.mergeRivals(...sides);
  return { content, files: conflicts.map(toText), merging: merging.map(toText) } satisfies Merge;
}

/** Where a checkout converts line ends, all that an update brought looks edited. Equal files need no reading. */
function cameToBoth(path: BytePath, ours: Edits, theirs: Edits) {
  const [one, other] = [ours.get(path), theirs.get(path)];
  return !!one?.after && !!other && sameVersion(one.after, other.after) && !!(one.readBefore ?? other.readBefore);
}

/** A file that is gone may have been renamed, so then every new file comes along for git to look at. */
function editsAt(paths: BytePath[], edits: Edits) {
  const found = paths.flatMap((path) => edits.get(path) ?? []);
  if (found.every(({ after }) => after)) return found;
  return [...new Set([...found, ...[...edits.values()].filter(({ before }) => !before)])];
}
