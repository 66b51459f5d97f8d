// `npm run bench` runs every part, and `npm run bench desk` only that one.
import { spawnSync } from 'node:child_process';
import path from 'node:path';

const PARTS: Record<string, string> = {
  snapshots: 'bench/snapshots.ts',
  desk: 'bench/desk/desk.ts',
  sessions: 'bench/sessions/sessions.ts',
  files: 'bench/files.ts',
  memory: 'bench/memory/speed.ts',
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const unknown = names.find((name) => !Object.hasOwn(PARTS, name));
if (unknown !== undefined) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${Object.keys(PARTS).join(', ')}.`);
  process.exit(2);
}
for (const name of names) {
  // A part may start an engine, which looks for agents, so it is cut off from the network and the user's keys.
  const command = `tsx e2e/support/isolated.ts tsx ${PARTS[name]}`;
  const { status } = spawnSync(command, { shell: true, stdio: 'inherit', cwd: path.dirname(import.meta.dirname) });
  if (status !== 0) process.exitCode = 1;
}
