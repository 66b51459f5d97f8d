import { onDisk, toText } from '../base/byte-paths';
import { sameContent } from './files-on-disk';
import { committedSpares } from './large-files';
import type { WorktreeOwner } from './owner';
import { batchesOf } from './set-aside';

/** What is set aside and may exist nowhere else. While there is any, the session must not expire. */
export async function listSetAside(session: WorktreeOwner): Promise<string[]> {
  const only = new Set<string>();
  const isOpen = session.row.closedAt === null;
  for (const batch of await batchesOf(session)) {
    if (batch.expires || batch.paths.length === 0) continue;
    const committed = await committedSpares(session, batch);
    for (const file of batch.paths) {
      // A spare copy's folder may have come back whole.
      const isBack = isOpen && (await sameContent(onDisk(batch.folder, file), onDisk(session.row.cwd, file)));
      if (!committed.has(file) && !isBack) only.add(toText(file));
    }
  }
  return [...only];
}
