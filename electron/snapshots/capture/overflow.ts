import { readFileSync } from 'node:fs';

/**
 * All watchers of a process share one kernel queue, and Node does not report its overflow. But Node empties the queue
 * in one go, so an overflow shows as a burst of events within one turn of the event loop.
 */
const listeners = new Set<() => void>();
let burst = 0;
let limit: number | undefined;

function queueLength(): number {
  try {
    return Number(readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'));
  } catch {
    return 16_384;
  }
}

export function onOverflow(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function reportOverflow(): void {
  for (const listener of listeners) listener();
}

export function countEvent(): void {
  // Half, since the events of the program's other watchers are not counted.
  limit ??= Math.floor(queueLength() / 2);
  if (burst++ === 0) setImmediate(() => setImmediate(() => (burst = 0)));
  if (burst === limit) reportOverflow();
}
