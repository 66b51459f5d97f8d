import { randomUUID } from 'node:crypto';
import { homedir, userInfo } from 'node:os';
import { z } from 'zod';
import { without, type Environment } from '../base/variables';
import { runProgram } from '../process';
import { withDirenvOf } from './direnv';
import { OF_THE_ACCOUNT, OF_THE_LOGIN, only } from './merge';

const TIMEOUT_MS = 10_000;
/** What `login` gives a shell, for its profile to build on. */
const SYSTEM_PATH = '/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin';
/** Oh My Zsh would otherwise stop to offer an update, or start tmux. */
const QUIET = { DISABLE_AUTO_UPDATE: 'true', ZSH_TMUX_AUTOSTARTED: 'true', ZSH_TMUX_AUTOSTART: 'false' };

/** What the system gives a program that no terminal started. */
export const systemEnvironment = (env: NodeJS.ProcessEnv): Environment =>
  only(withDirenvOf(without(env), []), OF_THE_ACCOUNT, OF_THE_LOGIN);

/**
 * The environment of a new terminal. Of `starter`, the process that asks, it has only what the system set, and the
 * PATH if there is no answer.
 */
export async function loginEnvironment(starter: NodeJS.ProcessEnv): Promise<Environment> {
  const system = systemEnvironment(starter);
  const { PATH = SYSTEM_PATH } = withDirenvOf(without(starter), []);
  const asking = process.platform === 'win32' ? askWindows(system, PATH) : askShell(system);
  return asking.then((env) => withDirenvOf(env, [])).catch(() => ({ ...system, PATH }));
}

async function askShell(system: Environment): Promise<Environment> {
  // A profile can print anything before and after.
  const marker = randomUUID();
  const { output } = await runProgram(
    system.SHELL || userInfo().shell || '/bin/sh',
    ['-i', '-l', '-c', `echo ${marker}; /usr/bin/env -0; echo ${marker}`],
    { cwd: homedir(), env: { ...system, ...QUIET, PATH: SYSTEM_PATH }, timeoutMs: TIMEOUT_MS },
  );
  const listing = output.toString().split(`${marker}\n`)[1] ?? '';
  const entries = listing.split('\0').flatMap((entry) => {
    const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(entry) ?? [];
    return name && !(name in QUIET) ? [[name, value] as const] : [];
  });
  if (entries.length === 0) throw new Error('The shell printed no environment.');
  return Object.fromEntries(entries);
}

const stored = z.record(z.string(), z.string());

/** Windows has no login shell. It builds an environment from the machine's and the user's stored variables. */
async function askWindows(system: Environment, PATH: string): Promise<Environment> {
  const script = [
    '[Console]::OutputEncoding = [Text.UTF8Encoding]::new($false)',
    "'Machine', 'User' | ForEach-Object { [Environment]::GetEnvironmentVariables($_) } | ConvertTo-Json",
  ].join('; ');
  const { output } = await runProgram('powershell.exe', ['-NoProfile', '-NonInteractive', '-Command', script], {
    cwd: homedir(),
    env: { ...system, PATH },
    timeoutMs: TIMEOUT_MS,
  });
  const [ofMachine, ofUser] = z.tuple([stored, stored]).parse(JSON.parse(output.toString()));
  const [machine, user] = [without(ofMachine), without(ofUser)];
  return { ...machine, ...user, ...system, PATH: [machine.PATH, user.PATH].filter(Boolean).join(';') };
}
