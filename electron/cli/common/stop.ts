import { setTimeout as delay } from 'node:timers/promises';
import { version } from '../../../package.json';
import { count } from '../../../shared/words';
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

/** Resolves to whether an engine was running, and to how many sessions have a turn that it could not save. */
export async function stopAndTell(data: DataFolder): Promise<{ stopped: boolean; unsaved: number }> {
  await within(LISTING_MS, tellUndelivered(data)).catch(() => {});
  let unsaved = 0;
  const stopped = await killIfFrozen(
    data,
    stopWhenReachable(data, (sessions) => (unsaved = sessions)),
  );
  if (unsaved > 0) {
    say(
      `The engine has stopped, but could not save a turn in ${count(unsaved, 'session')}, because the disk of ${data.root} is full. ` +
        'No file was lost. Free some space, and the next start records the turn from its files, where it may show as interrupted.',
    );
  } else {
    say(stopped ? 'The engine has stopped.' : 'No engine is running.');
  }
  return { stopped, unsaved };
}

async function killIfFrozen(data: DataFolder, stopping: Promise<boolean>) {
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
async function stopWhenReachable(data: DataFolder, onUnsaved: (sessions: number) => void): Promise<boolean> {
  for (let waited = false; ; waited = true, await delay(POLL_MS)) {
    const engine = await readEndpoint(data.endpoint);
    try {
      if (engine && (await stopEngine(engine, onUnsaved))) return true;
    } catch (error) {
      if (!(error instanceof NoAnswer)) throw error;
    }
    if (!isLocked(data.lock)) return waited;
    if (!waited && !engine) say('Waiting for an engine that is starting or stopping.');
  }
}
