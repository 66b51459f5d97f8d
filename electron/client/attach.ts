import { spawn, type ChildProcess } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { version } from '../../package.json';
import { createDataFolder, type DataFolder } from '../base/data-folder';
import { Refusal } from '../base/refusal';
import { connect, type Client } from './client';
import { retireOtherVersion, type ConfirmReplace } from './engine-control';

const POLL_MS = 25;
/** How long another engine may hold the data folder without answering: it may be recovering, or ending its agents. */
const RIVAL_MS = 120_000;

/** What an engine that could not start tells the process that started it. */
export interface StartFailure {
  message: string;
  /** Another engine has the data folder. */
  rival: boolean;
}

/** How to run `turnwise serve`. */
export interface Launcher {
  /** It must last as long as the engine, which this process's own may not. */
  executable: string;
  args: string[];
  env: NodeJS.ProcessEnv;
}

/** Connects to an engine of this version. If none runs, it starts one that can outlive this process. */
export async function attachOrStart(data: DataFolder, launcher: Launcher, confirm: ConfirmReplace): Promise<Client> {
  await retireOtherVersion(data, confirm);
  const client = (await connect(data)) ?? (await startAndConnect(data, launcher));
  if (client.endpoint.version === version) return client;
  client.close();
  throw new Refusal(`Turnwise has changed from ${version} to ${client.endpoint.version}. Start it again.`);
}

async function startAndConnect(data: DataFolder, launcher: Launcher): Promise<Client> {
  const end = Date.now() + RIVAL_MS;
  for (let start = spawnEngine(data, launcher); ; await delay(POLL_MS)) {
    const client = await connect(data);
    if (client) {
      // An engine that lost the race waits for the data folder, and would take it as soon as the winner had stopped.
      if (client.endpoint.pid !== start.child.pid) start.child.kill();
      return client;
    }
    if (!start.failure) continue;
    if (!start.failure.rival || Date.now() > end) throw new Refusal(start.failure.message);
    start = spawnEngine(data, launcher);
  }
}

function spawnEngine(data: DataFolder, { executable, args, env }: Launcher) {
  createDataFolder(data);
  const child = spawn(executable, [...args, '--until-unused'], {
    // The current folder may be a worktree that is later removed.
    cwd: data.root,
    env: { ...env, TURNWISE_HOME: data.root },
    detached: true,
    windowsHide: true,
    // The engine writes its own log, since what it prints can quote a prompt.
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const start: { child: ChildProcess; failure?: StartFailure } = { child };
  child.on('message', (failure: StartFailure) => (start.failure = failure));
  child.on('error', ({ message }) => (start.failure ??= { message, rival: false }));
  child.on('close', () => (start.failure ??= { message: `The engine did not start. See ${data.log}.`, rival: false }));
  child.unref();
  child.channel?.unref();
  return start;
}
