import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { isRunning } from '../../../e2e/support/processes';
import { git, readFiles, writeFiles } from '../../../e2e/support/repository';
import { startChecked } from './testing';

const GOOD = 'echo ran >> $OUT/runs; grep good a.txt';
const DAEMON = `c = child_process.spawn('sleep', ['600'], { detached: true, stdio: 'ignore' }); c.unref(); console.log('' + c.pid)`;
const UNTIL_RELEASED = 'until [ -e $OUT/release ]; do sleep 0.05; done';

test('checks follow each turn that changed files, and their results hold only for those files @slow', async () => {
  const { api, open, state, read, turnwise } = await startChecked({ good: GOOD });
  const session = await open();
  const land = async () => (await turnwise.run(['land', '--dry-run'], session.cwd)).stderr;
  const turn = async (files) => {
    await session.turn(files);
    return (await api.sessions.wait(session)).verdict;
  };

  expect(await turn({})).toBe('unchecked');
  expect(await turn({ 'a.txt': 'bad\n' })).toBe('failed');
  expect(await land()).toContain('Warning: The check "good" is failing.');
  expect(await turn({ 'a.txt': 'good again\n' })).toBe('passed');
  expect(await land()).not.toContain('Warning');
  expect(read('runs')).toBe('ran\nran\n');
  const { turns, results } = await state(session);
  expect(turns.map((one) => [one.turn, one.results[0].outcome])).toEqual([
    [2, 'failed'],
    [3, 'passed'],
  ]);
  expect(await api.checks.result({ ...session, n: results[0].n })).toMatchObject({
    snapshot: (await session.turns())[2].post,
    exitCode: 0,
    output: 'good again',
  });

  git(session.cwd, 'commit', '-am', 'Commit');
  expect((await state(session)).verdict).toBe('passed');
  writeFiles(session.cwd, { 'b.txt': 'by hand' });
  await expect.poll(async () => (await session.now()).verdict).toBe('stale');
  expect(await land()).toContain('"good" is stale');
  expect((await turnwise.run(['check', '--last'], session.cwd)).code).toBe(1);
  expect(await turnwise.json(['check'], session.cwd)).toMatchObject([{ outcome: 'passed', stale: false, turn: null }]);

  await turnwise.json(['stop']);
  expect((await turnwise.run(['check', '--last'], session.cwd)).code).toBe(0);
  await turnwise.json(['stop']);
  writeFiles(session.cwd, { 'a.txt': 'bad\n' });
  expect((await turnwise.run(['check', '--last'], session.cwd)).stderr).toContain('Stale');
  expect(await turnwise.run(['check'], session.cwd)).toMatchObject({ code: 1, stderr: 'Failed: good.\n' });
});

test('a turn that adds, changes or deletes an ignored file outdates the results, and the checks run again @slow', async () => {
  const { api, open, read, turnwise } = await startChecked(
    { env: `echo ran >> $OUT/runs; ${UNTIL_RELEASED}; grep GOOD .env` },
    { '.gitignore': '.env\n' },
  );
  const session = await open();
  const release = path.join(turnwise.root, 'release');
  const turn = async (work) => {
    await session.turn(work);
    return (await api.sessions.wait(session)).verdict;
  };
  writeFileSync(release, '');
  expect(await turn({ x: 'x' })).toBe('failed');
  expect(await turn({ '.env': 'GOOD' })).toBe('passed');
  expect(await turn({ '.env': 'BAD' })).toBe('failed');
  expect(await turn({ '.env': 'GOOD again' })).toBe('passed');

  rmSync(release);
  await session.turn(() => rmSync(path.join(session.cwd, '.env')));
  await expect.poll(() => read('runs')).toBe('ran\n'.repeat(5));
  await api.checks.cancel(session);
  await expect.poll(async () => (await session.now()).verdict).toBe('stale');
  await turnwise.json(['stop']);
  expect((await turnwise.run(['check', '--last'], session.cwd)).code).toBe(1);
  expect((await turnwise.run(['land', '--dry-run'], session.cwd)).stderr).toContain('"env" is stale');
});

