import { useEffect, useEffectEvent } from 'react';
import { api, useConnected } from '../../engine/connection';

/** Calls `onStamps` at once and whenever one of the paths changes on disk, one call at a time. */
export function useStamps(
  sessionId: string,
  paths: string[],
  onStamps: (stamps: Map<string, string>) => Promise<void>,
) {
  const connected = useConnected();
  const joined = paths.join('\0');
  const report = useEffectEvent(onStamps);
  useEffect(() => {
    if (!connected) return;
    const stop = new AbortController();
    const follow = async () => {
      const watched = joined.split('\0');
      let latest = 0;
      let work = Promise.resolve();
      for await (const stamps of await api.files.watch({ sessionId, paths: watched }, { signal: stop.signal })) {
        const turn = ++latest;
        const byPath = new Map(watched.map((path, at) => [path, stamps[at]!]));
        // Stamps that are out of date before they are reported are skipped.
        work = work.then(() => (turn === latest && !stop.signal.aborted ? report(byPath) : undefined)).catch(() => {});
      }
    };
    // The stream ends with an error when the view closes or the connection is lost, which is said elsewhere.
    follow().catch(() => {});
    return () => stop.abort();
  }, [sessionId, joined, connected]);
}
