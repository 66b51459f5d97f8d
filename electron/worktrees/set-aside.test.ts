import { execSync } from 'node:child_process';
import {
  appendFileSync,
  chmodSync,
  existsSync,
  linkSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { xattr } from '../../e2e/support/xattr';
import { git, readFiles, writeFiles } from '../../e2e/support/repository';
import { startWorld } from '../../e2e/support/world';
import { startChecked } from '../features/checks/testing';
import { moveAllInto } from './move-files';

const RULES = 'build/\nout/\ndist/\ncoverage/\ntarget/\nnode_modules/\n.env*\n';
const TAG = 'Signature: 8a477f597d28d172789f06886806bc55';

test('only what is known to be reproducible is deleted, and the rest comes back before the set-up and outlasts it @slow', async () => {
  const made = (folder) => `mkdir -p ${folder} && echo made > ${folder}/made`;
  const config = {
    setup: `${made('dist')} && ${made('edited/dist')} && ${made('added/dist')} && (cat out/results.csv || true)`,
    checks: [
      { name: 'test', run: `${made('coverage')} && ${made('out')} && mkdir -p moved/out && mv mine moved/out/` },
    ],
  };
  const { turnwise, api, repository, open } = await startWorld({
    '.gitignore': RULES,
    '.turnwise.json': JSON.stringify(config),
  });
  await turnwise.run(['trust'], repository);
  const session = await open();
  const work = {
    'src/build/compile.ts': 'source',
    'out/results.csv': '0.93',
    'edited/dist/made': 'mine\n',
    'added/dist/notes': 'notes',
    'node_modules/patch.js': 'patch',
  };
  writeFiles(repository, { 'same/build/a': 'a', 'same/build/more': 'more' });
  await session.turn({ ...work, mine: 'mine', 'same/build/a': 'a', 'target/CACHEDIR.TAG': TAG, 'target/app': 'app' });
  await turnwise.run(['check', '--session', session.id]);

  const { setAside } = await api.sessions.close({ ...session, removeWorktree: true });
  const own = ['added/dist/', 'edited/dist/', 'moved/out/', 'node_modules/', 'out/', 'src/build/'];
  expect(setAside).toEqual([...own, 'coverage/', 'dist/'].sort());
  await api.settings.update({ retentionDays: 0 });
  expect(await api.snapshots.sweep({})).toMatchObject({
    expired: [],
    kept: [{ id: session.id, setAside: own, unheld: [] }],
  });

  await api.sessions.resume(session);
  expect(await api.setup.output(session)).toContain('0.93');
  const files = readFiles(session.cwd);
  expect(files).toMatchObject({ ...work, 'moved/out/mine': 'mine', 'coverage/made': 'made\n' });
  expect(['target/app', 'same/build/a'].filter((file) => file in files)).toEqual([]);
  expect((await api.snapshots.sweep({ dryRun: true })).kept).toEqual([]);
});

test("a resume gives back the copies of the main checkout's files and the links to them, or names them @slow @posix", async () => {
  const { api, repository, open } = await startWorld({ '.gitignore': '.env*\ndata\nkeys\n' });
  const copies = { '.env': 'A=1\n', '.env.old': 'A=0\n', 'keys/id': 'id\n' };
  writeFiles(repository, { ...copies, 'data/rows': 'rows\n' });
  const session = await open();
  await session.turn(copies);
  symlinkSync(`${repository}/data`, `${session.cwd}/data`);
  expect((await api.sessions.close({ ...session, removeWorktree: true })).setAside).toEqual(['data']);
  writeFiles(repository, { '.env': 'A=2\n' });
  rmSync(`${repository}/.env.old`);
  expect((await api.sessions.resume(session)).warnings).toEqual([
    expect.stringMatching(/the same: \.env(,| and) \.env\.old\.$/),
  ]);
  expect(existsSync(`${session.cwd}/.env`)).toBe(false);
  expect(readFileSync(`${session.cwd}/keys/id`, 'utf8')).toBe('id\n');
  expect(readlinkSync(`${session.cwd}/data`)).toBe(`${repository}/data`);
});

test.for(['out/results.csv', 'out/results.json'])(
  'what the user writes while a check runs, such as %s, is set aside, keeps the session and comes back @slow',
  async (results) => {
    const { api, open, written, outside } = await startChecked(
      { wait: 'echo >> $OUT/running; until [ -e $OUT/release ]; do sleep 0.05; done' },
      { '.gitignore': `${RULES}data/\n*.local\n` },
    );
    const session = await open();
    await session.turn({ x: 'x', 'node_modules/a/index.js': 'a', 'node_modules/.yarn-integrity': '' });
    await written('running');
    const mine = { '.env': 'KEY=1', 'data/db.sqlite': 'rows', 'n.local': 'mine', [results]: '0.93' };
    writeFiles(session.cwd, { ...mine, 'node_modules/a/index.js': 'patched' });
    writeFileSync(outside('release'), '');
    await api.sessions.wait(session);

    const { setAside } = await api.sessions.close({ ...session, removeWorktree: true });
    const kept = ['.env', 'data/', 'n.local', 'node_modules/a/index.js', 'out/'];
    expect(setAside.sort()).toEqual(kept);
    expect((await api.snapshots.sweep({ dryRun: true })).kept[0].setAside.sort()).toEqual(kept);
    await api.sessions.resume(session);
    expect(readFiles(session.cwd)).toMatchObject(mine);
  },
);

test('build output and empty folders come back, give way to a new set-up, and expire with the session @slow', async () => {
  const config = {
    setup: 'cp .env.example .env; mkdir -p dist; echo $$ > dist/app.js; echo $$ > dist/robots.txt',
    checks: [{ name: 'test', run: 'mkdir -p reports; echo $$ > reports/junit.xml' }],
  };
  const { turnwise, api, repository, open } = await startWorld({
    '.gitignore': '.env\ndist/\nreports/\ntmp/\n',
    '.env.example': 'KEY=',
    '.turnwise.json': JSON.stringify(config),
  });
  await turnwise.run(['trust'], repository);
  const session = await open();
  mkdirSync(path.join(session.cwd, 'tmp/pids'), { recursive: true });
  for (const _ of [1, 2]) await api.checks.run(session);
  const before = readFiles(session.cwd);
  const remove = async () => (await api.sessions.close({ ...session, removeWorktree: true })).setAside;

  expect(await remove()).toEqual(['.env', 'dist/', 'reports/', 'tmp/']);
  await api.sessions.resume(session);
  expect(existsSync(path.join(session.cwd, 'tmp/pids'))).toBe(true);
  expect(readFiles(session.cwd)['reports/junit.xml']).toBe(before['reports/junit.xml']);
  expect(readFiles(session.cwd)['dist/app.js']).not.toBe(before['dist/app.js']);

  await remove();
  await api.settings.update({ retentionDays: 0 });
  expect(await api.snapshots.sweep({})).toMatchObject({ expired: [session.id], kept: [] });
  expect(existsSync(turnwise.data.session(session.id))).toBe(false);
});

test('a patch that follows an install at once is set aside, also past another install @slow @posix', async () => {
  const { turnwise, api, open } = await startWorld({
    '.gitignore': RULES,
    'package.json': '{}',
    'a/package.json': '{ "name": "a", "version": "1.0.0", "bin": "index.js" }',
    'a/index.js': 'a',
    'b/package.json': '{ "name": "b", "version": "1.0.0" }',
    'b/index.js': 'b',
  });
  const session = await open();
  const npm = 'npm install --install-links --offline --no-audit --no-fund --no-update-notifier';
  await session.turn(() => {
    for (const name of ['a', 'b']) {
      execSync(`${npm} ./${name}`, { cwd: session.cwd, env: { PATH: process.env.PATH, HOME: turnwise.home } });
      appendFileSync(path.join(session.cwd, 'node_modules', name, 'index.js'), 'patch');
    }
  });
  expect((await api.sessions.close({ ...session, removeWorktree: true })).setAside).toEqual([
    'node_modules/a/index.js',
    'node_modules/b/index.js',
  ]);
});

test('what finds its place taken, or is no longer ignored, stays aside until the user lets it go @slow', async () => {
  const { turnwise, api, repository, open } = await startWorld({ '.gitignore': RULES });
  const session = await open({ name: 'Work' });
  await session.turn({ a: 'a', '.env': 'KEY=1', 'out/taken': 'mine', 'out/free': 'free' });
  // It leads to the file that is about to go, and so is no copy of it.
  symlinkSync(path.join(session.cwd, '.env'), path.join(repository, '.env'));
  await api.sessions.close({ ...session, removeWorktree: true, force: true });
  rmSync(path.join(repository, '.env'));
  git(repository, 'switch', session.branch);
  writeFiles(repository, { '.gitignore': 'out/\n', 'out/taken': 'committed' });
  git(repository, 'add', '--all', '--force');
  git(repository, 'commit', '--message=Later');
  git(repository, 'switch', 'main');

  const run = async (...args) => (await turnwise.run([...args, '--session', 'Work'])).stderr;
  expect(await run('resume')).toMatch(/did not come back.*\n {2}\.env\n {2}out\/\n/);
  expect(readFiles(session.cwd)).toEqual({
    a: 'a',
    '.gitignore': 'out/\n',
    'out/free': 'free',
    'out/taken': 'committed',
  });
  const [{ folder }] = (await api.snapshots.sweep({ dryRun: true })).kept;
  expect(readFiles(folder)).toMatchObject({ '1/.env': 'KEY=1', '1/out/taken': 'mine' });

  expect(await run('gc', '--force')).toContain('is open');
  await run('close');
  expect(await run('gc')).toContain('"Work" is kept back. It has files set aside: .env, out/.');
  expect(await run('gc', '--force')).toContain('1 session expired');
  expect(existsSync(folder)).toBe(false);
});

test('a file whose ignore rule was undone is set aside and not committed, and stays if removal fails', async () => {
  const { api, repository, open } = await startWorld();
  const session = await open();
  await session.turn({ '.gitignore': '.env\n', '.env': 'KEY=1' });
  await session.restore({ kind: 'undo', turn: 1 });
  await session.turn({ work: 'work' });
  const lock = git(session.cwd, 'rev-parse', '--path-format=absolute', '--git-path', 'index.lock');
  writeFileSync(lock, '');
  await expect(api.sessions.close({ ...session, removeWorktree: true })).rejects.toThrow('was kept');
  expect(readFiles(session.cwd)['.env']).toBe('KEY=1');
  rmSync(lock);
  expect(await api.sessions.close({ ...session, removeWorktree: true })).toMatchObject({ setAside: ['.env'] });
  expect(git(repository, 'ls-tree', '--name-only', session.branch)).toBe('README.md\nwork');
});

test('a file is not named as set aside while its folder is back with it @slow', async () => {
  const { api, open } = await startWorld({ '.gitignore': '.venv/\n' });
  const session = await open();
  await session.turn({ '.venv/pyvenv.cfg': 'home = /usr', '.venv/bin/activate': 'hash -r\n' });
  await session.turn({ '.venv/mine.py': 'mine' });
  await api.sessions.close({ ...session, removeWorktree: true, force: true });
  const named = async () => (await api.snapshots.sweep({ dryRun: true })).kept.flatMap(({ setAside }) => setAside);
  expect(await named()).toContain('.venv/mine.py');
  await api.sessions.resume(session);
  expect([readFileSync(`${session.cwd}/.venv/mine.py`, 'utf8'), await named()]).toEqual(['mine', []]);
});

test('what was written into installed packages or a cache is set aside, and what their tools wrote is not @slow', async () => {
  const config = { checks: [{ name: 'build', run: 'mkdir -p node_modules/.made; echo made > node_modules/.made/x' }] };
  const { turnwise, api, repository, open } = await startWorld({
    '.gitignore': `${RULES}.venv/\n`,
    '.turnwise.json': JSON.stringify(config),
  });
  await turnwise.run(['trust'], repository);
  const session = await open();
  const activate = { '.venv/bin/activate': 'hash -r 2> /dev/null\nexport KEY=1\n' };
  const site = '.venv/lib/site-packages';
  const installed = (name) => ({
    [`node_modules/${name}/index.js`]: name,
    [`node_modules/.bin/${name}`]: name,
    [`${site}/${name}/api.py`]: name,
    [`${site}/${name}-1.dist-info/RECORD`]: `${name}/api.py,sha256=x,1\n${name}-1.dist-info/RECORD,,\n`,
    'node_modules/.yarn-integrity': name,
  });
  await session.turn({
    '.venv/pyvenv.cfg': 'home = /usr',
    ...activate,
    'target/CACHEDIR.TAG': TAG,
    'node_modules/mine/index.js': 'no tool',
    ...installed('a'),
  });
  const edits = {
    [`${site}/a/__pycache__/notes.md`]: 'notes',
    [`${site}/a/api.py`]: 'patched',
    'node_modules/.cache/mine/results.csv': 'results',
    'node_modules/.cache/notes.md': 'notes',
    'node_modules/.scratch/try.js': 'try',
    'node_modules/a/index.js': 'patched',
    'target/notes.md': 'notes',
  };
  await session.turn(edits);
  const state = {
    'node_modules/.cache/a/x': '',
    'node_modules/.b-temp/x': '',
    'node_modules/.tmp/app.tsbuildinfo': '',
    [`${site}/a/__pycache__/api.pyc`]: '',
    'target/debug/deps/x': '',
    'target/debug/app': '\x7fELF',
  };
  await session.turn({ ...installed('b'), ...state });
  await turnwise.run(['check', '--session', session.id]);

  expect((await api.sessions.close({ ...session, removeWorktree: true })).setAside).toEqual([
    ...Object.keys({ ...activate, ...edits }),
    'node_modules/.made/x',
  ]);
  await api.sessions.resume(session);
  const [{ folder }] = (await api.snapshots.sweep({ dryRun: true })).kept;
  expect(readFiles(path.join(folder, '1'))).toEqual({ ...activate, ...edits });
});

const OTHER_DISK = '/dev/shm';

test.runIf(existsSync(OTHER_DISK) && statSync(OTHER_DISK).dev !== statSync(tmpdir()).dev)(
  'files move across file systems with their modes, ACLs and links, also after a move that was cut short',
  async () => {
    const [from, to] = [OTHER_DISK, tmpdir()].map((parent) => mkdtempSync(path.join(parent, 'move-')));
    onTestFinished(() => [from, to].forEach((folder) => rmSync(folder, { recursive: true })));
    writeFiles(from, { 'a/out/run': 'run', 'a/out/copied': 'copied', 'a/out/deep/é': 'deep' });
    writeFiles(to, { 'a/out/copied': 'copied', 'a/out/.turnwise-tmp-moving': 'ru' });
    chmodSync(path.join(from, 'a/out/run'), 0o500);
    mkdirSync(path.join(from, 'a/out/empty'));
    symlinkSync('run', path.join(from, 'a/out/link'));
    const acl = Buffer.from(
      '0200000001000700ffffffff02000600d204000004000000ffffffff10000600ffffffff20000000ffffffff',
      'hex',
    );
    for (const name of ['deep', 'deep/é'])
      xattr().setAttributeSync(path.join(from, 'a/out', name), 'system.posix_acl_access', acl);

    linkSync(path.join(from, 'a/out/run'), path.join(from, 'twin'));

    await moveAllInto(from, to, ['a/out/', 'twin']);
    expect(readFiles(to)).toEqual({
      'a/out/copied': 'copied',
      'a/out/deep/é': 'deep',
      'a/out/link': 'run',
      'a/out/run': 'run',
      twin: 'run',
    });
    expect(statSync(path.join(to, 'twin')).ino).toBe(statSync(path.join(to, 'a/out/run')).ino);
    const at = (name) => path.join(to, 'a/out', name);
    expect([statSync(at('run')).mode & 0o777, readlinkSync(at('link')), existsSync(at('empty'))]).toEqual([
      0o500,
      'run',
      true,
    ]);
    expect(['deep', 'deep/é'].map((name) => xattr().getAttributeSync(at(name), 'system.posix_acl_access'))).toEqual([
      acl,
      acl,
    ]);
    expect(existsSync(path.join(from, 'a/out'))).toBe(false);
  },
);
