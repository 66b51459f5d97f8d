import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { gitOrNull } from './repository';
import type { Session } from './session';

/** Whether the disk no longer agrees with what is stored of the session's folder. */
export const folderSurprises = ({ row }: Session) => !row.expired && existsSync(row.cwd) === row.folderGone;

/** Follows a folder that was moved, deleted or put back from outside. Call it from within the session's `operations`. */
export async function reconcileFolder(session: Session, root: string): Promise<void> {
  if (!folderSurprises(session)) return;
  if (session.row.folderGone) return session.update({ folderGone: false, onlyCopy: false });

  // Nothing that the agent did from here on could be recorded.
  if (session.state !== 'closed') await session.halt('Its folder was moved or deleted.');
  await session.stopWatching();
  const moved = await findMovedWorktree(session, root);
  if (moved) return session.update({ cwd: moved });
  const onlyCopy = await holdsUnsavedWork(session, root).catch(() => true);
  session.update({ folderGone: true, onlyCopy, pinned: session.row.pinned || onlyCopy });
}

async function findMovedWorktree({ row }: Session, root: string) {
  if (!row.ownWorktree) return null;
  const listing = (await gitOrNull(root, 'worktree', 'list', '--porcelain', '-z')) ?? '';
  // The first is the main checkout, which must never become a session's own to remove.
  const linked = listing.split('\0\0').slice(1);
  const fields = linked
    .map((entry) => entry.split('\0'))
    .find((all) => all.includes(`branch refs/heads/${row.branch}`));
  return fields?.[0] ? realpath(fields[0].slice('worktree '.length)).catch(() => null) : null;
}

/** Whether the last snapshot has a change that neither the session's branch nor its base holds. */
async function holdsUnsavedWork(session: Session, root: string) {
  const { first, latest, branch, baseBranch } = session.row;
  if (!first || !latest) return false;
  const changes = await (await session.store()).changes(first, latest);
  for (const ref of [branch, baseBranch]) {
    const listing = ref && (await gitOrNull(root, 'ls-tree', '-r', '-z', ref));
    const committed = new Set(listing?.split('\0').map((entry) => entry.replace(/^\d+ blob /, '')));
    if (changes.every(({ path, after }) => !after || isAbsolute(path) || committed.has(`${after.blob}\t${path}`)))
      return false;
  }
  return true;
}
