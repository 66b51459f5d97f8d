import { execFile } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import type { Turnwise } from '../support/turnwise';

/** Records two turns with an installed `command`, undoes and restores the first, and loads the page. */
export async function doMainJob(world: Turnwise, command: string): Promise<void> {
  const run = async (cwd: string, ...args: string[]) =>
    (await promisify(execFile)(command, args, { cwd, env: world.env })).stdout.trim();
  const folder = await run(world.repository(), 'new', '--agent', 'shell');
  for (const name of ['first', 'second']) {
    await run(folder, 'turn', 'start', '--prompt', name);
    writeFileSync(path.join(folder, name), name);
    await run(folder, 'turn', 'end');
  }
  expect(JSON.parse(await run(folder, '--json', 'list'))).toMatchObject([
    { n: 1, prompt: 'first', files: ['first'] },
    { n: 2, prompt: 'second', files: ['second'] },
  ]);
  const present = () => ['first', 'second'].filter((name) => existsSync(path.join(folder, name)));
  await run(folder, 'undo', '1');
  expect(present()).toEqual(['second']);
  await run(folder, 'oops');
  expect(present()).toEqual(['first', 'second']);

  const origin = `http://127.0.0.1:${JSON.parse(readFileSync(world.data.endpoint, 'utf8')).port}`;
  const page = await (await fetch(origin)).text();
  const script = await fetch(new URL(/type="module"[^>]* src="([^"]+)"/.exec(page)![1]!, origin));
  expect([script.status, script.headers.get('content-type')]).toEqual([200, expect.stringContaining('javascript')]);
  await run(folder, 'stop');
}
