import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { newWorld, startWorld } from '../../../e2e/support/world';

test('a goal is refused, queued, replaced, paused, stored and cleared @slow', async () => {
  const turnwise = newWorld();
  // An agent without signals: every prompt to it waits for the user, so no turn ever starts.
  const mute = { command: 'cat' };
  const configure = (settings) => writeFileSync(turnwise.data.settings, JSON.stringify(settings));
  configure({ agents: { mute } });
  const { api, open } = await startWorld(undefined, turnwise);
  const [shell, session] = [await open(), await open({ agent: 'mute' })];
  const { sessionId } = session;
  const set = (condition, maxTurns?) => api.goal.set({ sessionId, condition, maxTurns });
  const goal = (...args) => turnwise.run(['--session', sessionId, 'goal', ...args]);

  await expect(api.goal.set({ sessionId: shell.id, condition: 'x' })).rejects.toThrow(/shell session/);
  await expect(set('x')).rejects.toThrow(/needs an evaluator/);
  await api.settings.update({ evaluator: { agent: 'codex' } });
  await expect(set('x')).rejects.toThrow(/evaluator cannot run. Codex.* is not installed/);
  await api.settings.update({ evaluator: { agent: 'mute' } });
  await expect(set('x')).rejects.toThrow(/no read-only mode/);
  configure({ evaluator: 'codex' });
  await expect(set('x')).rejects.toThrow(/Cannot read.*evaluator/);
  configure({ agents: { mute, codex: { command: 'false' } } });
  await api.engine.findAgents();
  await expect(api.goal.continue({ sessionId })).rejects.toThrow(/no goal/);
  expect(await session.now()).toMatchObject({ goal: null, queue: [] });

  expect(await set('🎯'.repeat(4000))).toMatchObject({ status: 'working', maxTurns: 20 });
  await expect(set('x'.repeat(4001))).rejects.toThrow(/at most 4,000 characters/);
  await expect(set(' \n')).rejects.toThrow(/empty/);
  for (const limit of [0, 1.5, 1001]) await expect(set('x', limit)).rejects.toThrow(/from 1 to 1,000/);
  await expect(api.goal.continue({ sessionId })).rejects.toThrow(/not paused/);
  const wrong = [
    ['x', '--max-turns', '0'],
    ['x', '--max-turns', '1001'],
    ['--max-turns', '3'],
    ['two', 'words'],
  ];
  for (const args of wrong) expect((await goal(...args)).code).toBe(2);

  expect((await goal('/clear \x1b[2J', '--max-turns', '3')).stdout).toMatch(
    /^Goal +\/clear \ufffd\[2J\n.*0 used, of at most 3/s,
  );
  const { queue } = await session.now();
  expect(queue).toMatchObject([{ text: expect.stringMatching(/^Goal: \/clear ␛/) }]);
  await api.queue.discard({ sessionId, id: queue[0].id });
  expect((await goal()).stdout).toContain('paused. Its prompt was discarded.');
  expect(JSON.parse((await goal('continue', '--json')).stdout)).toMatchObject({
    status: 'working',
    pausedBecause: null,
  });

  await turnwise.run(['stop']);
  await turnwise.serve();
  const { api: next } = await turnwise.connect();
  const now = async () => (await next.sessions.list()).find(({ id }) => id === sessionId);
  expect((await now()).goal).toMatchObject({ status: 'paused', pausedBecause: expect.stringMatching(/resumed/) });
  await expect(next.goal.continue({ sessionId })).rejects.toThrow(/turnwise resume/);
  const { ranMs } = (await now()).goal;
  expect(await next.sessions.resume({ sessionId })).toMatchObject({
    goal: { status: 'working', maxTurns: 3, ranMs, startedOver: false },
    queue: [{ text: expect.stringContaining('Go on with the goal') }],
  });

  for (const word of ['clear', 'stop', 'off', 'reset', 'none', 'Cancel']) {
    await next.goal.set({ sessionId, condition: 'x' });
    expect(await goal(word, '--json')).toMatchObject({ code: 0, stdout: 'null\n' });
    expect(await now()).toMatchObject({ goal: null, queue: [] });
  }
}, 120_000);
