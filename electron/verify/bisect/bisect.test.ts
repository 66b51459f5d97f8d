import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { isRunning } from '../../../e2e/support/processes';
import { readFiles, writeFiles } from '../../../e2e/support/repository';
import { startChecked } from '../testing';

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

test('names the turn among 64 in at most 9 runs, with an edit before every turn', async () => {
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
}, 180_000);

test('recorded results save runs, and each kind of cause has its sentence for as long as it holds', async () => {
  const { api, session, bisect, shown, turn, turnwise } = await start({ other: 'true', good: GOOD });
  for (const state of ['good 1', 'bad', 'good 3']) await turn({ 'a.txt': `${state}\n` });
  await turn({ 'a.txt': 'bad 4\n' });
  await turn({ 'b.txt': 'later\n' });
  const before = readFiles(session.cwd);
  expect(await turnwise.run(['bisect'], session.cwd)).toMatchObject({
    code: 0,
    stdout: '`grep good a.txt` has failed since turn 4, which changed `a.txt`. It passes without that turn.\n',
    stderr: expect.stringContaining('good: Run 1: the present files without turn 4\n`turnwise undo 4`'),
  });
  expect(await turnwise.json(['bisect', '--check', 'good'], session.cwd)).toMatchObject({
    turn: 4,
    passesWithout: true,
    runs: 1,
  });
  expect([readFiles(session.cwd), readdirSync(turnwise.data.bisect)]).toEqual([before, []]);
  await expect(bisect('god')).rejects.toThrow('The project has: other, good.');

  expect((await shown()).finding.turn).toBe(4);
  await session.restore({ kind: 'undo', turn: 4 });
  await expect.poll(shown).toEqual({ running: null, finding: null });
  expect((await bisect()).text).toBe('Every check passes on the files as they are now.');

  await session.restore({ kind: 'redo', turn: 4 });
  expect((await bisect()).text).toContain('since the restore “Put turn 4 back”, which changed `a.txt`. No turn');

  await turn({ 'a.txt': 'good 6\n' });
  await turn({ 'a.txt': 'bad 7\n' });
  await turn({ 'a.txt': 'bad 8\n' });
  expect(await bisect()).toMatchObject({ turn: 7, passesWithout: null, without: 'conflicts', runs: 0 });

  writeFiles(session.cwd, { 'a.txt': 'good by hand\n' });
  await api.checks.run(session);
  writeFiles(session.cwd, { 'a.txt': 'bad by hand\n' });
  expect((await bisect()).text).toContain('since an edit outside a turn, after turn 8, which changed `a.txt`.');
});

test('an undone turn, a scratch folder and a flaky check get no turn blamed, and no untrusted command runs', async () => {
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

test('Ctrl+C, a caller that leaves and a crash each end the check and leave no scratch folder', async () => {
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

test('a finding is queued for the agent with its output', async () => {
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
