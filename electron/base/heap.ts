import { Session } from 'node:inspector/promises';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';

/** The V8 of Node 20 counts the bytecode that a function has run, and later ones count its calls. */
const OPTIMISE_LATER = process.versions.node.startsWith('20.')
  ? ['--interrupt-budget=10000000']
  : ['--invocation-count-for-maglev=30000', '--invocation-count-for-turbofan=100000'];

/**
 * Keeps the heap of a process that runs for days at its size. Left alone, V8 in time optimises nearly every function,
 * keeps that code for good, and doubles its space for new objects up to 128 MB.
 */
export function keepHeapSmall(): void {
  for (const flag of [...OPTIMISE_LATER, '--semi-space-growth-factor=1']) setFlagsFromString(flag);
}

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
