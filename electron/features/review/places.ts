import { extname } from 'node:path';
import type { Comment } from '../../../shared/review';
import type { FileChange, Hunk } from '../../../shared/snapshots';
import { historyOf, type Session } from '../../sessions';

/** Each takes a diff. */
const MOST_CANDIDATES = 50;

type LineRange = Pick<Comment, 'path' | 'startLine' | 'endLine'>;

export interface PresentPlace extends LineRange {
  /** Whether the file still has the quoted lines, at these numbers. Otherwise the numbers are the old ones. */
  lines: 'present' | 'changed' | 'deleted';
}

/** Follows what comments were made on to where it is now, through renames and edits elsewhere in the file. */
export async function followPlaces(
  session: Session,
): Promise<(comment: LineRange & { blob: string }) => Promise<PresentPlace>> {
  const store = await session.store();
  const spans: FileChange[][] = [];
  for (const { from, to } of historyOf(session, session.row.latest))
    spans.push(await store.changes(from, to, Infinity));
  const added = spans.flat().filter(({ before }) => !before);

  /** Git sees no rename where the copy came first, or where a stub took the old name. */
  async function unseenMove(change: FileChange, changes: FileChange[], blob: string) {
    if (change.oldPath) return undefined;
    if (!change.after) return added.findLast(({ path, after }) => after?.blob === blob && path !== change.path);
    const candidates = changes.filter(({ before, path }) => !before && extname(path) === extname(change.path));
    if (candidates.length === 0) return undefined;
    const { length } = await store.lines(blob);
    const keepsMost = async ({ after }: FileChange) =>
      (await store.hunks(blob, after!.blob)).reduce((lost, { oldLines }) => lost + oldLines, 0) <= length / 2;
    if (await keepsMost(change)) return undefined;
    for (const candidate of candidates.slice(0, MOST_CANDIDATES)) if (await keepsMost(candidate)) return candidate;
    return undefined;
  }

  return async ({ blob, ...place }) => {
    const nameBefore = (change: FileChange) => change.oldPath ?? change.path;
    // Another file may have had the name before, or have taken it since.
    const made = spans.findLastIndex((changes) =>
      changes.some(({ path, after }) => path === place.path && after?.blob === blob),
    );
    let { path } = place;
    let present: string | undefined = blob;
    for (const changes of spans.slice(made + 1)) {
      const change = changes.find((each) => nameBefore(each) === path) ?? changes.find((each) => each.path === path);
      if (!change) continue;
      const next: FileChange = (present && (await unseenMove(change, changes, present))) || change;
      [path, present] = [next.path, next.after?.blob];
    }
    const { startLine, endLine } = place;
    if (present === undefined) return { path, startLine, endLine, lines: 'deleted' };
    const shift = blob && blob !== present ? shiftOf(place, await store.hunks(blob, present)) : 0;
    if (shift === null) return { path, startLine, endLine, lines: 'changed' };
    return { path, startLine: startLine + shift, endLine: endLine + shift, lines: 'present' };
  };
}

/** How far the lines have moved. Null if a hunk has changed them. */
function shiftOf({ startLine, endLine }: LineRange, hunks: Hunk[]) {
  const upTo = hunks.filter(({ oldStart }) => oldStart < endLine);
  if (upTo.some(({ oldStart, oldLines }) => oldStart + oldLines >= startLine)) return null;
  return upTo.reduce((shift, { oldLines, newLines }) => shift + newLines - oldLines, 0);
}
