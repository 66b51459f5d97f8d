import { Session } from 'node:inspector/promises';
import { setImmediate } from 'node:timers/promises';

/**
 * Collects garbage and gives its pages back to the system, which an idle V8 does not do by itself. It holds the event
 * loop meanwhile. The inspector's is the only call that also compacts the heap, and in this process it opens no port.
 */
export async function shrinkHeap(): Promise<void> {
  const session = new Session();
  session.connect();
  await session.post('HeapProfiler.collectGarbage');
  // V8 still holds a lock of the session's while it answers.
  await setImmediate();
  session.disconnect();
}
