import { mkdirSync } from 'node:fs';
import { describe, expect } from 'vitest';
import { AGENT_IDS } from '../support/agent-homes';
import { readFiles, writeFiles } from '../support/repository';
import { ENTER, ESC, HABITS, sees, submit, until } from './habits';
import { EXACT, testIn } from './world';

const test = testIn();

describe.each(AGENT_IDS)('%s', (agent) => {
  const habits = HABITS[agent];

  test('a ! command and a slash command that drives the model are turns; other commands are not', async ({ world }) => {
    const session = await world.start(agent);
    await session.keys(ENTER);
    // Without an argument, OpenCode takes Enter for a choice among completions.
    await submit(session, agent === 'opencode' ? '/init all' : '/init');
    await session.recorded(1);
    await submit(session, '/compact');
    await sees(session, /compacted|Compaction (·|completed)/i);
    writeFiles(session.cwd, { 'README.md': 'Edited by hand.\n' });
    await session.wait();
    await session.keys(ENTER);
    await habits.runCommand(session, 'echo one > one.txt');

    expect(await session.recorded(2)).toMatchObject([
      // Codex and OpenCode tell only the text that the command stands for.
      { prompt: expect.stringMatching(/^\/init$|AGENTS\.md/), reply: 'Done.', files: [] },
      { prompt: '!echo one > one.txt', files: ['one.txt'], outcome: 'done', ...EXACT },
    ]);
  });

  test('turns go on in a fresh conversation, which is the one that resumes', async ({ world }) => {
    const session = await world.start(agent, '--prompt', '[[write old.txt a]] [[say The old story.]]');
    await habits.startAfresh(session);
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
    // Claude Code takes it as a new line, and the others as the pick of a completion.
    await session.keys(agent === 'claude' ? '\x1b[200~look here\\\x1b[201~' : '\x1b[200~look at \x1b[201~');
    await sees(session, /look/);
    if (agent !== 'claude') {
      for (const key of '@READ') await session.keys(key).then(() => sees(session, new RegExp(`at .*${key}`)));
      await sees(session, /README\.md/);
    }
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
    const [command, picker] = habits.picker;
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
