import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { newWorld, startWorld } from '../../e2e/support/world';
import { version } from '../../package.json';
import { describeFault, log, MAX_LOG_BYTES } from './log';

test('a fault keeps its class, codes and stack, and none of its text', () => {
  const pasted = `SECRET\n    at SECRET (${import.meta.dirname}/SECRET.ts:1:1)`;
  const cause = Object.assign(new Error(`git fetch failed: https://SECRET@host`), {
    code: 'ENOENT',
    syscall: 'spawn /SECRET',
    spawnargs: ['SECRET'],
  });
  const described = describeFault(Object.assign(new TypeError(pasted, { cause }), { code: 'SECRET', name: 'SECRET' }));
  expect(described).toMatch(/^TypeError\n {4}at .*log\.test\.ts:\d+.*caused by Error ENOENT spawn git fetch\n/s);
  expect(described).not.toMatch(/SECRET/);
  expect(described).not.toContain(import.meta.dirname);
  for (const value of ['SECRET', { prompt: 'SECRET' }]) expect(describeFault(value)).not.toContain('SECRET');
});

test('the log stays within its size, and keeps the latest entries', () => {
  const { data } = newWorld();
  vi.stubEnv('TURNWISE_HOME', data.root);
  onTestFinished(() => void vi.unstubAllEnvs());
  writeFileSync(data.log, 'x'.repeat(3 * MAX_LOG_BYTES));
  log`first`;
  expect(readFileSync(data.log, 'utf8')).toMatch(/^\S+ \[\d+\] first\n$/);
  for (const n of [1, 2, 3]) {
    writeFileSync(data.log, 'x'.repeat(MAX_LOG_BYTES - 10));
    log`entry ${n}`;
  }
  expect(readdirSync(data.root)).toEqual(['engine.log', 'engine.log.1']);
  expect(statSync(`${data.log}.1`).size).toBeLessThanOrEqual(MAX_LOG_BYTES);
  expect(readFileSync(data.log, 'utf8')).toMatch(/^\S+ \[\d+\] entry 3\n$/);
});

test('engines log their starts, faults, crashes and stops, without prompts, names or tokens @slow', async () => {
  const { turnwise, api, engine, open } = await startWorld();
  const { data } = turnwise;
  const { token } = (await turnwise.connect()).endpoint;
  const session = await open({ name: 'SECRET name' });
  await api.turns.start({ sessionId: session.id, prompt: 'SECRET prompt' });
  // A real fault, whose message holds a path.
  mkdirSync(data.session(session.id), { recursive: true });
  rmSync(data.session(session.id), { recursive: true });
  writeFileSync(data.session(session.id), '');
  await expect(api.terminal.keys({ sessionId: session.id, text: 'echo SECRET\r' })).resolves.toBeUndefined();
  await expect.poll(() => readFileSync(data.log, 'utf8')).toMatch(/fault: Error E[A-Z]+ mkdir/);
  engine.process.kill('SIGKILL');
  await once(engine.process, 'exit');

  // The next one is started by a command, and meets a rejection and then an exception that nothing catches, and goes on.
  const saboteur = path.join(turnwise.root, 'saboteur.mjs');
  writeFileSync(
    saboteur,
    `import { existsSync } from 'node:fs';
    if (process.argv.includes('serve')) setInterval(() => {
      if (!existsSync(${JSON.stringify(`${saboteur}.go`)})) return;
      Promise.reject(new RangeError('sk-SECRET'));
      setTimeout(() => new URL('SECRET?token=${token}'));
    }, 50);`,
  );
  turnwise.env.NODE_OPTIONS = `--import=${pathToFileURL(saboteur).href}`;
  await turnwise.json(['--session', session.id, 'resume']);
  const survivor = await turnwise.connect();
  writeFileSync(`${saboteur}.go`, '');
  await expect.poll(() => readFileSync(data.log, 'utf8')).toContain('ERR_INVALID_URL');
  rmSync(`${saboteur}.go`);
  expect(await survivor.api.sessions.list()).toMatchObject([{ state: 'idle' }]);
  delete turnwise.env.NODE_OPTIONS;
  expect((await turnwise.run(['doctor'])).stdout).toContain(`Log: ${data.log}`);
  await turnwise.run(['stop']);

  await expect.poll(() => readFileSync(data.log, 'utf8')).toMatch(/stopped\n$/);
  const text = readFileSync(data.log, 'utf8');
  expect(text).toContain(`starting Turnwise ${version} on Node`);
  expect(text).toMatch(/crash, with 1 turns.*fault: RangeError.*fault: TypeError ERR_INVALID_URL\n {4}at new URL/s);
  for (const secret of ['SECRET', token, turnwise.root]) expect(text).not.toContain(secret);
});
