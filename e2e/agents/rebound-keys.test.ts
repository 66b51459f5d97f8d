import { expect } from 'vitest';
import { agentsWith, PROFILES } from '../support/agent-profiles';
import { ENTER, ESC, sees, until, UP } from '../support/keyboard';
import { writeFiles } from '../support/repository';
import { EXACT, testIn } from './world';

const AGENTS = agentsWith(({ settings }) => settings.rebound);

const filesOf = (place) =>
  Object.fromEntries(
    AGENTS.flatMap((agent) => Object.entries(PROFILES[agent].settings.rebound[place] ?? {})).map(([name, text]) => [
      name,
      typeof text === 'string' ? text : JSON.stringify(text),
    ]),
  );

const test = testIn({}, filesOf('project'));

test.for(AGENTS)("%s takes sent and typed prompts by the user's own submit key", async (agent, { world }) => {
  const { key, vim } = PROFILES[agent].settings.rebound;
  writeFiles(world.turnwise.home, filesOf('home'));
  const session = await world.start(agent);
  const first = `Sent to ${agent}`;
  world.model.on(first, '[[write sent.txt a]]');
  expect(await session.send(first)).toMatchObject({ files: ['sent.txt'], ...EXACT });
  // The note quotes the prompt.
  world.model.on(first, []);
  world.model.on(`for ${agent} too`, '[[write typed.txt b]]');
  await session.json('undo', '1');

  const leaveInsertMode = async () => {
    await sees(session, /INSERT/);
    await session.keys(ESC);
    await until('normal mode', async () => !/INSERT/.test(await session.screen()));
  };
  if (vim) await leaveInsertMode().then(() => session.keys('i').then(() => sees(session, /INSERT/)));
  await session.keys('hello');
  await sees(session, /hello/);
  await session.keys(ENTER);
  await session.keys(`\x1b[200~for ${agent} too\x1b[201~`);
  await sees(session, / too/);
  await session.keys(key);
  expect((await session.recorded(2))[1]).toMatchObject({
    prompt: `hello\nfor ${agent} too`,
    files: ['typed.txt'],
    ...EXACT,
  });
  expect(world.model.heard.join('\n')).toMatch(/ too +\[Turnwise: the user undid .* sent\.txt\.]/);
  if (!vim) return;

  await session.json('oops');
  await session.send('Once more');
  await session.json('oops');
  await session.keys(UP);
  await sees(session, /History/);
  await leaveInsertMode();
  await session.keys(key);
  expect((await session.recorded(4))[3]).toMatchObject({ prompt: 'Once more', ...EXACT });
  expect(world.model.heard.findLast((text) => text.includes('Once more')).match(/Turnwise: the user \w+/g)).toEqual([
    'Turnwise: the user undid',
  ]);
});
