import type { Api } from '../../../shared/contract';
import { dataFolder } from '../../base/data-folder';
import { currentFolder } from '../../base/paths';
import { Refusal } from '../../base/refusal';
import { without } from '../../base/variables';
import { attachOrStart } from '../../client';
import { damageNotice } from '../../db';
import { say } from './output';

/** Runs `act` against the engine, which is started if none runs. */
export async function withEngine<T>(act: (api: Api) => Promise<T>): Promise<T> {
  const launcher = {
    executable: process.execPath,
    args: [...process.execArgv, ...process.argv.slice(1, 2), 'serve', '--for-command'],
    env: process.env,
  };
  const client = await attachOrStart(dataFolder(), launcher, confirmReplace);
  sayDamage();
  const lost = client.closed.then(() => Promise.reject(new Refusal('The engine stopped before it answered.')));
  try {
    await Promise.race([lost, client.api.engine.introduce({ cwd: currentFolder(), env: without(process.env) })]);
    return await Promise.race([lost, act(client.api)]);
  } finally {
    client.close();
  }
}

export function sayDamage(): void {
  const notice = damageNotice(dataFolder());
  if (notice) say(notice);
}

/** Only a person at a terminal can agree. An agent that runs in that engine would be ending itself. */
export async function confirmReplace(situation: string): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stderr.isTTY || process.env.TURNWISE_ROOT) return false;
  const { createInterface } = await import('node:readline/promises');
  const terminal = createInterface(process.stdin, process.stderr);
  const answer = await terminal.question(`${situation}\nStop it and its agents? [y/N] `).catch(() => '');
  terminal.close();
  return /^y/i.test(answer);
}
