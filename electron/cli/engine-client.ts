import { spawn, type ChildProcess } from 'node:child_process';
import { mkdirSync, openSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import type { Api } from '../../shared/contract';
import { connect, type Client } from '../client';
import { dataFolder, type DataFolder } from '../data-folder';
import { Refusal } from '../refusal';

const POLL_MS = 25;
/** How long another engine may hold the data folder without answering: it may be recovering, or ending its agents. */
const RIVAL_MS = 120_000;

/** What an engine that could not start tells the command that started it. */
export interface StartFailure {
  message: string;
  /** Another engine has the data folder. */
  rival: boolean;
}

/** Runs `act` against the engine, which is started if none runs. */
export async function withEngine<T>(act: (api: Api) => Promise<T>): Promise<T> {
  const data = dataFolder();
  const client = (await connect(data)) ?? (await startAndConnect(data));
  const lost = client.closed.then(() => Promise.reject(new Refusal('The engine stopped before it answered.')));
  try {
    return await Promise.race([lost, act(client.api)]);
  } finally {
    client.close();
  }
}

async function startAndConnect(data: DataFolder): Promise<Client> {
  const end = Date.now() + RIVAL_MS;
  for (let start = spawnEngine(data); ; await delay(POLL_MS)) {
    const client = await connect(data);
    if (client) {
      // One that lost the race waits for the data folder, and would take it as soon as the winner had stopped.
      if (client.endpoint.pid !== start.child.pid) start.child.kill();
      return client;
    }
    if (!start.failure) continue;
    if (!start.failure.rival || Date.now() > end) throw new Refusal(start.failure.message);
    start = spawnEngine(data);
  }
}

function spawnEngine(data: DataFolder) {
  mkdirSync(data.root, { recursive: true, mode: 0o700 });
  const child = spawn(process.execPath, [...process.execArgv, ...process.argv.slice(1, 2), 'serve', '--until-unused'], {
    // The current folder may be a worktree that is later removed.
    cwd: data.root,
    env: { ...process.env, TURNWISE_HOME: data.root },
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'ignore', openSync(data.log, 'a', 0o600), 'ipc'],
  });
  const start: { child: ChildProcess; failure?: StartFailure } = { child };
  child.on('message', (failure: StartFailure) => (start.failure = failure));
  child.on('close', () => (start.failure ??= { message: `The engine did not start. See ${data.log}.`, rival: false }));
  child.unref();
  child.channel?.unref();
  return start;
}
