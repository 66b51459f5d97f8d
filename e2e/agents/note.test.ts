import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { AGENT_IDS, PROFILES } from '../support/agent-profiles';
import { ENTER, ESC, LEFT, sees, submit, until, UP } from '../support/keyboard';
import { EXACT, testIn } from './world';

const hooks = { UserPromptSubmit: [{ hooks: [{ type: 'command', command: '! grep -q forbidden || exit 2' }] }] };
const test = testIn({}, { '.claude/settings.json': JSON.stringify({ hooks }) });

const [FOCUS_IN, FOCUS_OUT] = ['\x1b[I', '\x1b[O'];

test.for(AGENT_IDS)(
  '%s gets the present note with each prompt, whether its terminal was never shown, has lost the focus or has it',
  async (agent, { world }) => {
    const session = await world.start(agent);
    const first = `Add a file for ${agent}`;
    const note = (verb) =>
      `[Turnwise: the user ${verb} your changes for "${first}". Read these again before you edit them: one.txt.]`;
    const heard = (words) => world.model.heard.findLast((text) => text.includes(words)).replace(/ +/g, ' ');
    const pending = async () => (await session.status()).note;
    const { api } = await world.turnwise.connect();
    const restore = (request) => api.snapshots.restore({ sessionId: session.id, request });
    const ended = async (n) => {
      await until(`turn ${n} to end`, async () => (await session.turns())[n - 1]?.endedAt);
      await api.sessions.wait({ sessionId: session.id });
    };
    const recall = async () => {
      const count = async () => (await session.screen()).split('2 more things').length;
      const before = await count();
      await session.keys(UP);
      await until('the last prompt in the input', async () => (await count()) > before);
    };
    world.model.on(first, '[[sh echo 1 > one.txt]]');
    await session.send(first);
    // The note quotes the prompt.
    world.model.on(first, []);

    await restore({ kind: 'undo', turn: 1 });
    await session.keys(FOCUS_OUT);
    await session.send('!not a command');
    expect([heard('not a command'), await pending()]).toEqual([
      expect.stringContaining(`!not a command ${note('undid')}`),
      null,
    ]);

    await restore({ kind: 'redo', turn: 1 });
    await session.keys(FOCUS_IN);
    const [command, picker] = PROFILES[agent].screens.picker;
    await submit(session, command);
    await sees(session, picker);
    await session.keys(ESC);
    await until('the picker to close', async () => !picker.test(await session.screen()));
    await session.keys('never mind');
    await sees(session, /never mind/);
    await session.keys('\x03');
    await until('an empty input', async () => !/never mind/.test(await session.screen()));
    await submit(session, '2 more things', LEFT.repeat(3) + ENTER);
    await ended(3);
    expect(heard('2 more things')).toContain(`2 more things ${note('put back')}`);

    await restore({ kind: 'undo', turn: 1 });
    await recall();
    await session.keys(ENTER);
    await ended(4);
    expect(heard('2 more things')).toContain(`2 more things ${note('undid')}`);
    expect(heard('2 more things')).not.toContain('put back');

    await recall();
    await session.keys('\x05');
    await submit(session, ' and again');
    await ended(5);
    expect(heard('and again')).not.toContain('Turnwise:');

    await session.send('With the focus');
    expect((await session.turns()).slice(1)).toMatchObject(
      ['!not a command', '2 more things', '2 more things', /^2 more things +and again$/, 'With the focus'].map(
        (prompt) => ({ prompt: expect.stringMatching(prompt.source ?? `^${prompt}$`), files: [], ...EXACT }),
      ),
    );
  },
);

test('claude: a prompt that a hook blocks is not delivered, and neither is its note', async ({ world }) => {
  const session = await world.start('claude');
  await session.send('[[write a.txt a]]');
  await session.json('undo', '1');
  expect(await session.run('send', '--wait', 'Do what is forbidden')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('The prompt stays queued'),
  });
  expect(await session.status()).toMatchObject({
    queue: [{ text: 'Do what is forbidden', paused: 'unanswered' }],
    note: expect.stringContaining('a.txt'),
  });
});

test("claude: a launch's first prompt that a hook blocks stays in view", async ({ world }) => {
  const session = await world.start('claude');
  expect(await session.run('send', '--wait', 'Do what is forbidden')).toMatchObject({ code: 1 });
  expect(await session.status()).toMatchObject({ queue: [{ text: 'Do what is forbidden', paused: 'unanswered' }] });
});

test('claude: an old note that goes along with a prompt typed during a turn is withdrawn with the next', async ({
  world,
}) => {
  const session = await world.start('claude');
  world.model.on('Add a file', '[[write a.txt a]]');
  await session.send('Add a file');
  world.model.on('Add a file', []);
  await session.json('undo', '1');
  await submit(session, 'Look again');
  await until('the note to be told', async () => (await session.turns())[1]?.endedAt && !(await session.status()).note);

  await submit(session, '[[sh until [ -e ../go ]; do sleep 0.1; done]]');
  await until('the turn to run', async () => (await session.turns())[2]);
  const count = async () => (await session.screen()).split('Look again').length;
  const before = await count();
  await until('the old prompt in the input', async () => (await count()) > before || session.keys(UP));
  await session.keys(ENTER);
  writeFileSync(path.join(session.cwd, '../go'), '');
  await until('a correction to be due', async () => (await session.status()).note);
  await session.send('Go on');
  expect(world.model.heard.findLast((text) => text.includes('Go on'))).toMatch(
    /Go on +\[Turnwise: an earlier prompt repeated an old note/,
  );
  expect((await session.status()).note).toBeNull();
});
