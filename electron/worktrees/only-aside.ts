import { toText } from '../base/byte-paths';
import { committedSpares } from './large-files';
import type { WorktreeOwner } from './owner';
import { batchesOf } from './set-aside';

/** What is set aside and may exist nowhere else. While there is any, the session must not expire. */
export async function listSetAside(session: WorktreeOwner): Promise<string[]> {
  const only = new Set<string>();
  for (const batch of await batchesOf(session)) {
    if (batch.expires || batch.paths.length === 0) continue;
    const committed = await committedSpares(session, batch);
    for (const file of batch.paths) if (!committed.has(file)) only.add(toText(file));
  }
  return [...only];
}
