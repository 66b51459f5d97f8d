import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { drive } from '../../../e2e/support/drive';
import { startWorld } from '../../../e2e/support/world';

test('unread waits for the checks, follows the user’s looks, and survives a restart @slow', async () => {
  const checks = [{ name: 'test', run: 'sh check.sh' }];
  const check = 'until [ -e "$HOME/go" ]; do sleep 0.05; done; [ ! -e bad ]';
  const files = { '.turnwise.json': JSON.stringify({ checks }), 'check.sh': check };
  const { turnwise, api, project, open } = await startWorld(files);
  const { fingerprint } = await api.checks.config({ projectId: project.id });
  await api.checks.trust({ projectId: project.id, fingerprint });
  const [cart, other] = [await open(), await open()];
  const needOf = (session) => expect.poll(async () => (await session.now()).need?.text);

  await cart.turn({ bad: '' });
  await other.keys('exit 3\r');
  await needOf(other).toBe('exited with 3');
  expect(await cart.now()).toMatchObject({ state: 'idle', need: null });
  writeFileSync(path.join(turnwise.home, 'go'), '');
  await needOf(cart).toBe('turn 1 fails checks');

  const window = await turnwise.connect();
  window.api.sessions.look({ sessionIds: [cart.id] }).catch(() => {});
  await needOf(cart).toBeUndefined();
  await cart.turn({ 'a.txt': 'a\n' });
  await api.sessions.wait(cart);
  // The look ends with its connection.
  window.close();
  await window.closed;
  expect((await cart.now()).need).toBeNull();
  await cart.turn({ 'a.txt': 'b\n' });
  await needOf(cart).toBe('turn 3 fails checks');

  const before = (await api.sessions.list()).map(({ need }) => need);
  await turnwise.run(['stop']);
  await turnwise.serve();
  const { api: next } = await turnwise.connect();
  await next.sessions.resumeSuspended({});
  await expect.poll(async () => (await drive(next, cart.id, cart.cwd).now()).state).toBe('idle');
  expect((await next.sessions.list()).map(({ need }) => need)).toEqual(before);
});