test.for(['.env', 'local/db/test.yml'])(
  'editing or deleting an ignored %s by hand outdates the results, and what the checks write does not',
  async (file) => {
    const { api, open } = await startChecked(
      { env: `grep GOOD ${file}; echo $$ > report.json; echo $$ > local/report.json` },
      { '.gitignore': '.env\nreport.json\nlocal/\n' },
    );
    const session = await open();
    await session.turn({ [file]: 'GOOD', 'local/run.log': 'one run', code: '' });
    expect((await api.sessions.wait(session)).verdict).toBe('passed');
    await session.turn({ 'local/run.log': 'another run' });
    expect((await api.sessions.wait(session)).verdict).toBe('passed');
    expect((await api.checks.result({ ...session, n: 1 })).stale).toBe(false);
    writeFileSync(path.join(session.cwd, file), 'BAD');
    await expect.poll(async () => (await session.now()).verdict).toBe('stale');
    await api.checks.run(session);
    expect((await api.sessions.wait(session)).verdict).toBe('passed');
    rmSync(path.join(session.cwd, file));
    await expect.poll(async () => (await session.now()).verdict).toBe('stale');
  },
);

test('settings under thousands of ignored files outdate the results, and so does a package that comes or goes @slow', async () => {
  const { api, open, turnwise } = await startChecked({ ok: 'true' }, { '.gitignore': 'data\n.venv\n' });
  const session = await open();
  const [settings, site] = ['data/z/deep/config.yml', 'api/.venv/lib/python3.12/site-packages'];
  const data = Object.fromEntries(Array.from({ length: 5100 }, (_, n) => [`data/${n}`, '']));
  await session.turn({ ...data, [settings]: 'good', [`${site}/flask-3.0.dist-info/RECORD`]: '', 'api/code': '' });
  for (const byHand of [
    () => writeFileSync(path.join(session.cwd, settings), 'changed'),
    () => rmSync(path.join(session.cwd, site, 'flask-3.0.dist-info'), { recursive: true }),
  ]) {
    await api.checks.run(session);
    expect((await api.sessions.wait(session)).verdict).toBe('passed');
    byHand();
    expect((await turnwise.run(['land', '--dry-run'], session.cwd)).stderr).toContain('"ok" is stale');
  }
});

test('a turn that changes only build output is checked, and deleting the installed packages outdates the results', async () => {
  const { api, open } = await startChecked({ built: 'grep good dist/a.js' }, { '.gitignore': 'node_modules\ndist\n' });
  const session = await open();
  await session.turn({ code: '', 'node_modules/.yarn-integrity': '', 'dist/a.js': 'bad' });
  expect((await api.sessions.wait(session)).verdict).toBe('failed');
  await session.turn({ 'dist/a.js': 'good' });
  expect((await api.sessions.wait(session)).verdict).toBe('passed');
  await session.turn(() => rmSync(path.join(session.cwd, 'node_modules'), { recursive: true }));
  expect((await api.sessions.wait(session)).verdict).toBe('stale');
});

test('only trusted commands of the main checkout run, and the timeline shows each change of trust @slow', async () => {
  const { api, open, configure, state, read, turnwise, repository, project } = await startChecked({ good: GOOD });
  const session = await open();
  const seen = await api.checks.config({ projectId: project.id });
  await session.turn({ 'a.txt': 'bad', '.turnwise.json': '{ "checks": [{ "name": "good", "run": "true" }] }' });
  expect((await api.sessions.wait(session)).verdict).toBe('failed');
  expect((await state(session)).turns[0].edits).toMatchObject([{ path: '.turnwise.json' }]);

  configure({ good: 'echo ran >> $OUT/other' });
  await session.turn({ 'b.txt': 'b' });
  expect((await api.sessions.wait(session)).verdict).toBe('untrusted');
  expect(await turnwise.run(['check'], session.cwd)).toMatchObject({ code: 1, stderr: expect.stringMatching(/trust/) });
  await expect(api.checks.trust({ projectId: project.id, ...seen })).rejects.toThrow(/has changed/);
  expect(read('other')).toBe('');

  expect((await turnwise.run(['trust'], repository)).stdout).toMatch(/^good: echo ran/);
  expect((await state(session)).verdict).toBe('stale');
  await turnwise.json(['check'], session.cwd);
  expect(read('other')).toBe('ran\n');
  expect((await state(session)).events).toMatchObject([
    { kind: 'trust-lost', afterTurn: expect.any(Number) },
    { kind: 'trusted', afterTurn: 2 },
  ]);
});

