import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { FULL } from '../../../e2e/support/depth';
import { isRunning } from '../../../e2e/support/processes';
import { readFiles, writeFiles } from '../../../e2e/support/repository';
import { startChecked } from '../checks/testing';

const GOOD = 'grep good a.txt';

async function start(checks, files) {
  const world = await startChecked(checks, files);
  const session = await world.open();
  const bisect = async (check) => {
    for await (const event of await world.api.bisect.run({ ...session, check }))
      if (event.finding) return event.finding;
  };
  const shown = async () => {
    for await (const state of await world.api.bisect.watch(session)) return state;
  };
  const turn = async (change) => {
    await session.turn(change);
    await world.api.sessions.wait(session);
  };
  const use = (commands) => (world.configure(commands), world.trust());
  return { ...world, session, bisect, shown, turn, use };
}

test('a finding says that an extra folder has changed, since no run rewinds that @slow', async () => {
  const { turnwise, api, open, bisect, use } = await start({}, { 'a.txt': 'good\n' });
  const extra = turnwise.repository({ 'x.txt': 'x\n' }, 'extra');
  const session = await open({ addDirs: [extra] });
  await session.turn(() => writeFiles(extra, { 'x.txt': 'y\n' }));
  await session.turn({ 'a.txt': 'bad\n' });
  await use({ test: GOOD });
  const findings = [];
  for await (const { finding } of await api.bisect.run({ ...session, check: 'test' })) findings.push(finding);
  expect(findings.at(-1)).toMatchObject({ turn: 2, text: expect.stringContaining('An extra folder has changed too') });
  expect((await bisect('test')).text).not.toContain('extra folder');
});

test.runIf(FULL)('names the turn among 64 in at most 9 runs, with an edit before every turn', async () => {
  const { session, bisect, use, read, outside } = await start({});
  for (let n = 1; n <= 64; n++) {
    writeFiles(session.cwd, { [`edit-${n}`]: 'by hand' });
    await session.turn({ [`turn-${n}`]: `${n}` });
  }
  await use({ test: 'printf . >> $OUT/runs; test ! -e "$(cat $OUT/bad)"' });
  const blame = async (file) => {
    writeFiles(outside(''), { bad: file, runs: '' });
    const finding = await bisect();
    expect(finding.runs).toBe(read('runs').length);
    expect(finding.runs).toBeLessThanOrEqual(9);
    return finding;
  };
  for (const n of [1, 2, 33, 64]) expect(await blame(`turn-${n}`)).toMatchObject({ turn: n, passesWithout: true });
  expect(await blame('edit-41')).toMatchObject({ turn: null, passesWithout: null, cause: 'outside', afterTurn: 40 });
  expect((await blame('a.txt')).text).toContain('never passed');
  expect(await blame('nothing')).toMatchObject({ cause: 'passes-now', runs: 1 });
});

test('recorded results save runs, and each kind of cause has its sentence for as long as it holds @slow', async () => {
  const { api, session, bisect, shown, turn, turnwise } = await start({ other: 'true', good: GOOD });
  for (const state of ['good 1', 'bad', 'good 3']) await turn({ 'a.txt': `${state}\n` });
  await turn({ 'a.txt': 'bad 4\n' });
  await turn({ 'b.txt': 'later\n' });
  const before = readFiles(session.cwd);
  expect(await turnwise.run(['bisect'], session.cwd)).toMatchObject({
    code: 0,
    stdout: '`grep good a.txt` has failed since turn 4, which changed `a.txt`. It passes without that turn.\n',
    stderr: expect.stringContaining('good: Run 3: the present files without turn 4\n`turnwise undo 4`'),
  });
  expect(await turnwise.json(['bisect', '--check', 'good'], session.cwd)).toMatchObject({
    turn: 4,
    passesWithout: true,
    runs: 3,
  });
  expect([readFiles(session.cwd), readdirSync(turnwise.data.bisect)]).toEqual([before, []]);
  await expect(bisect('god')).rejects.toThrow('The project has: other, good.');

  expect((await shown()).finding.turn).toBe(4);
  await session.restore({ kind: 'undo', turn: 4 });
  await expect.poll(shown).toEqual({ running: null, finding: null });
  expect((await bisect()).text).toBe('Every check passes on the files as they are now.');

  await session.restore({ kind: 'redo', turn: 4 });
  expect(await bisect()).toMatchObject({ turn: 4, passesWithout: true, runs: 3 });

  await turn({ 'a.txt': 'good 6\n' });
  await turn({ 'a.txt': 'bad 7\n' });
  await turn({ 'a.txt': 'bad 8\n' });
  expect(await bisect()).toMatchObject({ turn: 7, passesWithout: null, without: 'conflicts', runs: 2 });

  writeFiles(session.cwd, { 'a.txt': 'good by hand\n' });
  await api.checks.run(session);
  writeFiles(session.cwd, { 'a.txt': 'bad by hand\n' });
  expect((await bisect()).text).toContain('since an edit outside a turn, after turn 8, which changed `a.txt`.');
});

