import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { isRunning } from '../../../e2e/support/processes';
import { readFiles, writeFiles } from '../../../e2e/support/repository';
import { startChecked } from '../checks/testing';

/** The build never clears its output, which has no usual name. */
const CHECKS = { build: 'mkdir -p made && cp src/* made/', test: 'echo ran >> $OUT/runs; cd made && sh ./main.sh' };
const FILES = { '.gitignore': 'made/\ndist/\n', 'src/main.sh': 'true\n' };

async function start(checks = CHECKS) {
  const world = await startChecked(checks, FILES);
  const session = await world.open();
  const turn = async (files) => {
    await session.turn(files);
    await world.api.sessions.wait(session);
  };
  const run = (...args) => world.turnwise.run(args, session.cwd);
  return { ...world, session, turn, run, scratches: () => readdirSync(world.turnwise.data.bisect) };
}

test('a later turn that calls what a turn added is caught, though the folder holds its build output @slow', async () => {
  const { session, turn, run, read, outside, scratches } = await start();
  await turn({ 'src/greet.sh': 'greet() { echo hello; }\n' });
  await turn({ 'notes.txt': 'notes\n' });
  await turn({ 'src/main.sh': '. ./greet.sh; greet\n' });
  const before = readFiles(session.cwd);
  expect(before).toHaveProperty(['made/greet.sh']);
  rmSync(outside('runs'));

  expect(await run('undo', '2', '--check')).toMatchObject({ code: 0, stdout: 'build and test pass without turn 2\n' });
  expect(read('runs')).toBe('ran\n');
  expect(await run('undo', '1', '--check')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(
      /greet\.sh.*\ntest passes now, but fails without turn 1\nbuild passes without turn 1\n$/s,
    ),
  });
  expect(JSON.parse((await run('undo', '1', '--check', '--json')).stdout)).toMatchObject({
    status: 'preview',
    checks: [
      { name: 'build', verdict: 'passes', outcome: 'passed', output: '' },
      { name: 'test', verdict: 'breaks', outcome: 'failed' },
    ],
  });
  expect((await run('undo', '1', '--also', '3', '--check')).stdout).toBe('build and test pass without turns 1 and 3\n');
  expect(readFiles(session.cwd)).toEqual(before);
  expect(scratches()).toEqual([]);
});

test('a check that fails already does not count against an undo, and one that fails only in the copy does @slow', async () => {
  const { session, turn, run, configure, trust } = await start({ broken: 'false' });
  writeFiles(session.cwd, { 'dist/built-by-hand': '' });
  await turn({ 'notes.txt': 'notes\n' });
  expect(await run('undo', '1', '--check')).toMatchObject({
    code: 0,
    stdout: 'broken fails without turn 1, and already fails now\n',
  });

  configure({ built: 'test -e dist/built-by-hand' });
  const refused = (cause) => ({ code: 1, stdout: '', stderr: expect.stringContaining(cause) });
  expect(await run('undo', '1', '--check')).toMatchObject(refused('not trusted'));
  await trust();
  const unknown = { code: 1, stdout: expect.stringContaining('built cannot be told') };
  expect(await run('undo', '1', '--check')).toMatchObject(unknown);
  expect((await run('check')).code).toBe(0);
  expect(await run('undo', '1', '--check')).toMatchObject(unknown);
  configure({});
  expect(await run('undo', '1', '--check')).toMatchObject(refused('has no checks'));
});

test('what the run on the result built does not reach the run on the present files', async () => {
  const { turn, run } = await start({ test: 'test ! -e made/mark && mkdir -p made && touch made/mark && test -e new' });
  await turn({ new: '' });
  expect((await run('undo', '1', '--check')).stdout).toContain('test passes now, but fails without turn 1');
});

test('what a cancelled check built in the folder is not copied', async () => {
  const test =
    'mkdir -p made; cp src/* made/; test -e made/new || exit 1; [ -e $OUT/go ] || { echo > $OUT/built; sleep 600; }';
  const { api, session, run, written, outside } = await start({ test });
  await session.turn({ 'src/new': '' });
  await written('built');
  await api.checks.cancel(session);
  writeFileSync(outside('go'), '');
  expect((await run('undo', '1', '--check')).stdout).toContain('test passes now, but fails without turn 1');
});

