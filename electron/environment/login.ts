import { randomUUID } from 'node:crypto';
import { homedir, userInfo } from 'node:os';
import { z } from 'zod';
import { shellQuote } from '../../shared/shell-quote';
import { without, type Environment } from '../base/variables';
import { runProgram } from '../process';
import { withDirenvOf } from './direnv';
import { OF_THE_ACCOUNT, OF_THE_LOGIN, only } from './merge';

const TIMEOUT_MS = 10_000;
/** What `login` gives a shell, for its profile to build on. */
const SYSTEM_PATH = '/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin';
/** Oh My Zsh would otherwise stop to offer an update, or start tmux. */
const QUIET = { DISABLE_AUTO_UPDATE: 'true', ZSH_TMUX_AUTOSTARTED: 'true', ZSH_TMUX_AUTOSTART: 'false' };
const NO_COMMANDS = { aliases: {}, scripts: {} };

/** What the system gives a program that no terminal started. */
export const systemEnvironment = (env: NodeJS.ProcessEnv): Environment =>
  only(withDirenvOf(without(env), []), OF_THE_ACCOUNT, OF_THE_LOGIN);

export interface Login {
  env: Environment;
  /** The program that each alias starts. */
  aliases: Record<string, string>;
  /** For each of the commands that were asked about and that the shell knows, the text of a script that has it run that. */
  scripts: Record<string, string>;
}

/**
 * What a new terminal has. Of `starter`, the process that asks, it has only what the system set, and the PATH if there
 * is no answer.
 */
export async function askLogin(starter: NodeJS.ProcessEnv, commands: string[] = []): Promise<Login> {
  const system = systemEnvironment(starter);
  const { PATH = SYSTEM_PATH } = withDirenvOf(without(starter), []);
  try {
    if (process.platform === 'win32') return { env: withDirenvOf(await askWindows(system, PATH), []), ...NO_COMMANDS };
    const { env, ...known } = await askShell(system, commands);
    return { env: withDirenvOf(env, []), ...known };
  } catch {
    return { env: { ...system, PATH }, ...NO_COMMANDS };
  }
}

/** As bash, zsh and fish print an alias for one program. */
const ALIAS = /^(?:alias )?([\w-]+)[= ]'?([^\s']+)'?$/gm;

async function askShell(system: Environment, commands: string[]): Promise<Login> {
  // A profile can print anything before and after.
  const marker = randomUUID();
  const script = `echo ${marker}; /usr/bin/env -0; echo ${marker}; alias; echo ${marker}`;
  // Not in the input too: a shell that never gets to its script could not start an agent either.
  const lookUps = commands.map((name) => `type ${name} >/dev/null 2>&1 && echo ${name}; `).join('');
  const shell = system.SHELL || userInfo().shell || '/bin/sh';
  const { output } = await runProgram(shell, ['-i', '-l', '-c', `${script}; ${lookUps}echo ${marker}`], {
    cwd: homedir(),
    env: { ...system, ...QUIET, PATH: SYSTEM_PATH },
    timeoutMs: TIMEOUT_MS,
    // A profile that ends in `exec fish` never gets to the script, and the new shell reads it from its input instead.
    input: `${script}\n`,
  });
  const [, listing = '', aliases = '', known = ''] = output.toString().split(`${marker}\n`);
  const entries = listing.split('\0').flatMap((entry) => {
    const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(entry) ?? [];
    return name && !(name in QUIET) ? [[name, value] as const] : [];
  });
  if (entries.length === 0) throw new Error('The shell printed no environment.');
  return {
    env: Object.fromEntries(entries),
    aliases: Object.fromEntries(Array.from(aliases.matchAll(ALIAS), ([, name, program]) => [name, program])),
    scripts: Object.fromEntries(
      commands.filter((name) => known.split('\n').includes(name)).map((name) => [name, scriptFor(shell, name)]),
    ),
  };
}

function scriptFor(shell: string, name: string) {
  const command = shell.endsWith('fish') ? `'${name} $argv' --` : `'${name} "$@"' ${name}`;
  return `#!/bin/sh\nexec ${shellQuote(shell)} -i -l -c ${command} "$@"\n`;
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