test('an undone turn, a scratch folder and a flaky check get no turn blamed, and no untrusted command runs @slow', async () => {
  const { api, session, bisect, use, configure, read, outside } = await start({});
  await session.turn({ 'one.bad': '1' });
  for (const n of [2, 3, 4]) await session.turn({ 'b.txt': `${n}` });
  await session.restore({ kind: 'undo', turn: 1 });
  await session.turn({ 'two.bad': '5' });
  await expect(bisect()).rejects.toThrow('no checks');
  configure({ sly: 'echo ran > $OUT/ran' });
  await expect(bisect()).rejects.toThrow(/trust/);
  expect(read('ran')).toBe('');

  await use({ clean: '! ls *.bad' });
  expect(await bisect()).toMatchObject({ turn: 5, passesWithout: true, output: 'two.bad' });

  const atHome = { home: `test "$(pwd)" = '${session.cwd}' && test ! -e 8 && test ! -e $OUT/flake` };
  await use(atHome);
  await api.checks.run(session);
  await use({});
  for (const n of [6, 7, 8]) await session.turn({ [n]: `${n}` });
  await use(atHome);
  await api.checks.run(session);
  expect(await bisect()).toMatchObject({ cause: 'scratch', turn: null });

  rmSync(path.join(session.cwd, '8'));
  await api.checks.run(session);
  writeFileSync(outside('flake'), '');
  await api.checks.run(session);
  expect(await bisect()).toMatchObject({ cause: 'same-files', runs: 0 });
});

test('a turn that a restore put back is blamed, and a restore that took a mend out @slow', async () => {
  const { session, bisect, use } = await start({});
  for (const file of ['1', '2.bad', '3']) await session.turn({ [file]: file });
  await use({ clean: '! ls *.bad' });
  await session.restore({ kind: 'back', turn: 1, before: false });
  await session.restore({ kind: 'oops' });
  expect(await bisect()).toMatchObject({ turn: 2, passesWithout: true });

  await session.restore({ kind: 'undo', turn: 2 });
  await session.turn({ 4: '4' });
  await session.restore({ kind: 'redo', turn: 2 });
  expect(await bisect()).toMatchObject({ turn: 2, files: ['2.bad'], passesWithout: true });

  await session.turn(() => rmSync(path.join(session.cwd, '2.bad')));
  await session.restore({ kind: 'undo', turn: 5 });
  expect((await bisect()).text).toMatch(/since the restore .* No turn broke it/);
});

test("it runs with today's ignored files, and blames no turn for a change in them @slow", async () => {
  const { api, session, bisect, use, turn } = await start({}, { '.gitignore': 'node_modules\n' });
  for (const change of [{ 1: '1' }, { 'a.txt': 'bad\n' }, { 3: '3' }]) await session.turn(change);
  writeFiles(session.cwd, { 'node_modules/dep/index.js': '' });
  await use({ test: `ls node_modules/dep && ${GOOD}` });
  expect(await bisect()).toMatchObject({ turn: 2, passesWithout: true });

  await turn({ 'a.txt': 'good again\n' });
  await turn(() => rmSync(path.join(session.cwd, 'node_modules/dep'), { recursive: true }));
  const outside = { cause: 'scratch', turn: null, text: expect.stringMatching(/after turn 4.*outside the snapshots/) };
  writeFiles(session.cwd, { 'README.md': 'by hand' });
  await api.checks.run(session);
  expect(await bisect()).toMatchObject({ ...outside, runs: 2 });
  rmSync(path.join(session.cwd, 'README.md'));
  await api.checks.run(session);
  await turn({ 'README.md': 'by a turn' });
  expect(await bisect()).toMatchObject({ ...outside, runs: 2 });
});

