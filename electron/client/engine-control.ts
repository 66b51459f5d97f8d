import { once } from 'node:events';
import { WebSocket } from 'ws';
import { version } from '../../package.json';
import { STOPPED_UNSAVED, type ControlRequest, type StillBusy } from '../../shared/handshake';
import { count } from '../../shared/words';
import type { DataFolder } from '../base/data-folder';
import { messageOf, Refusal } from '../base/refusal';
import { readEndpoint, type RunningEngine } from './endpoint-file';

const HANDSHAKE_MS = 10_000;

/** Tells the user of an engine that is in the way, and resolves to whether to stop it. */
export type ConfirmReplace = (situation: string) => Promise<boolean>;

export class OtherVersion extends Refusal {}
export class NoAnswer extends Refusal {}

/**
 * Stops an engine of any version, and resolves to whether one was running. `onUnsaved` hears in how many sessions a full
 * disk kept a turn from being saved.
 */
export async function stopEngine(engine: RunningEngine, onUnsaved?: (sessions: number) => void): Promise<boolean> {
  return (await ask(engine, 'stop', onUnsaved)) === 'stopped';
}

/** Stops an engine of another version: at once if it has no live session, and otherwise if the user agrees. */
export async function retireOtherVersion(data: DataFolder, confirm: ConfirmReplace): Promise<void> {
  const engine = await readEndpoint(data.endpoint);
  if (!engine || engine.version === version) return;
  const answer = await ask(engine, 'stop-if-idle');
  if (typeof answer === 'string') return;
  const sessions = count(answer.liveSessions, 'live session');
  const situation = `This is Turnwise ${version}, but the engine of Turnwise ${engine.version} is running, with ${sessions}.`;
  if (await confirm(situation)) await stopEngine(engine);
  else throw new OtherVersion(`${situation} \`turnwise stop\` ends it and its agents, which can then be resumed.`);
}

async function ask(
  { port, token, pid }: RunningEngine,
  request: ControlRequest,
  onUnsaved?: (sessions: number) => void,
) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/control?token=${token}`, { handshakeTimeout: HANDSHAKE_MS });
  try {
    await once(socket, 'open');
  } catch (error) {
    // Any other failure means that the file is left over from a crash, and both its numbers may be someone else's.
    if (!/timed out/.test(messageOf(error))) return 'absent';
    throw new NoAnswer(`The engine, process ${pid}, does not answer. Try again, or end it with \`turnwise stop\`.`);
  }
  const answer = new Promise<StillBusy | 'stopped'>((resolve) => {
    socket.on('message', (data: Buffer) => resolve(JSON.parse(data.toString())));
    socket.on('error', () => resolve('stopped'));
    socket.on('close', (code, reason) => {
      if (code === STOPPED_UNSAVED) onUnsaved?.(Number(reason.toString()));
      resolve('stopped');
    });
  });
  socket.send(request);
  return answer.finally(() => socket.terminate());
}
