import { expect, test } from 'vitest';
import { readFiles, writeFiles } from '../../../e2e/support/repository';
import { shareEngine, startWorld } from '../../../e2e/support/world';

shareEngine();

const text = (limit, last = 'last') => `limit = ${limit}\n${'same\n'.repeat(9)}${last}\n`;

/** Turn 3 builds on turn 1, and turn 2 only touches the same file. */
async function start() {
  const { turnwise, open } = await startWorld({ a: text(1), b: 'b\n' });
  const session = await open();
  await session.turn({ a: text(20), b: 'by 1\n' });
  await session.turn({ a: text(20, 'by 2') });
  await session.turn({ a: text(40, 'by 2'), c: 'by 3\n' });
  const run = (command) => turnwise.run(command.split(' '), session.cwd);
  const commandsIn = ({ stderr }) => [...stderr.matchAll(/^ {2}turnwise (.*)/gm)].map(([, command]) => command);
  return { session, run, commandsIn, files: () => readFiles(session.cwd) };
}

test('a conflict names what builds on the turn, and each command that it offers is one oops from the start @slow', async () => {
  const { run, commandsIn, files } = await start();
  const before = files();
  const conflict = await run('undo 1');
  expect(conflict).toMatchObject({ code: 1, stderr: expect.stringContaining('That work is from turn 3.\n') });
  const [keep, resolve, dependents, whole] = commandsIn(conflict);
  expect(resolve).toBe('undo 1 --resolve');

  expect((await run(keep)).stderr).toContain('a:1  kept the work of turn 3\n');
  expect(files()).toEqual({ a: text(40, 'by 2'), b: 'b\n', c: 'by 3\n' });
  await run('oops');
  expect((await run(dependents)).stderr).toContain('a:1  took out the work of turn 3 (1 line)\n');
  expect(files()).toEqual({ a: text(1, 'by 2'), b: 'b\n', c: 'by 3\n' });
  await run('oops');
  expect([whole, (await run(whole)).code]).toEqual(['undo 1 --also 3', 0]);
  expect(files()).toEqual({ a: text(1, 'by 2'), b: 'b\n' });
  await run('oops');
  expect(files()).toEqual(before);
});

test('the list tells a turn that is partly undone from one that is undone', async () => {
  const { run } = await start();
  await run('undo 3 --file c');
  await run('undo 2');
  expect((await run('list')).stdout).toMatch(/^1 +done  .*\n2 +done, undone .*\n3 +done, partly undone /m);
});

test('a preview names each place that needed the finer merge', async () => {
  const { turnwise, open } = await startWorld({ 'list.txt': 'a\n' });
  const session = await open();
  await session.turn({ 'list.txt': 'a\nb\n' });
  await session.turn({ 'list.txt': 'a\nb\nc\n' });
  expect(await turnwise.run(['undo', '1', '--dry-run'], session.cwd)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('  list.txt:2  merged with turn 2\n'),
  });
});

test('an offered command repeats what was given, and takes in edits outside a turn', async () => {
  const { session, run, commandsIn, files } = await start();
  writeFiles(session.cwd, { a: text(50, 'by 2') });
  const conflict = await run(`undo 1 --file a --also 3 --session ${session.id}`);
  expect(conflict.stderr).toContain('That work is from edits outside a turn (after turn 3).');
  const whole = commandsIn(conflict).at(-1);
  expect(whole).toBe(`undo 1 --file=a --also 3 --also-outside --session ${session.id}`);
  expect((await run(whole)).code).toBe(0);
  expect(files()).toEqual({ a: text(1, 'by 2'), b: 'by 1\n' });
});

test('redo and oops have the same ways out, and two ways at once are wrong usage @slow', async () => {
  const { session, run, commandsIn, files } = await start();
  await run('undo 3');
  await session.turn({ a: text(30, 'by 2') });
  for (const command of ['redo 3', 'oops']) {
    const ways = ['keep-later', 'resolve', 'with-dependents'].map((flag) => `${command} --${flag}`);
    expect(commandsIn(await run(command))).toEqual(ways);
  }
  expect((await run('redo 3 --with-dependents')).code).toBe(0);
  expect(files()).toMatchObject({ a: text(40, 'by 2'), c: 'by 3\n' });

  for (const flags of ['--keep-later --with-dependents', '--resolve --keep-later', '--with-dependents --ask-again'])
    expect(await run(`undo 1 ${flags}`)).toMatchObject({ code: 2, stderr: expect.stringContaining('cannot be used') });
});