test('earlier checks run first only for a check that needs what they build @slow', async () => {
  const { api, session, bisect, use, read } = await start({}, { '.gitignore': 'dist\n' });
  for (const change of [{ built: '1' }, { 2: '2' }, { 'a.txt': 'bad\n' }, { 4: '4' }]) await session.turn(change);
  const build = 'printf . >> $OUT/builds; mkdir -p dist; cp a.txt dist';
  const needs = 'grep good dist/a.txt';
  await use({ build, alone: GOOD, always: needs, later: `test ! -e built || ${needs}` });
  await api.checks.run(session);
  expect([await bisect('alone'), read('builds')]).toMatchObject([{ turn: 3, passesWithout: true }, '.']);
  for (const check of ['always', 'later']) expect(await bisect(check)).toMatchObject({ turn: 3, passesWithout: true });

  await use({ build, never: 'false' });
  expect(await bisect('never')).toMatchObject({ cause: 'never-passed' });
  await use({ always: needs });
  expect(await bisect()).toMatchObject({
    cause: 'inconclusive',
    text: expect.stringContaining('lack the ignored `dist/`'),
  });
});

test('Ctrl+C, a caller that leaves and a crash each end the check and leave no scratch folder @slow @posix', async () => {
  const slow = 'mkdir -p locked/in; chmod 500 locked; echo $$ > $OUT/pid; exec sleep 600';
  const { session, bisect, shown, turnwise, engine, written, outside } = await start({ slow });
  const cli = path.join(import.meta.dirname, '../../../dist/node/cli.js');
  const begin = async () => {
    rmSync(outside('pid'), { force: true });
    const command = spawn(process.execPath, [cli, 'bisect'], { cwd: session.cwd, env: turnwise.env });
    const ended = Promise.all([text(command.stderr), once(command, 'exit')]);
    const pid = Number(await written('pid'));
    return { command, ended, left: () => [isRunning(pid), readdirSync(turnwise.data.bisect)] };
  };

  const first = await begin();
  expect((await shown()).running.text).toBe('Run 1: the files as they are now');
  await expect(bisect()).rejects.toThrow('already running');
  first.command.kill('SIGINT');
  expect(await first.ended).toEqual([expect.stringContaining('The search was cancelled.'), [1, null]]);
  expect(first.left()).toEqual([false, []]);

  const second = await begin();
  second.command.kill('SIGKILL');
  await expect.poll(shown).toEqual({ running: null, finding: null });
  expect(second.left()).toEqual([false, []]);

  const third = await begin();
  engine.process.kill('SIGKILL');
  await Promise.all([third.ended, once(engine.process, 'exit')]);
  await turnwise.serve();
  expect(third.left()).toEqual([false, []]);
});

test('a finding is queued for the agent with its output @slow', async () => {
  const { api, open, turnwise } = await startChecked({ good: `${GOOD} || { echo no luck; false; }` });
  const script = 'read -r line; echo bad > a.txt; cat';
  writeFileSync(turnwise.data.settings, JSON.stringify({ agents: { mine: { command: 'sh', args: ['-c', script] } } }));
  const session = await open({ agent: 'mine' });
  await session.keys('Break it\r');
  await api.sessions.wait(session);
  await expect(api.bisect.send(session)).rejects.toThrow('no finding');
  expect(await turnwise.json(['bisect'], session.cwd)).toMatchObject({ turn: 1 });
  await api.bisect.send(session);
  expect((await session.now()).queue[0].text).toMatch(/has failed since turn 1[^]*printed:\s+`+\s+no luck/);
});

test('a failure from before an install is run again, and blames nobody @slow', async () => {
  for (const missing of ['sh node_modules/check', 'node_modules/check']) {
    const { bisect, turn, session } = await start({ unit: missing }, { '.gitignore': 'node_modules\n' });
    await turn({ notes: 'Harmless' });
    await turn({ 'a.txt': 'bad\n' });
    await turn(() => {
      writeFiles(session.cwd, { 'node_modules/.package-lock.json': '{}', lock: '' });
      writeFileSync(path.join(session.cwd, 'node_modules/check'), `#!/bin/sh\n${GOOD}`, { mode: 0o755 });
    });
    expect(await bisect()).toMatchObject({ turn: 2, passesWithout: true });
  }
});

test('of two breaking turns it names both, and the second once the first is undone @slow', async () => {
  const { api, bisect, turn, session, shown } = await start({ clean: '! ls *.bad' });
  for (const file of ['a', 'one.bad', 'b', 'two.bad', 'c']) await turn({ [file]: file });
  expect((await bisect()).text).toMatch(/since turn 2, .* since turn 4 breaks it too\.$/);
  await session.restore({ kind: 'undo', turn: 2 });

  // The app's search goes on when its page has left.
  const page = new AbortController();
  for await (const _ of await api.bisect.run({ ...session, detached: true }, { signal: page.signal })) break;
  page.abort();
  await expect
    .poll(async () => (await shown()).finding)
    .toMatchObject({ turn: 4, passesWithout: true, laterTurns: [], output: 'two.bad' });
});
