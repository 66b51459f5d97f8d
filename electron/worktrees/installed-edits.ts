import { onDisk, type BytePath } from '../base/byte-paths';
import { isWithin, TICK_MS } from '../base/file-times';
import { findLateWrites } from '../snapshots';
import { isProgram } from './files-on-disk';
import { commandRuns } from './generated';
import { mainCheckoutHasFile } from './ignored-work';
import type { WorktreeOwner } from './owner';

/** The files at or below `tops` that were written into installed packages or a cache by something other than their tool. */
export const findInstalledEdits = async (session: WorktreeOwner, tops: BytePath[]): Promise<BytePath[]> =>
  (await sortInstalledWrites(session, tops)).edits;

/** Finds those `edits`, and the files that the set-up or a check has probably written there. */
export async function sortInstalledWrites(
  session: WorktreeOwner,
  tops: BytePath[],
): Promise<Record<'edits' | 'generated', BytePath[]>> {
  const { cwd } = session.row;
  const turnStarts = session.timeline
    .turns()
    .map(({ startedAt }, index, turns) => Math.max(startedAt - TICK_MS, turns[index - 1]?.endedAt ?? 0));
  const runs = await commandRuns(session);
  const [edits, generated]: [BytePath[], BytePath[]] = [[], []];
  for (const { file, at, until, isCache } of await findLateWrites(cwd, tops, { turnStarts, withCaches: true })) {
    if ((isCache && (await isProgram(onDisk(cwd, file)))) || (await mainCheckoutHasFile(session, file))) continue;
    // A command fills caches and finishes its own install, but seldom touches packages that it found installed.
    const isLikely = ([from, to]: [number, number]) =>
      isWithin(at, from, to) && (isCache || until === 0 || until >= from);
    (runs.some(isLikely) ? generated : edits).push(file);
  }
  return { edits: edits.sort(), generated: generated.sort() };
}
