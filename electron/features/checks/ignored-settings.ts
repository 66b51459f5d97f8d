import { onDisk, statOf } from '../../base/byte-paths';
import { looksLikeSettings, type Store } from '../../snapshots';

/** When an ignored file such as `.env` was last written in a snapshot's folders, or 0. */
export async function settingsWrittenAt(store: Store, cwd: string, snapshot: string): Promise<number> {
  const times = (await store.ignoredPaths(snapshot)).flatMap(({ prefix, files }) =>
    files.filter(looksLikeSettings).map((file) => statOf(onDisk(prefix || cwd, file))?.mtimeMs ?? 0),
  );
  // A date in the future would outdate every run.
  return times.reduce((newest, time) => (time <= Date.now() ? Math.max(newest, time) : newest), 0);
}
