// No snapshot holds ignored files. They go for good with a worktree that is deleted from outside, and a removal deletes
// those that the main checkout has too.
import { listPaths, onDisk, statOf, targetStatOf, withoutSlash, type BytePath } from '../base/byte-paths';
import { digestOf } from '../base/digest';
import { isTransient, looksLikeOutput } from '../snapshots';
import { copyIgnored } from './copy-ignored';
import { removalOf } from './last-work';
import type { WorktreeOwner } from './owner';

/** Call it before a rebuild, and its result after that. That copies what it can, and gives a warning about the rest. */
export async function followLostIgnored(session: WorktreeOwner): Promise<() => Promise<string | null>> {
  const { cwd, latest, folderGone } = session.row;
  if (!latest || !folderGone) return async () => null;
  const missing = (paths: BytePath[]) => paths.filter((path) => !statOf(onDisk(cwd, withoutSlash(path))));
  const warning = (text: string, paths: BytePath[]) => (paths.length > 0 ? `${text}: ${listPaths(paths)}.` : null);

  const removal = await removalOf(session);
  if (removal) {
    return async () => {
      const digests = new Map(removal.sameAsMain);
      const [wanted, same] = [missing([...digests.keys()]), [] as BytePath[]];
      // By now, the main checkout's `.env` may name another database.
      for (const path of wanted) {
        const file = onDisk(session.root, path);
        if (targetStatOf(file)?.isFile() && (await digestOf(file).catch(() => null)) === digests.get(path))
          same.push(path);
      }
      await copyIgnored(session.root, cwd, same).catch(console.error);
      return warning(
        'These ignored files are not back, since the main checkout no longer has the same',
        missing(wanted),
      );
    };
  }
  const { unseen } = await (await session.store()).layout(latest);
  const ignored = [...unseen].flatMap(([path, reason]) =>
    (reason === 'ignored' || reason === 'once-ignored') && !looksLikeOutput(path) && !isTransient(path) ? path : [],
  );
  return async () =>
    warning('Ignored by git and so in no snapshot, these went with the deleted folder', missing(ignored));
}
