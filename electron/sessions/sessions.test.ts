import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { isRunning } from '../../e2e/support/processes';
import { git, onCheckOut, readFiles, writeFiles } from '../../e2e/support/repository';
import { drive } from '../../e2e/support/drive';
import { script } from '../../e2e/support/script';
import { newWorld, startWorld } from '../../e2e/support/world';

describe('adding a project', () => {
  test('finds the same repository from a subfolder, a worktree and ~', async () => {
    const { api, project, repository, open } = await startWorld({ 'src/a': '' });
    for (const folder of [path.join(repository, 'src'), (await open()).cwd, '~/shop']) {
      expect(await api.projects.add({ folder })).toEqual({
        id: project.id,
        name: 'shop',
        label: 'shop',
        root: repository,
        branch: 'main',
      });
    }
  });

  test('says what to do about a folder that will not do', async () => {
    const { api, turnwise, repository } = await startWorld();
    const add = (folder) => api.projects.add({ folder });
    const plain = path.join(turnwise.home, 'plain');
    await expect(add(plain)).rejects.toThrow(/no folder/);
    await expect(add(path.join(repository, 'README.md'))).rejects.toThrow(/is a file/);
    mkdirSync(plain);
    await expect(add(plain)).rejects.toThrow(/git init/);
    git(plain, 'init');
    await expect(add(plain)).rejects.toThrow(/no commit yet.*first commit/);
    await expect(add('/')).rejects.toThrow(/root of a disk/);
    await expect(add('~')).rejects.toThrow(/home folder/);
    git(turnwise.home, 'init');
    mkdirSync(path.join(turnwise.home, 'notes'));
    await expect(add('~/notes')).rejects.toThrow(/home folder/);
  });

  test.each([
    ['echo git version 2.30.1', /needs git 2\.\d+ or newer, and found 2\.30\.1\. Update/],
    ['exit 127', /found none\. Install/],
  ])('says what to do about git that answers `%s`', async (body, message) => {
    const turnwise = newWorld();
    const repository = turnwise.repository();
    script(path.join(turnwise.bin, 'git'), body);
    const result = await turnwise.run(['new', '--agent', 'shell'], repository);
    expect(result).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
  });
});