test('on a conflict, each way out is checked @slow', async () => {
  const { turn, run } = await start({ test: 'sh src/main.sh' });
  await turn({ 'src/main.sh': 'limit=1\n', 'notes.txt': 'notes\n' });
  await turn({ 'src/main.sh': 'limit=2\n. ./src/more.sh\n', 'src/more.sh': 'true\n' });
  await turn({ 'src/more.sh': 'test -e notes.txt\n' });
  const { code, stdout } = await run('undo', '1', '--check');
  expect(code).toBe(1);
  expect(stdout).toContain('  turnwise undo 1 --keep-later\n  test passes now, but fails then\n');
  expect(JSON.parse((await run('undo', '1', '--check', '--json')).stdout)).toMatchObject({
    status: 'conflict',
    turns: [2, 3],
    ways: [
      { way: 'keep-later', status: 'preview', checks: [{ verdict: 'breaks' }] },
      { way: 'with-dependents', command: 'turnwise undo 1 --with-dependents', status: 'preview' },
      { way: 'whole', command: 'turnwise undo 1 --also 2,3' },
    ],
  });
});

test('a redo and an oops are checked too, and so is each way out of their conflicts @slow', async () => {
  const { api, session, turn, run } = await start({ test: 'sh src/main.sh' });
  await turn({ 'src/main.sh': 'exit 1\n', 'notes.txt': 'notes\n' });
  await run('undo', '1');
  await api.sessions.wait(session);
  const before = readFiles(session.cwd);
  for (const [command, state] of [
    ['redo 1', 'with turn 1 put back'],
    ['oops', 'with the last restore reversed'],
    ['oops 1', 'with restore 1 reversed'],
  ]) {
    const stdout = expect.stringContaining(`test passes now, but fails ${state}\n`);
    expect(await run(...command.split(' '), '--check')).toMatchObject({ code: 1, stdout });
  }
  expect(readFiles(session.cwd)).toEqual(before);

  await turn({ 'src/main.sh': 'exit 0\n' });
  for (const command of [['redo', '1'], ['oops']]) {
    expect(JSON.parse((await run(...command, '--check', '--json')).stdout).ways).toMatchObject([
      { command: `turnwise ${command.join(' ')} --keep-later`, checks: [{ verdict: 'passes' }] },
      { command: `turnwise ${command.join(' ')} --with-dependents`, checks: [{ verdict: 'breaks' }] },
    ]);
    expect((await run(...command, '--keep-later', '--check')).code).toBe(0);
  }
});

test('the checks are not tried on a restore that changes an extra folder, only on one that leaves it alone', async () => {
  const { api, open, turnwise } = await startChecked({ test: 'true' });
  const library = turnwise.repository({ 'lib.txt': 'old\n' }, 'library');
  const session = await open({ addDirs: [library] });
  await session.turn({ 'a.txt': 'one\n' });
  await session.turn(() => writeFiles(library, { 'lib.txt': 'new\n' }));
  await api.sessions.wait(session);
  const check = (turn) => turnwise.run(['undo', turn, '--check'], session.cwd);
  expect(await check('1')).toMatchObject({ code: 0, stdout: 'test passes without turn 1\n' });
  expect(await check('2')).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('an extra folder') });
  expect(readFiles(library)).toEqual({ 'lib.txt': 'new\n' });
});

test('tries take turns, hold no lock, and end with their caller or their session @posix', async () => {
  const inScratch = '[ -z "$TURNWISE_BISECT" ] || { echo $$ >> $OUT/pid; exec sleep 600; }';
  const { api, session, turn, written, outside, scratches } = await start({ slow: inScratch });
  await turn({ 'notes.txt': 'notes\n' });
  const { sessionId } = session;
  const { safety, result } = await api.snapshots.restore({
    sessionId,
    request: { kind: 'undo', turn: 1 },
    dryRun: true,
  });
  const leave = new AbortController();
  const first = api.undo.check({ sessionId, safety, result }, { signal: leave.signal }).catch(String);
  const second = api.undo.check({ sessionId, safety, result }).catch(String);
  const pid = Number(await written('pid'));

  expect((await session.restore({ kind: 'undo', turn: 1 })).status).toBe('done');
  await turn(() => writeFileSync(path.join(session.cwd, 'more.txt'), ''));
  expect([Number(await written('pid')), isRunning(pid), scratches().length]).toEqual([pid, true, 1]);

  rmSync(outside('pid'));
  leave.abort();
  await first;
  const next = Number(await written('pid'));
  expect(isRunning(pid)).toBe(false);
  await api.sessions.close(session);
  expect(await second).toContain('The checks were cancelled');
  expect([isRunning(next), scratches()]).toEqual([false, []]);
});