test('a new turn, a restore and closing each end a running check first, and its writes are in no turn @slow @posix', async () => {
  const slow = 'trap "echo late > late.txt; exit 1" HUP TERM; sleep 600 & echo $! > $OUT/pid; wait';
  const { api, open, written, outside, state } = await startChecked({ slow });
  const session = await open();
  const nextCheck = async () => {
    const pid = Number(await written('pid'));
    rmSync(outside('pid'));
    return pid;
  };

  await session.turn({ 'one.txt': '1' });
  const first = await nextCheck();
  expect((await session.now()).verdict).toBe('running');
  const second = await session.turn(() => {
    expect(isRunning(first)).toBe(false);
    expect(readFiles(session.cwd)['late.txt']).toBe('late\n');
  });
  expect(second.files).toEqual([]);

  // The first turn's files are still unchecked.
  const again = await nextCheck();
  await api.snapshots.restore({ ...session, request: { kind: 'undo', turn: 1 }, dryRun: true });
  expect(isRunning(again)).toBe(true);
  expect((await session.restore({ kind: 'undo', turn: 1 })).status).toBe('done');
  expect(isRunning(again)).toBe(false);
  await nextCheck();
  await api.checks.cancel(session);
  expect((await api.sessions.wait(session)).verdict).toBe('unchecked');
  expect((await state(session)).results).toEqual([]);

  const run = api.checks.run(session).catch(String);
  const last = await nextCheck();
  await api.sessions.close(session);
  expect(isRunning(last)).toBe(false);
  expect(await run).toMatch(/cancelled/);
});

test('the checks follow a restore, only in the session that made it, and only while that is open @slow', async () => {
  const { api, open, read, outside, turnwise, state } = await startChecked({ good: GOOD });
  const session = await open({ worktree: false });
  await session.turn({ 'a.txt': 'bad\n' });
  await session.turn({ 'a.txt': 'good again\n' });
  await api.sessions.wait(session);
  const neighbour = await open({ worktree: false });
  rmSync(outside('runs'));

  const run = (...args) => turnwise.run(['--session', session.id, ...args]);
  expect((await run('undo', '2')).stderr).toContain(`The checks are running. \`turnwise check --last --session`);
  expect(await run('check', '--last')).toMatchObject({ code: 1, stderr: expect.stringMatching(/Failed: good\.\n$/) });
  await session.restore({ kind: 'oops' });
  expect((await session.now()).verdict).toBe('running');
  expect((await api.sessions.wait(session)).verdict).toBe('passed');
  expect(read('runs')).toBe('ran\nran\n');
  expect(await state(neighbour)).toMatchObject({ results: [] });

  expect((await run('redo', '2')).stderr).not.toContain('checks');
  await api.sessions.close(session);
  expect((await run('undo', '2')).stderr).not.toContain('checks');
  expect(read('runs')).toBe('ran\nran\n');

  // With no terminal left, the engine that the command starts stays for the checks.
  await api.sessions.resume(session);
  await turnwise.json(['stop']);
  await run('oops');
  await expect.poll(() => read('runs')).toBe('ran\nran\nran\n');
  expect((await run('check', '--last')).code).toBe(0);
});

test('a timeout ends the process tree, and output stays bounded @slow @posix', async () => {
  const { api, open, configure, trust, read } = await startChecked({});
  const session = await open();
  configure({ hangs: '(trap "" HUP TERM; sleep 600) & echo $! > $OUT/pid; echo waiting; wait' }, 2);
  await trust();
  expect(await api.checks.run(session)).toMatchObject([{ outcome: 'timed-out', exitCode: null }]);
  expect(isRunning(Number(read('pid')))).toBe(false);

  configure({ loud: String.raw`printf '\033[31mfirst\033[0m\n'; seq 1 300000; printf '10%%\r100%%\r\n'; exit 3` });
  await trust();
  const [{ n }] = await api.checks.run(session);
  const { output, exitCode } = await api.checks.result({ ...session, n });
  expect(exitCode).toBe(3);
  expect(output).toMatch(/^first\n1\n[^]*\[\d+ characters left out\][^]*\n300000\n100%$/);
  expect(output.length).toBeLessThan(65_000);
});

test("a check's own writes leave its result fresh, and an edit made while it ran is never passed unseen @slow", async () => {
  const check = `echo ran >> $OUT/runs; echo more >> report.txt; grep good a.txt && echo > $OUT/read && ${UNTIL_RELEASED}`;
  const { api, open, written, outside, read } = await startChecked({ check });
  const session = await open();
  await session.turn({ 'b.txt': '1' });
  await written('read');
  writeFileSync(path.join(session.cwd, 'a.txt'), 'bad\n');
  writeFileSync(outside('release'), '');
  expect((await api.sessions.wait(session)).verdict).toBe('failed');

  rmSync(outside('runs'));
  expect((await session.turn({ 'a.txt': 'good\n' })).files).toEqual(['a.txt']);
  expect((await api.sessions.wait(session)).verdict).toBe('passed');
  expect(read('runs')).toBe('ran\n');
});