describe('a new session', () => {
  test('gets a branch and a worktree under the data folder, and leaves the checkout as it was', async () => {
    const { turnwise, repository, open } = await startWorld();
    writeFiles(repository, { 'README.md': 'unsaved' });
    const index = readFileSync(path.join(repository, '.git/index'));
    const sessions = await Promise.all([open(), open(), open({ name: 'Fix the café' })]);

    expect(new Set(sessions.map(({ name }) => name))).toEqual(new Set(['Shell', 'Shell 2', 'Fix the café']));
    expect(sessions[2].branch).toMatch(/^turnwise\/fix-the-cafe-\w+$/);
    for (const { cwd, branch } of sessions) {
      expect(cwd.startsWith(turnwise.data.worktrees)).toBe(true);
      expect([git(cwd, 'branch', '--show-current'), readFiles(cwd)]).toEqual([branch, { 'README.md': '# Shop\n' }]);
    }
    expect(readFiles(repository)).toEqual({ 'README.md': 'unsaved' });
    expect(readFileSync(path.join(repository, '.git/index'))).toEqual(index);
  });

  test('can start from a base, or in the checkout itself', async () => {
    const { repository, open } = await startWorld();
    git(repository, 'tag', 'v1');
    git(repository, 'commit', '--allow-empty', '--message=Later');
    expect(git((await open({ base: 'v1' })).cwd, 'log', '--format=%s')).toBe('Start');
    expect(await open({ worktree: false })).toMatchObject({ cwd: repository, branch: 'main', ownWorktree: false });
  });

  test('that cannot start leaves nothing behind', async () => {
    const { api, turnwise, repository, open } = await startWorld();
    writeFileSync(turnwise.data.settings, JSON.stringify({ agents: { aider: { command: 'no-such-command' } } }));
    await expect(open({ agent: 'aider' })).rejects.toThrow(/`no-such-command` is not on your PATH/);
    await expect(open({ agent: 'nobody' })).rejects.toThrow(/Choose one of: .*aider, shell/);
    await expect(open({ base: '--all' })).rejects.toThrow(/no branch, tag or commit "--all"/);
    await expect(open({ addDirs: ['/no/such'] })).rejects.toThrow(/no folder/);
    await expect(open({ name: ' ' })).rejects.toThrow(/cannot be empty/);
    onCheckOut(repository, 'echo the filter says no >&2; exit 1');
    await expect(open()).rejects.toThrow(/the filter says no/);

    expect(await api.sessions.list()).toEqual([]);
    expect(git(repository, 'branch', '--format=%(refname:short)')).toBe('main');
    expect(git(repository, 'worktree', 'list').split('\n')).toHaveLength(1);
  });

  test("finds an agent that is only on the login shell's PATH, and passes arguments as they are @posix", async () => {
    const turnwise = newWorld();
    writeFiles(turnwise.home, { 'tools/mine': '', '.profile': `export PATH=~/tools:${turnwise.env.PATH}` });
    script(path.join(turnwise.home, 'tools/mine'), 'printf "[%s]" "$GREETING" "$@"; exit 7');
    writeFileSync(
      turnwise.data.settings,
      JSON.stringify({ agents: { mine: { args: ['a'], env: { GREETING: 'hi' } } } }),
    );
    const { api, open } = await startWorld(undefined, turnwise);
    const session = await open({ agent: 'mine', args: ['$(b) c'] });
    expect(await api.sessions.wait(session)).toMatchObject({ state: 'exited', exitCode: 7 });
    expect(await session.screen()).toBe('[hi][a][$(b) c]');
  });

  test('is named by its first prompt, unless the user has named it', async () => {
    const { api, open } = await startWorld();
    const [unnamed, named] = [await open(), await open()];
    await api.sessions.rename({ sessionId: named.id, name: 'Mine' });
    for (const prompt of ['Fix the build', 'Second']) for (const each of [unnamed, named]) await each.turn({}, prompt);
    expect((await api.sessions.list()).map(({ name }) => name)).toEqual(['Fix the build', 'Mine']);
  });
});

test('closing a session ends all that it started, and interrupts its turn @posix', async () => {
  const { api, open } = await startWorld();
  const session = await open();
  await api.turns.start(session);
  await session.keys('(nohup sleep 600 >/dev/null 2>&1 & echo $! > pid)\r');
  await expect.poll(() => readFiles(session.cwd).pid).toMatch(/\d\n/);
  await api.sessions.close(session);

  expect(isRunning(Number(readFiles(session.cwd).pid))).toBe(false);
  expect(await session.turns()).toMatchObject([{ outcome: 'interrupted', files: ['pid'] }]);
  expect([(await session.now()).state, existsSync(session.cwd)]).toEqual(['closed', true]);
});

test('sessions, turns and restores survive a restart, and turn numbers go on @slow', async () => {
  const { turnwise, open } = await startWorld();
  const before = await open({ name: 'Work' });
  await before.turn({ a: '1\n' }, 'one');
  await before.restore({ kind: 'undo', turn: 1 });
  const turns = await before.turns();
  await turnwise.run(['stop']);

  await turnwise.serve();
  const { api } = await turnwise.connect();
  const after = drive(api, before.id, before.cwd);
  expect(await after.now()).toMatchObject({ name: 'Work', state: 'exited', closedAt: null, expiresAt: null });
  expect(await after.turns()).toEqual(turns);
  await after.restore({ kind: 'oops' });
  expect(await api.sessions.resume(after)).toMatchObject({ state: 'idle', added: 1 });
  expect(await after.turn({ a: '2\n' })).toMatchObject({ n: 2, added: 1, removed: 1 });
});
