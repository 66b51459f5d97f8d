import { expect } from 'vitest';
import { AGENT_IDS, PROFILES } from '../support/agent-profiles';
import { readFiles, writeFiles } from '../support/repository';
import { USAGE } from '../support/scripted-model/protocol';
import { EXACT, testIn } from './world';

const test = testIn();

async function liveTheStory(session, agent) {
  const original = readFiles(session.cwd);
  const prompts = [
    ...[1, 2, 3, 4, 5, 6, 7, 8].map((n) => `[[write step${n}.txt ${agent} ${n}]] [[say Step ${n} is done.]]`),
    '[[sh sed -i s/true/broken/ tsconfig.json]] [[say Tuned the compiler.]]',
    '[[sh sed -i s/0/10/ src/cart.ts]] [[say Fixed the total.]]',
    '[[sh rm step1.txt]] [[write notes.md Notes]] [[say Tidied up.]]',
  ];
  for (const [index, prompt] of prompts.entries()) {
    if (index === 6) writeFiles(session.cwd, { 'README.md': '# Shop\n\nEdited by hand.\n' });
    await session.send(prompt);
  }

  const files = [
    ...[1, 2, 3, 4, 5, 6, 7, 8].map((n) => [`step${n}.txt`]),
    ['tsconfig.json'],
    ['src/cart.ts'],
    ['notes.md', 'step1.txt'],
  ];
  const turns = await session.list();
  expect(turns).toMatchObject(prompts.map((prompt, i) => ({ prompt, files: files[i], outcome: 'done', ...EXACT })));
  expect(turns[8]).toMatchObject({
    reply: 'Tuned the compiler.',
    model: expect.stringMatching(PROFILES[agent].model.name),
    tokens: { input: 2 * USAGE.input, cached: 2 * USAGE.cached, output: 2 * USAGE.output },
    added: 1,
    removed: 1,
  });
  expect((await session.run('diff', '9')).stdout).toContain('-    "strict": true\n+    "strict": broken\n');

  const finished = readFiles(session.cwd);
  expect(finished).toMatchObject({ 'README.md': '# Shop\n\nEdited by hand.\n', 'step8.txt': `${agent} 8\n` });
  const undone = async () => (await session.list()).flatMap((turn) => (turn.undone ? turn.n : []));
  // The last turn has deleted all that the first wrote.
  expect(await undone()).toEqual([1]);
  await session.json('undo', '9');
  expect(readFiles(session.cwd)).toEqual({ ...finished, 'tsconfig.json': original['tsconfig.json'] });
  expect(await undone()).toEqual([1, 9]);
  await session.json('oops');
  expect(readFiles(session.cwd)).toEqual(finished);

  expect(await session.send('[[write last.txt Last]]')).toMatchObject({ n: 12, files: ['last.txt'] });
}

test.for(AGENT_IDS)(
  '%s: turn 9 of eleven is undone alone, and oops brings it back',
  { tags: 'main' },
  async (agent, { world }) => {
    await liveTheStory(await world.start(agent), agent);
  },
);

test('all agents do so at once in worktrees of one repository', async ({ world }) => {
  await Promise.all(AGENT_IDS.map(async (agent) => liveTheStory(await world.start(agent), agent)));
});
