import type { FileChange } from '../../../../shared/snapshots';
import type { Session } from '../../../sessions';
import type { LandableTurn } from './landable-turns';

/** The turns that a commit of `changes` is made of. One that only took earlier ones of them back is none. */
export async function contributing(
  session: Session,
  turns: LandableTurn[],
  changes: Pick<FileChange, 'path' | 'oldPath'>[],
) {
  const standing = turns.filter(({ undone, files }) => !undone && files.length > 0);
  const takenBack = turns.filter(({ undone, partlyUndone }) => undone || partlyUndone.length > 0);
  if (takenBack.length === 0 || session.row.expired) return standing;

  const store = await session.store();
  const changed = new Set(changes.flatMap(({ path, oldPath }) => [path, oldPath]));
  const onlyReverts = async (turn: LandableTurn) => {
    const { files, post } = turn;
    for (const file of files) {
      const earlier = takenBack.filter((one) => turns.indexOf(one) < turns.indexOf(turn) && one.files.includes(file));
      if (earlier.length === 0 || !post) return false;
      const blobIn = async (snapshot: string) => (await store.version(snapshot, file))?.blob;
      const before = await Promise.all(earlier.flatMap(({ pre }) => (pre ? blobIn(pre) : [])));
      if (changed.has(file) && !before.includes(await blobIn(post))) return false;
    }
    return true;
  };
  const kept = [];
  for (const turn of standing) if (!(await onlyReverts(turn))) kept.push(turn);
  return kept;
}