test("a file that the user saves during every pass is never taken for the checks' own @slow", async () => {
  // The user's saves, made only in the session's own folder, and just after the check has read the file.
  const autosave = '[ "$PWD" != "$(cat $OUT/cwd)" ] || echo more >> a.txt';
  const { api, open, outside, configure, trust, state } = await startChecked({
    check: `grep good a.txt && ${autosave}`,
  });
  const session = await open();
  writeFileSync(outside('cwd'), session.cwd);
  await session.turn({ 'b.txt': '1' });
  expect((await api.sessions.wait(session)).verdict).toBe('stale');

  configure({ quick: 'grep good a.txt', hangs: `${autosave}; sleep 600` }, 2);
  await trust();
  await api.checks.run(session);
  expect((await state(session)).results).toMatchObject([{ stale: true }, { outcome: 'timed-out', stale: false }]);
});

test('a check ends with a killed engine and its daemon at the next start, and landing notices that the checks are gone @slow @posix', async () => {
  const { open, written, engine, turnwise, repository } = await startChecked({
    slow: `node -e "${DAEMON}" > $OUT/daemon; echo $$ > $OUT/pid; sleep 600`,
  });
  const session = await open();
  await session.turn({ 'b.txt': '1' });
  const pid = Number(await written('pid'));
  engine.process.kill('SIGKILL');
  await once(engine.process, 'exit');
  await expect.poll(() => isRunning(pid)).toBe(false);
  const daemon = Number(await written('daemon'));
  expect(isRunning(daemon)).toBe(true);
  await turnwise.serve();
  expect(isRunning(daemon)).toBe(false);

  rmSync(path.join(repository, '.turnwise.json'));
  const land = async () => (await turnwise.run(['land', '--dry-run'], session.cwd)).stderr;
  expect(await land()).toContain('The checks that you trusted are gone');
  await turnwise.json(['trust'], repository);
  expect(await land()).not.toContain('Warning');
});

test('an agent cannot turn its gate off, and a stop with a block queued stops the gate @slow', async () => {
  const { api, open, turnwise, written } = await startChecked({ good: GOOD });
  const cli = path.join(import.meta.dirname, '../../../dist/node/cli.js');
  const script = `while read -r line; do echo bad > a.txt; node '${cli}' gate off 2> ~/../said; done`;
  writeFileSync(turnwise.data.settings, JSON.stringify({ agents: { sly: { command: 'sh', args: ['-c', script] } } }));
  const session = await open({ agent: 'sly' });
  await api.checks.setGate({ ...session, on: true });
  await session.keys('go\r');
  expect(await written('said')).toMatch(/Only the user can/);
  await expect.poll(async () => (await session.now()).gate).toMatchObject({ on: true, blocks: 1 });
  await turnwise.json(['stop']);
  expect(await turnwise.json(['gate'], session.cwd)).toMatchObject({
    stopped: expect.stringMatching(/session stopped/),
  });

  writeFiles(session.cwd, { 'a.txt': 'good\n' });
  await turnwise.json(['check'], session.cwd);
  await turnwise.json(['stop']);
  expect(await turnwise.json(['gate'], session.cwd)).toMatchObject({ on: true, stopped: null });
});

test('suggestions are adopted and trusted, and a malformed file names its line @slow', async () => {
  const { open, turnwise, repository } = await startChecked({}, { 'package.json': '{"scripts":{"test":"true"}}' });
  const session = await open();
  rmSync(path.join(repository, '.turnwise.json'));
  expect((await turnwise.run(['check'], session.cwd)).stderr).toMatch(/--adopt[^]*test: npm/);
  await turnwise.json(['check', '--adopt'], repository);
  expect(await turnwise.json(['trust', '--dry-run'], repository)).toMatchObject({
    status: 'trusted',
    checks: [{ name: 'test' }],
  });
  expect((await turnwise.run(['gate', 'on'], session.cwd)).stderr).toMatch(/shell session has no agent/);

  writeFiles(repository, { '.turnwise.json': '{\n"checks": [\n{ "name": "a" }]}' });
  for (const command of ['check', 'trust']) {
    expect(await turnwise.run([command], session.cwd)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/line 3: checks.0.run: expected a command/),
    });
  }
});
