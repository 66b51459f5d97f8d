// No snapshot holds ignored files. They go for good with a worktree that is deleted from outside, and a removal deletes
// those that the main checkout has too.
import { listPaths, onDisk, statOf, withoutSlash, type BytePath } from '../base/byte-paths';
import { isTransient, looksLikeOutput } from '../snapshots';
import { copyIgnored } from './copy-ignored';
import { removalOf } from './last-work';
import type { WorktreeOwner } from './owner';

/** Call it before a rebuild, and its result after that. That copies what it can, and gives a warning about the rest. */
export async function followLostIgnored(session: WorktreeOwner): Promise<() => Promise<string | null>> {
  const { cwd, latest, folderGone } = session.row;
  if (!latest || !folderGone) return async () => null;
  const missing = (paths: BytePath[], root = cwd) => paths.filter((path) => !statOf(onDisk(root, withoutSlash(path))));
  const warning = (text: string, paths: BytePath[]) => (paths.length > 0 ? `${text}: ${listPaths(paths)}.` : null);

  const removal = await removalOf(session);
  if (removal) {
    return async () => {
      const wanted = missing(removal.sameAsMain ?? []);
      const gone = new Set(missing(wanted, session.root));
      await copyIgnored(
        session.root,
        cwd,
        wanted.filter((path) => !gone.has(path)),
      ).catch(console.error);
      return warning(
        'These ignored files were the same as in the main checkout, and could not be copied from there',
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
