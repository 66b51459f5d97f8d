import type { ChildProcess } from 'node:child_process';
import { finished } from 'node:stream/promises';
import { within } from '../deadline';

const LINGER_MS = 1000;

/** Takes the last output of a child that has ended. A process that outlives it could keep its pipes open for ever. */
export async function closePipes({ stdout, stderr, stdio }: ChildProcess): Promise<void> {
  const outputs = [stdout, stderr].flatMap((stream) => (stream ? finished(stream, { writable: false }) : []));
  await within(LINGER_MS, Promise.allSettled(outputs));
  for (const stream of stdio) stream?.destroy();
}
