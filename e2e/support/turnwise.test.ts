import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Turnwise } from './turnwise';

test.skipIf(process.platform === 'win32')('a world whose engine hangs says so, and leaves nothing behind', async () => {
  const turnwise = new Turnwise();
  const engine = (await turnwise.serve()).process;
  const exit = once(engine, 'exit');
  engine.kill('SIGSTOP');
  await expect(turnwise.dispose(100)).rejects.toThrow(/Stopping the engine took over[^]*turnwise serve[^]*ready/);
  expect([await exit, existsSync(turnwise.root)]).toEqual([[null, 'SIGKILL'], false]);
});
