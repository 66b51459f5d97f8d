import { expect, test } from 'vitest';
import { startWorld } from '../../../e2e/support/world';

test('a client that asks only for open sessions is not sent the history, and still hears of a close', async () => {
  const { api, open } = await startWorld();
  const [closed, current] = [await open(), await open()];
  await api.sessions.close({ sessionId: closed.id });
  const updates = await api.engine.watch({ onlyOpen: true });
  expect((await updates.next()).value.sessions.map(({ id }) => id)).toEqual([current.id]);

  await api.sessions.close({ sessionId: current.id });
  let state;
  for await (const { sessions } of updates) {
    state = sessions.find(({ id }) => id === current.id)?.state;
    if (state === 'closed') break;
  }
  expect(state).toBe('closed');
});
