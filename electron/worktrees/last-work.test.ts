import { mkdirSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { git, readFiles, writeFiles } from '../../e2e/support/repository';
import { landingWorld, lines } from '../features/landing/testing';

const WORK = { 'a.txt': lines({ 1: 'mine' }), 'new.txt': 'new\n' };

async function setUp(files?) {
  const world = await landingWorld(files);
  await world.api.settings.update({ retentionDays: 0 });
  const close = (session, removeWorktree = true) => world.api.sessions.close({ ...session, removeWorktree });
  /** The files that keep a session from expiring, or null if it would. */
  const unheld = async ({ id }) =>
    (await world.api.snapshots.sweep({ discard: id, dryRun: true })).kept[0]?.unheld ?? null;
  const prune = () => {
    git(world.repository, 'reflog', 'expire', '--expire=now', '--all');
    git(world.repository, 'gc', '--prune=now');
  };
  return { ...world, close, unheld, prune };
}

test('a branch that is deleted, reset or moved keeps the session back, and resume has all of the work @slow', async () => {
  const { api, project, repository, open, close, commit, prune } = await setUp();
  const session = await open();
  await session.turn({ 'a.txt': WORK['a.txt'] });
  writeFiles(session.cwd, WORK);
  commit({ 'theirs.txt': 'theirs\n' });
  for (const lose of [
    (branch) => git(repository, 'branch', '-D', branch),
    (branch) => git(repository, 'branch', '--force', branch, 'main~'),
    (branch) => (git(repository, 'branch', '--force', branch, 'main'), prune()),
  ]) {
    const { branch } = await close(session);
    lose(branch);
    const before = git(repository, 'for-each-ref').split('\n');
    expect(await api.snapshots.sweep({ early: project.id })).toMatchObject({
      expired: [],
      kept: [{ unheld: Object.keys(WORK) }],
    });
    await api.sessions.resume(session);
    expect(readFiles(session.cwd)).toEqual(WORK);
    expect(git(repository, 'for-each-ref').split('\n')).toEqual(expect.arrayContaining(before));
  }
});

test('a file too large for snapshots comes back after its branch was reset', async () => {
  const { api, repository, open, close } = await setUp();
  await api.settings.update({ maxFileMegabytes: 1 });
  const session = await open();
  await session.turn({ large: 'x'.repeat(2 ** 21) });
  await close(session);
  git(repository, 'branch', '--force', session.branch, 'main');
  await api.sessions.resume(session);
  expect(readFiles(session.cwd).large).toHaveLength(2 ** 21);
});

test('files too large for snapshots outlast their commit, and keep the session only once that is gone @slow', async () => {
  const { api, repository, open, close, prune } = await setUp();
  await api.settings.update({ maxFileMegabytes: 1 });
  const session = await open();
  const large = { 'a.txt': 'a'.repeat(2 ** 21), 'new/large': 'x'.repeat(2 ** 21) };
  const kept = async () => (await api.snapshots.sweep({ dryRun: true })).kept.flatMap(({ setAside }) => setAside);
  await session.turn(large);
  expect([(await close(session)).setAside, await kept()]).toEqual([[], []]);
  await api.sessions.resume(session);

  await close(session);
  git(repository, 'branch', '-D', session.branch);
  prune();
  expect(await kept()).toEqual(Object.keys(large));
  expect((await api.sessions.resume(session)).warnings).toEqual([]);
  expect([readFiles(session.cwd), await kept()]).toEqual([large, []]);
});

test('a resume names a large file that went with a deleted worktree', async () => {
  const { api, open } = await setUp();
  await api.settings.update({ maxFileMegabytes: 1 });
  const session = await open();
  await session.turn({ large: 'x'.repeat(2 ** 21), small: 'small' });
  rmSync(session.cwd, { recursive: true });
  expect((await api.sessions.resume(session)).warnings).toEqual([expect.stringContaining('not brought back: large')]);
});

test('a branch that was rebased or carried on is resumed as it is', async () => {
  const { api, repository, open, close, commit, unheld } = await setUp();
  const session = await open();
  await session.turn(WORK);
  await close(session);
  commit({ 'a.txt': lines({ 20: 'theirs' }) });
  git(repository, 'rebase', 'main', session.branch);
  commit({ 'new.txt': 'rewritten\n' });
  git(repository, 'switch', 'main');
  expect(await unheld(session)).toBeNull();
  expect((await api.sessions.resume(session)).branch).toBe(session.branch);
  expect(readFiles(session.cwd)).toEqual({ 'a.txt': lines({ 1: 'mine', 20: 'theirs' }), 'new.txt': 'rewritten\n' });
});

test('without its base commit, a session is rebuilt on the nearest one, and reverts nothing newer @slow', async () => {
  const { api, repository, open, close, commit, prune, read } = await setUp();
  const session = await open();
  await session.turn(WORK);
  await close(session);
  git(repository, 'commit', '--amend', '--message=Reworded');
  commit({ 'a.txt': lines({ 20: 'theirs' }), 'theirs.txt': 'theirs\n' });
  git(repository, 'branch', '-D', session.branch);
  prune();
  await api.sessions.resume(session);
  expect(readFiles(session.cwd)).toEqual(WORK);
  await session.landed();
  expect([read('a.txt'), read('theirs.txt')]).toEqual([lines({ 1: 'mine', 20: 'theirs' }), 'theirs\n']);
});

test('work that was squashed onto a base that moved on is held, through filters and line ends', async () => {
  const { api, repository, open, close, commit, unheld, prune } = await setUp();
  git(repository, 'config', 'filter.turn.clean', 'tr a-z n-za-m');
  git(repository, 'config', 'filter.turn.smudge', 'tr a-z n-za-m');
  const session = await open();
  const rules = '*.dos text eol=crlf\n*.secret filter=turn\n';
  await session.turn({ ...WORK, '.gitattributes': rules, 'a "é.dos': 'a\r\nb\r\n', 'key.secret': 'key\n' });
  await close(session);
  git(repository, 'mv', 'a.txt', 'b.txt');
  commit({ 'b.txt': lines({ 20: 'theirs' }) });
  git(repository, 'merge', '--squash', session.branch);
  git(repository, 'commit', '--message=Squashed');
  commit({ 'b.txt': lines({ 1: 'changed again' }), 'new.txt': 'changed again\n' });
  git(repository, 'branch', '-D', session.branch);
  prune();
  expect(await unheld(session)).toBeNull();

  const tip = git(repository, 'rev-parse', 'main');
  git(repository, 'reset', '--hard', 'main~2');
  expect(await unheld(session)).toHaveLength(5);
  git(repository, 'reset', '--hard', tip);
  expect((await api.snapshots.sweep({})).expired).toEqual([session.id]);
});

test('work that a hook rewrote as it landed is held', async () => {
  const { repository, open, close, hook, unheld } = await setUp();
  hook('pre-commit', 'echo formatted > new.txt; git add new.txt');
  const session = await open();
  await session.turn(WORK);
  await session.landed();
  await close(session);
  git(repository, 'branch', '-D', session.branch);
  expect(await unheld(session)).toBeNull();
});

test.each([true, false])('a folder that stays holds the work only while it has it (worktree: %s)', async (worktree) => {
  const { api, open, close, unheld } = await setUp();
  const session = await open({ worktree });
  await session.turn(WORK);
  await close(session, false);
  writeFiles(session.cwd, { 'a.txt': lines({ 1: 'mine', 9: 'more' }) });
  expect(await unheld(session)).toBeNull();
  git(session.cwd, 'clean', '--force');
  expect(await api.snapshots.sweep({})).toMatchObject({ expired: [], kept: [{ unheld: ['new.txt'] }] });

  await api.sessions.resume(session);
  const [{ setAside, folder }] = (await api.snapshots.sweep({ dryRun: true })).kept;
  expect([setAside, readFiles(folder)['1/new.txt']]).toEqual([['new.txt'], 'new\n']);
});

test('a worktree that is deleted after closing is rebuilt, whatever is put in its place', async () => {
  const { api, repository, open, close } = await setUp({ 'a.txt': lines(), '.gitignore': '.next/\n' });
  const session = await open();
  const { cwd, branch } = session;
  await session.turn(WORK);
  for (const putBack of [
    () => mkdirSync(cwd),
    () => git(repository, 'worktree', 'add', '--force', cwd, branch),
    () => writeFiles(cwd, { '.next/trace': 'trace' }),
  ]) {
    await close(session, false);
    rmSync(cwd, { recursive: true });
    putBack();
    expect((await api.snapshots.sweep({})).expired).toEqual([]);
    await api.sessions.resume(session);
    expect(readFiles(cwd)).toMatchObject(WORK);
  }
  expect([readFiles(cwd)['.next/trace'], (await api.snapshots.sweep({})).kept]).toEqual(['trace', []]);
});

test('after a fresh clone, a worktree that stayed is taken over and one that was removed is rebuilt @slow', async () => {
  const { turnwise, api, repository, open, close, read } = await setUp();
  const [stayed, removed] = [await open(), await open()];
  for (const session of [stayed, removed]) {
    await session.turn({ [session.id]: 'work\n' });
    await close(session, session === removed);
  }
  git(turnwise.home, 'clone', '--no-local', '--single-branch', repository, 'fresh');
  rmSync(repository, { recursive: true });
  renameSync(path.join(turnwise.home, 'fresh'), repository);
  for (const session of [stayed, removed]) {
    await api.sessions.resume(session);
    expect(git(session.cwd, 'status', '--short', '--branch')).toBe(`## ${session.branch}\n?? ${session.id}`);
    await session.landed();
    expect([read(session.id), (await close(session)).status]).toEqual(['work\n', 'closed']);
  }
  expect(git(repository, 'worktree', 'list').split('\n')).toHaveLength(1);
});

test("a fresh clone in the place of the user's checkout sets aside what the old one had not committed", async () => {
  const { turnwise, api, repository, open } = await setUp();
  writeFiles(repository, { 'older.txt': 'from before the session\n' });
  const session = await open({ worktree: false });
  await session.turn(WORK);
  const fresh = path.join(turnwise.home, 'fresh');
  git(turnwise.home, 'clone', repository, fresh);
  renameSync(repository, `${repository}-old`);
  renameSync(fresh, repository);
  await session.turn({ 'later.txt': 'later\n' });
  expect((await api.snapshots.sweep({ dryRun: true })).kept).toMatchObject([
    { setAside: ['a.txt', 'older.txt', 'new.txt'] },
  ]);
});
