import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { firstUnlessFull } from '../../../e2e/support/depth';
import { isRunning } from '../../../e2e/support/processes';
import { readFiles } from '../../../e2e/support/repository';
import { script } from '../../../e2e/support/script';
import { newWorld, startWorld } from '../../../e2e/support/world';

/** Stands in for Claude Code: it keeps its prompts, and prints the file `reply`, or hangs if there is none. */
const AGENT = `
[ "$1" = --print ] || exit 0
cat >> "$HOME/prompts"
[ -e "$HOME/reply" ] && exec cat "$HOME/reply"
echo $$ > "$HOME/pid.new"; mv "$HOME/pid.new" "$HOME/pid"; exec sleep 600
`;

const text = (middle) => `first\r\n${middle}\r\nlast\r\n`;

async function start() {
  const turnwise = newWorld();
  script(path.join(turnwise.bin, 'claude'), AGENT);
  const world = await startWorld({ 'a.txt': text('limit = 1') }, turnwise);
  const session = await world.open();
  await session.turn({ 'a.txt': text('limit = 20'), 'other.txt': 'unrelated\n' }, 'Raise the limit');
  await session.turn({ 'b.txt': 'b\n' }, 'Something else');
  await session.turn({ 'a.txt': text('limit = 40') }, 'Double the limit');
  const inHome = (name) => path.join(turnwise.home, name);
  const read = (name) => readFileSync(inHome(name), 'utf8');
  return {
    ...world,
    session,
    inHome,
    read,
    asked: () => read('prompts').split('Reply with one JSON').length - 1,
    reply: (...resolutions) =>
      writeFileSync(inHome('reply'), JSON.stringify({ type: 'result', result: JSON.stringify({ resolutions }) })),
    undo: (...flags) => turnwise.run(['undo', '1', ...flags], session.cwd),
  };
}

test("an agent's answer is previewed, and the real command applies that same answer @slow", async () => {
  const { turnwise, api, session, read, asked, reply, undo } = await start();
  const before = readFiles(session.cwd);
  reply({ conflict: 1, text: 'limit = 9' });
  const question = { sessionId: session.id, request: { kind: 'undo', turn: 1 } };
  expect(await api.undo.resolve(question)).toMatchObject({ agent: 'claude', reused: false });
  expect(read('prompts')).toMatch(/take out turn 1.*Raise the limit.*Double the limit.*\+2\| limit = 20.*limit = 40/s);
  expect(read('prompts')).not.toMatch(/Something else|unrelated/);
  expect(await api.undo.resolve(question)).toMatchObject({ reused: false });

  reply({ conflict: 1, text: 'limit = 2 \x1b[2J' });
  expect((await undo('--ask-again', '--dry-run')).stderr).toMatch(
    /a\.txt:2 {2}rewritten.* turn 3\n.*\+limit = 2 \ufffd/s,
  );
  reply({ conflict: 1, text: 'limit = 2' });
  await undo('--resolve', 'claude', '--ask-again', '--dry-run');
  expect(readFiles(session.cwd)).toEqual(before);

  reply({ conflict: 1, take: 'current' });
  await turnwise.json(['stop']);
  expect(await undo('--resolve')).toMatchObject({ code: 0, stderr: expect.stringContaining('gave before') });
  expect(asked()).toBe(4);
  expect(readFiles(session.cwd)).toEqual({ 'a.txt': text('limit = 2'), 'b.txt': 'b\n' });
  await turnwise.json(['oops'], session.cwd);
  expect(readFiles(session.cwd)).toEqual(before);
});

test('the conflicts of several turns are all settled @slow', async () => {
  const { session, reply, undo, read } = await start();
  await session.turn({ 'b.txt': 'changed\n' }, 'Change b');
  reply({ conflict: 1, take: 'restored' });
  const both = await undo('--also', '2', '--resolve');
  expect(both).toMatchObject({ code: 0 });
  expect(read('prompts')).toContain('Change b');
  expect(readFiles(session.cwd)).toEqual({ 'a.txt': text('limit = 1') });
});

test.for(
  firstUnlessFull([
    ['redo 3', 'wants to put turn 3 back'],
    ['oops', 'wants to reverse restore 1'],
  ]),
)('an agent settles the conflicts of %s @slow', async ([command, task]) => {
  const { turnwise, session, reply, read } = await start();
  await turnwise.json(['undo', '3'], session.cwd);
  await session.turn({ 'a.txt': text('limit = 25') }, 'Add five');
  reply({ conflict: 1, text: 'limit = 45' });
  expect(await turnwise.run([...command.split(' '), '--resolve'], session.cwd)).toMatchObject({ code: 0 });
  expect(read('prompts')).toMatch(task);
  expect(read('prompts')).toMatch(/Double the limit.*Add five/s);
  expect(readFiles(session.cwd)['a.txt']).toBe(text('limit = 45'));
});

test('an answer that breaks the syntax gets a warning', async () => {
  const { turnwise, session, reply } = await start();
  for (const n of [1, 20, 40]) await session.turn({ 'a.js': `run(${n});\n` });
  reply({ conflict: 1, text: 'run(2;' });
  const { stderr } = await turnwise.run(['undo', '5', '--resolve', '--dry-run'], session.cwd);
  expect(stderr).toContain('Warning: this leaves a new syntax error in a.js.');
});

test('a bad answer changes nothing, and an agent that is called off leaves no process @slow @posix', async () => {
  const { turnwise, api, session, inHome, read, reply, undo } = await start();
  const before = readFiles(session.cwd);
  const refused = (cause) => ({ code: 1, stdout: '', stderr: expect.stringContaining(cause) });
  expect(await undo('--resolve', 'shell')).toMatchObject(refused('no read-only mode'));
  reply();
  expect(await undo('--resolve')).toMatchObject(refused('does not settle a.txt:2'));
  reply({ conflict: 1, text: '<<<<<<< current\nlimit = 40\n' });
  expect(await undo('--resolve')).toMatchObject(refused('conflict markers'));

  rmSync(inHome('reply'));
  const other = await turnwise.connect();
  for (const [caller, callOff] of [
    [other.api, () => other.close()],
    [api, () => api.sessions.close(session)],
  ]) {
    rmSync(inHome('pid'), { force: true });
    const question = { sessionId: session.id, request: { kind: 'undo', turn: 1 } };
    const answer = caller.undo.resolve(question).catch(String);
    await expect.poll(() => existsSync(inHome('pid'))).toBe(true);
    await callOff();
    expect(await answer).toMatch(/abort|closed|stopped before it answered/i);
    await expect.poll(() => isRunning(Number(read('pid')))).toBe(false);
  }
  expect(readFiles(session.cwd)).toEqual(before);
});
