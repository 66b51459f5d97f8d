// A session watches only its own folders, but a turn can move a file in from the main checkout's ignored ones.
import { basename, join } from 'node:path';
import type { FileChange } from '../../../../shared/snapshots';
import { listSome } from '../../../../shared/words';
import { targetStatOf, toBytes } from '../../../base/byte-paths';
import { readPart } from '../../../base/read-part';
import type { Session } from '../../../sessions';
import { isToolsOwn } from '../../../snapshots';
import { headOf, READ_BYTES } from '../secrets/fingerprints';
import { Matcher } from '../secrets/matcher';
import { readerOf } from '../secrets/reader';
import { ignoredContentsOf, type IgnoredContent } from '../secrets/rows';

const SHARE_EDITED = 0.2;

/** The ignored files that the main checkout had during the session, that have gone or shrunk there, and that the worktree lacks. */
export function goneFromCheckout(session: Session): IgnoredContent[] {
  const { root, row } = session;
  const isGone = ({ path, size, head }: IgnoredContent) =>
    (targetStatOf(join(root, path))?.size ?? -1) < size &&
    headOf(readPart(join(row.cwd, path), 0, READ_BYTES) ?? '') !== head;
  return row.ownWorktree
    ? ignoredContentsOf(session, { inCheckout: true }).filter((one) => one.seenAt >= row.createdAt && isGone(one))
    : [];
}

export const mayBeWork = (gone: IgnoredContent[]): string[] =>
  [...new Set(gone.map(({ path }) => path))].filter((path) => !isToolsOwn(toBytes(path)));

/** Why `changes` could delete the only copy of a file that is `gone`. That is known by its name and size, or by its content. */
export async function movedFileHazard(session: Session, gone: IgnoredContent[], changes: FileChange[]) {
  const [store, matcher] = [await session.store(), new Matcher(gone)];
  const [copies, originals] = [[] as string[], new Set<string>()];
  for (const { path, before, after } of gone.length > 0 ? changes : []) {
    if (after || !before) continue;
    const bytes = await store.bytes(before.blob);
    const isAlike = (one: IgnoredContent) =>
      basename(one.path) === basename(path) && Math.abs(one.size - bytes.length) <= one.size * SHARE_EDITED;
    const from = gone.find(isAlike)?.path ?? (await matcher.inFile(readerOf(bytes))).find((one) => one.from)?.from;
    if (!from) continue;
    copies.push(path);
    originals.add(from);
  }
  if (copies.length === 0) return undefined;
  return `This restore deletes ${listSome(copies, 3)}, and the main checkout no longer has all of ${listSome([...originals], 3)}, which no snapshot holds. If that was moved here, it would delete the only copy.`;
}
