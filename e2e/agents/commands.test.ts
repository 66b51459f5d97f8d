import { mkdirSync, rmSync } from 'node:fs';
import { describe, expect } from 'vitest';
import { AGENT_IDS, PROFILES } from '../support/agent-profiles';
import { ENTER, ESC, sees, submit, until } from '../support/keyboard';
import { readFiles, writeFiles } from '../support/repository';
import { EXACT, testIn } from './world';

const test = testIn();

describe.each(AGENT_IDS)('%s', (agent) => {
  const { keys, screens } = PROFILES[agent];

  test('a ! command and a slash command that drives the model are turns; other commands are not', async ({ world }) => {
    const session = await world.start(agent);
    await session.keys(ENTER);
    await submit(session, keys.init);
    await session.recorded(1);
    await submit(session, '/compact');
    await sees(session, /compacted|Compaction (·|completed)/i);
    writeFiles(session.cwd, { 'README.md': 'Edited by hand.\n' });
    await session.wait();
    await session.keys(ENTER);
    await keys.runCommand(session, 'echo one > one.txt');

    expect(await session.recorded(2)).toMatchObject([
      // Some agents tell only the text that the command stands for.
      { prompt: expect.stringMatching(/^\/init$|AGENTS\.md/), reply: 'Done.', files: [] },
      { prompt: '!echo one > one.txt', files: ['one.txt'], outcome: 'done', ...EXACT },
    ]);
  });

  test('a turn names the main checkout if it worked there, and not if only you did', async ({ world }) => {
    const session = await world.start(agent);
    const file = `${world.repository}/${agent}.txt`;
    await session.queue(`[[sh true]] [[stall ${session.id}]]`);
    await world.model.reached(session.id);
    writeFiles(world.repository, { [`${agent}.txt`]: 'By hand.\n' });
    world.model.release(session.id);
    await session.recorded(1);
    await session.send(`[[sh echo a > a.txt; echo b >> ${file}]]`);
    rmSync(file);

    expect(await session.list()).toMatchObject([
      { files: [], notCovered: [] },
      { files: ['a.txt'], notCovered: [{ path: world.repository, reason: 'other-checkout' }] },
    ]);
  });

  test('turns go on in a fresh conversation, which is the one that resumes', async ({ world }) => {
    const session = await world.start(agent, '--prompt', '[[write old.txt a]] [[say The old story.]]');
    await keys.startAfresh(session);
    await until('a fresh screen', async () => !(await session.screen()).includes('old story'));
    await session.send('[[write new.txt b]] [[say The new story.]]');
    await session.json('close');
    await session.json('resume');
    await sees(session, /The new story/);
    await session.send('[[write more.txt c]]');

    expect(await session.screen()).not.toContain('old story');
    expect(await session.list()).toMatchObject(
      ['old.txt', 'new.txt', 'more.txt'].map((file) => ({ files: [file], outcome: 'done', ...EXACT })),
    );
  });

  test('an Enter that submits nothing starts no turn, and a hand edit after it is in none', async ({ world }) => {
    const session = await world.start(agent);
    await keys.typeUnfinished(session);
    await session.keys(ENTER);
    writeFiles(session.cwd, { 'mine.txt': 'by hand\n' });
    expect(await session.wait()).toMatchObject({ state: 'idle', turnCount: 0 });

    writeFiles(session.cwd, { 'mine-too.txt': 'by hand\n' });
    await submit(session, '[[write its.txt its]]');
    expect(await session.recorded(1)).toMatchObject([{ files: ['its.txt'], ...EXACT }]);
  });

  test('a sent prompt waits for a picker to close and for a draft to go', async ({ world }) => {
    const session = await world.start(agent);
    const held = () => until('the prompt to be held', async () => (await session.status()).queue[0]?.heldBecause);
    const [command, picker] = screens.picker;
    await submit(session, command);
    await sees(session, picker);
    await session.queue('[[write a.txt a]]');
    await held();
    expect(await session.screen()).toMatch(picker);
    await session.keys(ESC);
    await session.recorded(1);

    // Ctrl+A moves the cursor to where it would be in an empty input.
    await session.keys('my draft');
    await sees(session, /my draft/);
    await session.keys('\x01');
    await session.queue('[[write b.txt b]]');
    await held();
    await session.keys('\x0b');

    expect(await session.recorded(2)).toMatchObject([
      { prompt: '[[write a.txt a]]', files: ['a.txt'], ...EXACT },
      { prompt: '[[write b.txt b]]', files: ['b.txt'], ...EXACT },
    ]);
  });
});

test('opencode: a further folder is open to it without a dialog', async ({ world }) => {
  const library = `${world.turnwise.root}/library`;
  mkdirSync(library);
  const session = await world.start('opencode', '--add-dir', library, '--prompt', `[[write ${library}/a.txt a]]`);

  expect(await session.status()).toMatchObject({ state: 'idle', turnCount: 1 });
  expect(readFiles(library)).toEqual({ 'a.txt': 'a\n' });
});
