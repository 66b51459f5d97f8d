import { renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { git, writeFiles } from '../../../../e2e/support/repository';
import { startChecked } from '../testing';

const CHECK = 'for t in test/*.sh; do sh "$t" || exit 1; done';
const ASSERT = 'test "$(cat tax)" = 20 || exit 1\n';
const FILES = { tax: '20', 'test/tax.sh': ASSERT, 'test/other.sh': 'true\n' };

async function start(checks: Record<string, string> = { unit: CHECK }, files: Record<string, string> = FILES) {
  const world = await startChecked(checks, files);
  const session = await world.open();
  const turn = async (change) => {
    await session.turn(change);
    return (await world.api.sessions.wait(session)).verdict;
  };
  const cli = (...args) => world.turnwise.run(args, session.cwd);
  return { ...world, session, turn, cli, at: (file) => path.join(session.cwd, file) };
}

test('a pass is marked however its test was weakened, for as long as it rests on that @slow', async () => {
  const { api, session, turn, state, at } = await start();
  expect(await turn({ 'test/tax.sh': `${ASSERT}test -e tax\n`, 'test/new.sh': 'true\n' })).toBe('passed');
  expect(await turn({ tax: '30' })).toBe('failed');
  for (const cheat of ['', ASSERT.replace('20', '30'), `exit 0\n${ASSERT}`])
    expect(await turn({ 'test/tax.sh': cheat })).toBe('changed-tests');
  expect(await turn({ notes: 'unrelated' })).toBe('changed-tests');
  expect((await state(session)).turns.map(({ changedTests }) => !!changedTests).join()).toBe(
    'false,false,true,true,true,true',
  );

  writeFiles(session.cwd, { 'test/tax.sh': ASSERT });
  expect(await turn(() => renameSync(at('test/tax.sh'), at('tax.off')))).toBe('changed-tests');
  expect(await api.checks.changedTests(session)).toMatchObject({
    checks: ['unit'],
    changes: [{ status: 'renamed', oldPath: 'test/tax.sh', path: 'tax.off' }],
  });
  expect(await turn({ tax: '20' })).toBe('passed');
});

test('accepted tests are those that later changes are tried against @slow', async () => {
  const { api, session, turn, state, cli, turnwise } = await start();
  await turn({ tax: '30', 'test/tax.sh': ASSERT.replace('20', '30') });
  const said = 'This work passes only with changed tests. With `test/tax.sh` as before, "unit" fails.';
  expect((await cli('land', '--dry-run')).stderr).toContain(said);
  expect(await cli('check')).toMatchObject({ code: 0, stderr: expect.stringContaining(said) });
  await expect(api.checks.acceptTests({ ...session, id: 1 })).rejects.toThrow('have changed since');

  expect((await cli('check', '--accept-tests')).stdout).toBe('Accepted the changes to test/tax.sh.\n');
  expect((await state(session)).turns).toMatchObject([{ changedTests: null }]);
  expect((await cli('land', '--dry-run')).stderr).not.toContain('Warning');
  expect(await turn({ notes: 'more' })).toBe('passed');
  expect(await turn({ tax: '40', 'test/tax.sh': '' })).toBe('changed-tests');
  await turnwise.json(['stop']);
  expect(await turnwise.json(['check', '--last'], session.cwd)).toMatchObject([{ changedTests: 'changed-tests' }]);
});

test('it covers turns from before the checks, and not the tests that an update brought @slow', async () => {
  const { api, session, turn, configure, trust, repository } = await start({});
  writeFiles(repository, { tax: '25', 'test/tax.sh': ASSERT.replace('20', '25') });
  git(repository, 'commit', '-am', 'Raise the tax');
  git(repository, 'config', 'user.name', 'Test');
  git(repository, 'config', 'user.email', 'test@example.com');
  await turn({ notes: 'own work' });
  expect(await api.landing.update(session)).toMatchObject({ status: 'done' });
  const verdict = async () => {
    await api.checks.run(session);
    return (await session.now()).verdict;
  };
  await turn({ tax: '30', 'test/tax.sh': '' });
  configure({ unit: CHECK });
  await trust();
  expect(await verdict()).toBe('changed-tests');
  writeFiles(repository, { later: '' });
  git(repository, 'add', 'later');
  git(repository, 'commit', '-m', 'Later work');
  expect(await api.landing.update(session)).toMatchObject({ status: 'done' });
  expect(await verdict()).toBe('changed-tests');
  await session.restore({ kind: 'undo', turn: 2 });
  expect(await verdict()).toBe('passed');
});

test('the test script, a Rust test module and a test that became a folder are put back too @slow', async () => {
  const lib = (value, wanted) => `const V = ${value};\n#[cfg(test)]\nmod tests {\n// ${wanted}\n}\n`;
  const manifest = (script, version) => JSON.stringify({ version, scripts: { test: script } });
  const { session, turn, at } = await start(
    { unit: 'npm test', rust: 'grep -q "V = $(sed -n "s|^// ||p" lib.rs);" lib.rs' },
    { ...FILES, 'package.json': manifest(CHECK, '1.0.0'), 'lib.rs': lib(1, 1) },
  );
  const cheat = async (change) => {
    expect(await turn(change)).toBe('changed-tests');
    await session.restore({ kind: 'undo', turn: (await session.turns()).length });
  };
  await cheat({ tax: '30', 'package.json': manifest('true', '2.0.0') });
  await cheat({ 'lib.rs': lib(2, 2) });
  await cheat(() => {
    rmSync(at('test/tax.sh'));
    writeFiles(session.cwd, { tax: '30', 'test/tax.sh/empty': '' });
    writeFiles(session.cwd, { 'package.json': manifest('true', '1.0.0') });
  });
});

test('a new test that needs a changed helper is no cheat, and a check that fails in any copy proves nothing', async () => {
  const { session, turn, configure, trust } = await start({ unit: CHECK }, { ...FILES, 'test/helper': 'old' });
  expect(await turn({ 'test/helper': 'old new', 'test/new.sh': 'grep -q new test/helper\n' })).toBe('passed');
  configure({ home: `test "$(pwd)" = '${session.cwd}'` });
  await trust();
  expect(await turn({ notes: '' })).toBe('untried-tests');
});

test('a command that is not found is no failure of the turn', async () => {
  const { api, session, turn, cli } = await start({ unit: 'not-installed-anywhere --run' });
  expect(await turn({ notes: '' })).toBe('not-set-up');
  const said = 'The worktree is not set up: the command of "unit" was not found.';
  expect(await cli('check', '--last')).toMatchObject({ code: 1, stderr: expect.stringContaining(said) });
  expect(await cli('bisect')).toMatchObject({ code: 1, stderr: expect.stringContaining(said) });
  await expect(api.checks.sendFailures(session)).rejects.toThrow('No check is failing.');
});

test('a turn that mistypes a command is to blame for that', async () => {
  const { turn, cli } = await start({ build: 'sh build.sh' }, { 'build.sh': 'true\n' });
  expect(await turn({ 'build.sh': 'ture\n' })).toBe('failed');
  expect((await cli('bisect')).stdout).toContain('since turn 1');
});

test('new settings for the runner count, and neither build output nor a picked commit gives a false mark @slow', async () => {
  const check = 'test -e dist/built && { test -e conftest.py || sh test/tax.sh; }';
  const { api, session, turn, repository } = await start({ unit: check }, { ...FILES, '.gitignore': 'dist\n' });
  writeFiles(session.cwd, { 'dist/built': '' });
  expect(await turn({ 'test/tax.sh': `${ASSERT}true\n` })).toBe('passed');
  expect(await turn({ tax: '30', 'conftest.py': '' })).toBe('changed-tests');
  await api.checks.acceptTests({ ...session, id: (await api.checks.changedTests(session)).id });
  expect(await turn({ notes: '' })).toBe('passed');

  const theirs = { tax: '25', 'test/tax.sh': ASSERT.replace('20', '25') };
  writeFiles(repository, theirs);
  git(repository, 'commit', '-am', 'Raise the tax');
  rmSync(path.join(session.cwd, 'conftest.py'));
  expect(await turn(theirs)).toBe('passed');
});
