import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect } from 'vitest';
import { GUARDED_COMMAND } from '../support/agent-profile';
import { AGENT_IDS, agentsWith, ASKING, PROFILES } from '../support/agent-profiles';
import { answer, ENTER, ESC, sees, until } from '../support/keyboard';
import { EXACT, testIn } from './world';

const test = testIn(ASKING);

/** Longer than the queue takes to deliver a prompt, were it to. */
const WATCH_MS = 1500;

describe.each(AGENT_IDS)('%s', (agent) => {
  const { screens } = PROFILES[agent];

  test('a dialog blocks the turn until the user answers it, which a sent prompt never does', async ({ world }) => {
    const session = await world.start(agent);
    const cases = [
      { script: `[[sh ${GUARDED_COMMAND} allowed.txt]]`, on: 'permission', key: ENTER },
      { script: '[[ask Which colour?]] [[say Red it is.]]', on: 'question', key: ENTER },
      { script: `[[sh ${GUARDED_COMMAND} refused.txt]]`, on: 'permission', key: ESC },
    ];
    for (const [index, { script, on, key }] of cases.entries()) {
      await session.queue(script);
      expect(await session.wait()).toMatchObject({ state: 'blocked', blockedOn: on });
      await sees(session, screens[on]);
      expect(await session.run('wait')).toMatchObject({
        stdout: 'blocked\n',
        stderr: expect.stringMatching(/to answer/),
      });
      await session.queue(`[[say After ${index}.]]`);
      await sleep(WATCH_MS);
      expect(await session.status()).toMatchObject({ state: 'blocked', queue: [{ text: `[[say After ${index}.]]` }] });
      await answer(session, screens[on], key);
      await session.recorded(2 * index + 2);
    }

    expect(await session.list()).toMatchObject([
      { files: ['allowed.txt'], outcome: 'done', ...EXACT },
      { reply: 'After 0.', ...EXACT },
      { reply: 'Red it is.', outcome: 'done', ...EXACT },
      { reply: 'After 1.', ...EXACT },
      { files: [], outcome: 'interrupted', ...EXACT },
      { reply: 'After 2.', files: [], ...EXACT },
    ]);
  });

  test("a subagent's request for permission blocks too", async ({ world }) => {
    const session = await world.start(agent);
    await session.queue(`[[subagent <<sh ${GUARDED_COMMAND} sub.txt>>]]`);
    expect(await session.wait()).toMatchObject({ state: 'blocked', blockedOn: 'permission' });
    await answer(session, screens.permission, ENTER);

    expect(await session.recorded(1)).toMatchObject([{ files: ['sub.txt'], outcome: 'done', ...EXACT }]);
  });
});

test.for(agentsWith(({ keys }) => keys.trust))(
  '%s: a first prompt waits behind the question of trust',
  async (agent, { world }) => {
    const stranger = world.turnwise.repository(undefined, `stranger-${agent}`);
    const session = await world.start(agent, '--repo', stranger, '--prompt', '[[say Trusted.]]');
    expect(await session.status()).toMatchObject({ state: 'blocked', turnCount: 0, queue: [{ sent: true }] });
    await answer(session, /trust/i, PROFILES[agent].keys.trust);

    expect(await session.recorded(1)).toMatchObject([{ prompt: '[[say Trusted.]]', reply: 'Trusted.', ...EXACT }]);
  },
);

test('a first prompt outlasts an agent that ends before it has started a turn', async ({ world }) => {
  const stranger = world.turnwise.repository(undefined, 'stranger-killed');
  const session = await world.start('codex', '--repo', stranger, '--prompt', '[[say Heard.]]');
  session.kill();
  await until('the exit', async () => (await session.status())?.state === 'exited');
  expect((await session.status()).queue).toMatchObject([{ text: '[[say Heard.]]' }]);

  await session.json('resume');
  await answer(session, /trust/i, ENTER);
  expect(await session.recorded(1)).toMatchObject([{ prompt: '[[say Heard.]]', reply: 'Heard.' }]);
});
