// `npm run bench` runs every part, and `npm run bench desk` only that one.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';

const PARTS: Record<string, string> = {
  snapshots: 'bench/snapshots.ts',
  start: 'bench/start.ts',
  undo: 'bench/undo/undo.ts',
  desk: 'bench/desk/desk.ts',
  sessions: 'bench/sessions/sessions.ts',
  files: 'bench/files.ts',
  search: 'bench/search.ts',
  memory: 'bench/memory/speed.ts',
};

const given = process.argv.slice(2);
// All that follows `undo` is its own: repositories and options.
const cut = given.includes('undo') ? given.indexOf('undo') + 1 : given.length;
const names = given.length > 0 ? given.slice(0, cut) : Object.keys(PARTS);
const unknown = names.find((name) => !Object.hasOwn(PARTS, name));
if (unknown !== undefined) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${Object.keys(PARTS).join(', ')}.`);
  process.exit(2);
}
for (const name of names) {
  // A part may start an engine, which looks for agents, so it is cut off from the network and the user's keys.
  const isPath = (arg: string) => existsSync(path.resolve(process.env.INIT_CWD ?? '', arg));
  const own =
    name === 'undo'
      ? given.slice(cut).map((arg) => (isPath(arg) ? path.resolve(process.env.INIT_CWD ?? '', arg) : arg))
      : [];
  const args = ['e2e/support/isolated.ts', 'tsx', PARTS[name]!, ...own];
  const { status } = spawnSync('tsx', args, { stdio: 'inherit', cwd: path.dirname(import.meta.dirname) });
  if (status !== 0) process.exitCode = 1;
}
