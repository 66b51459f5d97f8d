import { existsSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createRepository, git, readFiles, writeFiles } from '../../e2e/support/repository';
import { shareEngine, startWorld } from '../../e2e/support/world';
import { resolveUrl } from './submodules';

shareEngine();

const ALLOW = ['-c', 'protocol.file.allow=always'];
const commit = (root, files = {}) => (
  writeFiles(root, files),
  git(root, 'add', '--all'),
  git(root, 'commit', '--message=More')
);

async function withLibrary() {
  const world = await startWorld();
  createRepository(`${world.repository}-lib`, { lib: 'one' });
  git(world.repository, ...ALLOW, 'submodule', 'add', '../shop-lib', 'lib');
  commit(world.repository);
  return world;
}

test('uncommitted changes in a submodule go along, and those that cannot are named @slow', async () => {
  const { repository, open } = await withLibrary();
  const lib = path.join(repository, 'lib');
  commit(lib, { newer: 'newer' });
  writeFiles(lib, { lib: 'edited', untracked: 'untracked' });
  createRepository(path.join(lib, 'clone'), { a: 'a' });
  git(repository, ...ALLOW, 'submodule', 'add', '../shop-lib', 'added');

  const { cwd, warnings } = await open({ withChanges: true });
  expect(git(path.join(cwd, 'lib'), 'rev-parse', 'HEAD')).toBe(git(lib, 'rev-parse', 'HEAD'));
  expect(readFiles(path.join(cwd, 'lib'))).toMatchObject({ lib: 'edited', newer: 'newer', untracked: 'untracked' });
  expect(warnings).toEqual([expect.stringMatching(/did not come along: added.* lib\/clone\//)]);
});

test("submodules come from the main checkout's objects, and an untouched one goes without a question @slow", async () => {
  const { api, repository, open } = await startWorld();
  const [inner, lib] = ['inner', 'lib'].map((name) => createRepository(`${repository}-${name}`, { [name]: name }));
  git(lib, ...ALLOW, 'submodule', 'add', inner, 'inner');
  commit(lib);
  git(repository, ...ALLOW, 'submodule', 'add', lib, 'vendor/lib');
  git(repository, ...ALLOW, 'submodule', 'update', '--init', '--recursive');
  commit(path.join(repository, 'vendor/lib'), { unpushed: 'unpushed' });
  commit(repository);
  for (const remote of [inner, lib]) rmSync(remote, { recursive: true });

  const session = await open();
  const checkedOut = path.join(session.cwd, 'vendor/lib');
  expect(session.warnings).toEqual([]);
  expect(readFiles(checkedOut)).toMatchObject({ lib: 'lib', unpushed: 'unpushed', 'inner/inner': 'inner' });
  expect(git(checkedOut, 'remote', 'get-url', 'origin')).toBe(lib);
  expect(git(checkedOut, 'rev-list', '--count', 'HEAD', '--not', '--remotes')).toBe('1');

  const remove = () => api.sessions.close({ ...session, removeWorktree: true });
  writeFiles(checkedOut, { 'inner/new': 'new' });
  expect(await remove()).toMatchObject({ losses: [{ path: 'vendor/lib', kind: 'nested-repository' }] });
  rmSync(path.join(checkedOut, 'inner/new'));
  expect(await remove()).toMatchObject({ status: 'closed' });
  expect(existsSync(path.join(repository, '.git/turnwise-modules'))).toBe(false);
  await api.sessions.resume(session);
  expect(readFiles(checkedOut)['inner/inner']).toBe('inner');
});

test("a submodule follows an update, and the user's config stays as it is @slow", async () => {
  const { turnwise, repository, open } = await withLibrary();
  const [session, editing] = [await open(), await open()];
  commit(path.join(editing.cwd, 'lib'), { own: 'own' });
  commit(path.join(repository, 'lib'), { lib: 'two' });
  commit(repository);
  for (const { id } of [session, editing]) await turnwise.run(['update', '--session', id]);
  expect([readFiles(session.cwd)['lib/lib'], git(session.cwd, 'status', '--short')]).toEqual(['two', '']);
  expect(readFiles(editing.cwd)['lib/own']).toBe('own');

  git(repository, 'submodule', 'deinit', '--force', 'lib');
  const config = git(repository, 'config', '--local', '--list');
  const { cwd } = await open();
  expect(git(path.join(cwd, 'lib'), 'remote', 'get-url', 'origin')).toBe(`${repository}-lib`);
  expect([readFiles(cwd)['lib/lib'], git(repository, 'config', '--local', '--list')]).toEqual(['two', config]);
});

test.for(['resumed', 'removed and resumed'])(
  "a deleted worktree that is %s keeps its submodule's commits @slow",
  async (how) => {
    const { api, open } = await withLibrary();
    const session = await open();
    const lib = path.join(session.cwd, 'lib');
    await session.turn(() => [commit(lib, { own: 'own' }), commit(session.cwd)]);
    const head = git(lib, 'rev-parse', 'HEAD');
    await api.sessions.close(session);
    rmSync(session.cwd, { recursive: true });
    if (how !== 'resumed') await api.sessions.close({ ...session, removeWorktree: true });
    expect((await api.sessions.resume(session)).warnings).toEqual([]);
    expect([git(lib, 'rev-parse', 'HEAD'), git(session.cwd, 'status', '--short')]).toEqual([head, '']);
  },
);

/** A session whose worktree was removed, with a submodule's commit that was pushed and that its remote then lost. */
async function withLostPush() {
  const world = await withLibrary();
  const session = await world.open();
  const [lib, remote] = [path.join(session.cwd, 'lib'), `${world.repository}-lib`];
  await session.turn(() => [commit(lib, { own: 'own' }), git(lib, 'push', 'origin', 'HEAD:refs/heads/f')]);
  const head = git(lib, 'rev-parse', 'HEAD');
  expect(await world.api.sessions.close({ ...session, removeWorktree: true })).toMatchObject({ status: 'closed' });
  git(remote, 'branch', '--delete', '--force', 'f');
  git(remote, 'gc', '--prune=now');
  const kept = path.join(world.repository, '.git/turnwise-modules', path.basename(session.cwd));
  return { ...world, session, lib, head, kept };
}

test("a submodule's pushed commit outlasts the remote's branch, the worktree and the snapshots @slow", async () => {
  const { api, project, session, lib, head, kept } = await withLostPush();
  expect((await api.sessions.resume(session)).warnings).toEqual([]);
  expect([git(lib, 'rev-parse', 'HEAD'), git(session.cwd, 'status', '--short')]).toEqual([head, '']);
  await api.sessions.close({ ...session, removeWorktree: true });
  expect((await api.snapshots.sweep({ early: project.id })).expired).toEqual([session.id]);
  expect(git(path.join(kept, 'lib'), 'show', `${head}:own`)).toBe('own');
});

test('a kept clone goes with its session, but only once its commits are somewhere else @slow', async () => {
  const { api, project, repository, open } = await withLibrary();
  const remote = `${repository}-lib`;
  const removed = async (name: string, then: (lib: string, push: () => void) => unknown) => {
    const session = await open();
    const lib = path.join(session.cwd, 'lib');
    const push = () => git(lib, 'push', 'origin', `HEAD:refs/heads/${name}`);
    await session.turn(() => [commit(lib, { [name]: name }), then(lib, push)]);
    await api.sessions.close({ ...session, removeWorktree: true, force: true });
    return { ...session, kept: path.join(repository, '.git/turnwise-modules', path.basename(session.cwd)) };
  };
  const deleted = await removed('deleted', (_, push) => push());
  const pushed = await removed('pushed', (_, push) => push());
  const unpushed = await removed('unpushed', () => {});
  const stashed = await removed('stashed', (lib, push) => [push(), writeFiles(lib, { lib: 'x' }), git(lib, 'stash')]);
  const amended = await removed('amended', (lib, push) => [git(lib, 'commit', '--amend', '--message=Again'), push()]);
  const kept = () => [deleted, pushed, unpushed, stashed, amended].map((one) => existsSync(one.kept));

  await api.sessions.delete({ sessionId: deleted.id, force: true });
  expect(kept()).toEqual([false, true, true, true, true]);
  expect((await api.snapshots.sweep({ early: project.id })).expired).toHaveLength(4);
  expect(kept()).toEqual([false, false, true, true, true]);

  git(path.join(unpushed.kept, 'lib'), 'push', 'origin', 'HEAD:refs/heads/late');
  renameSync(remote, `${remote}-offline`);
  await api.snapshots.sweep({});
  expect(kept()).toEqual([false, false, true, true, true]);
  git(path.join(repository, 'lib'), 'fetch', `${remote}-offline`, 'late:late');
  await api.snapshots.sweep({});
  expect(kept()).toEqual([false, false, false, true, true]);
});

test("a session does not expire once no clone has its submodule's commit @slow", async () => {
  const { api, project, kept } = await withLostPush();
  rmSync(kept, { recursive: true });
  expect(await api.snapshots.sweep({ early: project.id })).toMatchObject({
    expired: [],
    kept: [{ unheld: ['lib/own'] }],
  });
});

test.for([
  ['../lib.git', 'https://host/org/shop.git', 'https://host/org/lib.git'],
  ['../../other/lib', 'git@host:org/shop/', 'git@host:other/lib'],
  ['./lib', '/code/shop', '/code/shop/lib'],
  ['https://host/lib', '/code/shop', 'https://host/lib'],
])('%s from %s is %s', ([url, base, whole]) => {
  expect(resolveUrl(url, base)).toBe(whole);
});
