import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../../../e2e/support/repository';
import { newWorld, startWorld } from '../../../e2e/support/world';
import { codex } from '../../agents/codex/codex';
import { AgentRun } from './agent-run';

/** A user-defined agent that writes the file that each prompt names, with no delay at all. */
async function setUp(files) {
  const world = await startWorld(files);
  const script = 'while printf "> "; read -r name; do [ -z "$name" ] || echo "$name" > "$name"; done';
  const agents = { echo: { command: 'sh', args: ['-c', script] } };
  writeFileSync(world.turnwise.data.settings, JSON.stringify({ agents }));
  return { ...world, session: await world.open({ agent: 'echo' }) };
}

test("a user-defined agent's turns are estimated, and hold its first write but no hand edit @slow", async () => {
  const { api, session } = await setUp();
  for (const keys of ['one\r', '\r', 'two\n']) {
    writeFiles(session.cwd, { mine: keys });
    await session.keys(keys);
    await api.sessions.wait(session);
  }
  expect(await session.turns()).toMatchObject([
    { prompt: 'one', files: ['one'], outcome: 'done', estimated: true },
    { prompt: 'two', files: ['two'], outcome: 'done', estimated: true },
  ]);
});

test('a prompt for an agent with no signals waits for the user, and then arrives without control bytes @slow', async () => {
  const { api, session } = await setUp();
  const { id } = await api.queue.add({ ...session, text: 'a\x03b' });
  await expect.poll(async () => (await session.now()).queue[0].heldBecause).toMatch(/does not say when it is ready/);
  expect(await session.screen()).toBe('>');
  await api.queue.release({ ...session, id });
  expect(await api.queue.turn({ ...session, id })).toMatchObject({ n: 1, files: ['a␃b'] });
});

test("the request to run the checks is not among a turn's own words @slow", async () => {
  const checks = [{ name: 'test', run: 'true' }];
  const { api, turnwise, repository, session } = await setUp({ '.turnwise.json': JSON.stringify({ checks }) });
  await turnwise.json(['trust'], repository);
  await api.queue.add({ ...session, text: 'one', verify: true, release: true });
  await expect.poll(session.turns).toMatchObject([{ prompt: expect.stringMatching(/^one\n\n./), ownWords: 'one' }]);
});

test('text for a shell waits while a program runs or a line is half typed @posix', async () => {
  const { api, open } = await startWorld();
  const session = await open();
  const held = async () => (await session.now()).queue[0]?.heldBecause;
  // A subshell has the shell's own name. Only Linux tells the two apart.
  await session.keys(`${process.platform === 'linux' ? '(read x)' : 'head -n 1'}; echo; echo finished\r`);
  const dropped = await api.queue.add({ ...session, text: 'echo dropped' });
  await api.queue.add({ ...session, text: 'echo sent-$((1 + 1))' });
  await expect.poll(held).toMatch(/running a program/);
  await session.keys('answer\rhalf');
  await expect.poll(session.screen).toMatch(/^finished$/m);
  await api.queue.discard({ ...session, id: dropped.id });
  await expect.poll(held).toMatch(/text at its prompt/);
  await session.keys('\x15');

  await expect.poll(session.screen).toMatch(/^sent-2$/m);
  expect(await session.screen()).not.toContain('dropped');
  await expect(api.queue.turn({ ...session, id: dropped.id })).rejects.toThrow(/discarded/);
});

test("the key that ends Codex's paste on Windows goes between a prompt and its Enter @posix", async () => {
  const { root } = newWorld();
  const showKeys = `process.stdin.setRawMode(true).on('data', (keys) => process.stdout.write(keys.toString('hex'))); console.log('ready')`;
  const adapter = {
    ...codex,
    launch: () => ({ args: ['-e', showKeys], env: {}, submitKeys: () => ['enter'], follow: () => async () => {} }),
    afterPaste: () => codex.afterPaste('win32'),
  };
  const nothing = async () => {};
  let run;
  await AgentRun.start({
    agent: { path: process.execPath, adapter, args: [], env: {}, ownVariables: [] },
    session: { id: randomUUID(), args: [] },
    cwd: root,
    scratchRoot: root,
    display: { size: { cols: 80, rows: 24 } },
    recording: { state: {}, takeBaseline: nothing, dispatch: () => {}, written: nothing, holdFor: (act) => act() },
    lastScreen: { changed: () => {}, save: nothing },
    note: { read: async () => null },
    onStarted: (started) => (run = started),
    onChange: () => {},
  });
  onTestFinished(() => run.stop('The test ended.'));
  const screen = () => run.terminal.screen.lines().join('');
  await expect.poll(screen).toBe('ready');
  await run.deliver('hi', () => true);
  await expect.poll(screen).toBe(`ready${Buffer.from('\x1b[200~hi \x1b[201~\x1b[C\r').toString('hex')}`);
});
