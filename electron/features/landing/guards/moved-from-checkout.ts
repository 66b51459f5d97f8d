// A session watches only its own folders, but a turn can move a file in from the main checkout's ignored ones.
import { basename, join } from 'node:path';
import type { FileChange } from '../../../../shared/snapshots';
import { listSome } from '../../../../shared/words';
import { statOf, toBytes } from '../../../base/byte-paths';
import type { Session } from '../../../sessions';
import { isTransient, liesInToolFolder } from '../../../snapshots';
import { Matcher } from '../secrets/matcher';
import { readerOf } from '../secrets/reader';
import { ignoredContentsOf, type IgnoredContent } from '../secrets/rows';

const SHARE_EDITED = 0.2;

/** The ignored files that the main checkout had during the session, and that neither it nor the worktree has now. */
export function goneFromCheckout(session: Session): IgnoredContent[] {
  const { root, row } = session;
  const isGone = (file: string) => [root, row.cwd].every((folder) => !statOf(join(folder, file)));
  return row.ownWorktree
    ? ignoredContentsOf(session, { inCheckout: true }).filter((one) => one.seenAt >= row.createdAt && isGone(one.path))
    : [];
}

export const mayBeWork = (gone: IgnoredContent[]): string[] =>
  [...new Set(gone.map(({ path }) => path))].filter(
    (path) => !isTransient(toBytes(path)) && !liesInToolFolder(toBytes(path)),
  );

/** Why `changes` could delete the only copy of a file that is `gone`. That is known by its name and size, or by its content. */
export async function movedFileHazard(session: Session, gone: IgnoredContent[], changes: FileChange[]) {
  const [store, matcher] = [await session.store(), new Matcher(gone)];
  const [copies, originals] = [[] as string[], new Set<string>()];
  for (const { path, before, after } of gone.length > 0 ? changes : []) {
    if (after || !before) continue;
    const bytes = await store.bytes(before.blob);
    const isAlike = (one: IgnoredContent) =>
      basename(one.path) === basename(path) && Math.abs(one.size - bytes.length) <= one.size * SHARE_EDITED;
    const from = gone.find(isAlike)?.path ?? (await matcher.inFile(readerOf(bytes)))[0]?.from;
    if (!from) continue;
    copies.push(path);
    originals.add(from);
  }
  if (copies.length === 0) return undefined;
  return `This restore deletes ${listSome(copies, 3)}, and the main checkout no longer has ${listSome([...originals], 3)}, which no snapshot holds. If that was moved here, it would delete the only copy.`;
}
