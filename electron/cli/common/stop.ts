import { setTimeout as delay } from 'node:timers/promises';
import { version } from '../../../package.json';
import type { DataFolder } from '../../base/data-folder';
import { TOO_LATE, within } from '../../base/deadline';
import { Refusal } from '../../base/refusal';
import { connect, holderOf, isLocked, NoAnswer, readEndpoint, stopEngine } from '../../client';
import { say } from './output';

/** A session that is stuck must not keep `stop` from working. */
const LISTING_MS = 2000;
const SLOW_MS = 8000;
/** Longer than the engine gives itself, so only one that is frozen is killed. */
const KILL_AFTER_MS = 25_000;
const POLL_MS = 100;

/** Resolves to whether an engine was running. */
export async function stopAndTell(data: DataFolder): Promise<boolean> {
  await within(LISTING_MS, tellUndelivered(data)).catch(() => {});
  const stopping = stopWhenReachable(data);
  const soon = await within(SLOW_MS, stopping);
  if (soon !== TOO_LATE) return soon;

  const pid = holderOf(data.lock);
  say(`Still waiting for the engine${pid ? `, process ${pid}` : ''}.`);
  const late = await within(KILL_AFTER_MS - SLOW_MS, stopping);
  if (late !== TOO_LATE) return late;
  const named = (await readEndpoint(data.endpoint))?.pid ?? pid;
  if (!pid || pid !== named || pid !== holderOf(data.lock)) {
    throw new Refusal(
      `The engine${named ? `, process ${named},` : ''} does not answer. Try again, or end that process.`,
    );
  }
  process.kill(pid, 'SIGKILL');
  say('It did not answer, and was killed. The next start settles its work.');
  await stopping;
  return true;
}

async function tellUndelivered(data: DataFolder) {
  const client = (await readEndpoint(data.endpoint))?.version === version ? await connect(data) : null;
  for (const { name, queue } of (await client?.api.sessions.list()) ?? []) {
    for (const { text } of queue) say(`Not yet delivered to "${name}": ${text}`);
  }
}

/** An engine that is starting, or already stopping, holds the lock but has no endpoint. */
async function stopWhenReachable(data: DataFolder): Promise<boolean> {
  for (let waited = false; ; waited = true, await delay(POLL_MS)) {
    const engine = await readEndpoint(data.endpoint);
    try {
      if (engine && (await stopEngine(engine))) return true;
    } catch (error) {
      if (!(error instanceof NoAnswer)) throw error;
    }
    if (!isLocked(data.lock)) return waited;
    if (!waited && !engine) say('Waiting for an engine that is starting or stopping.');
  }
}
