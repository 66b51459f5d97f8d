import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { AGENT_CLIS } from './agent-clis';
import { PROFILES } from './agent-profiles';

/**
 * Fills `home` so that each pinned CLI starts at its prompt and talks to the scripted model at `modelUrl`.
 * `trusted` lists repositories; their worktrees are trusted with them. Returns the whole environment to run in.
 */
export function setUpAgentHome(home: string, modelUrl: string, trusted: string[]): Record<string, string> {
  if (Object.values(os.networkInterfaces()).some((addresses) => addresses?.some(({ internal }) => !internal))) {
    throw new Error('The real agents run only without a network. Start the tests through e2e/support/isolated.ts.');
  }
  const folders = trusted.map((folder) => realpathSync(folder));
  const setups = Object.entries(PROFILES).map(([id, profile]) => profile.home.setUp(`${modelUrl}/${id}`, folders));
  for (const [name, text] of setups.flatMap(({ files }) => Object.entries(files))) {
    const file = path.join(home, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, `${typeof text === 'string' ? text : JSON.stringify(text, null, 2)}\n`);
  }
  const PATH = [path.join(AGENT_CLIS, 'node_modules/.bin'), path.dirname(process.execPath), '/usr/bin', '/bin'];
  // A login shell resets PATH, and must not find an agent that the machine has installed.
  writeFileSync(path.join(home, '.profile'), `export PATH='${PATH.join(':')}'\n`);
  return {
    HOME: home,
    PATH: PATH.join(':'),
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    ...Object.fromEntries(setups.flatMap(({ env }) => Object.entries(env))),
  };
}
