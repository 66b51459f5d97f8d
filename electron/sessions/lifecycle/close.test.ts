import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { createRepository, git, readFiles, writeFiles } from '../../../e2e/support/repository';
import { newWorld, shareEngine, startWorld } from '../../../e2e/support/world';

shareEngine();

async function setUp(turnwise?) {
  const world = await startWorld({ '.gitignore': '.env*\nnode_modules/\ndata/\n', a: 'a\n' }, turnwise);
  const session = await world.open({ name: 'Work' });
  const remove = (force = false) => world.api.sessions.close({ sessionId: session.id, removeWorktree: true, force });
  const onBranch = async (file, back = 0) =>
    git(world.repository, 'show', `${(await session.now()).branch}~${back}:${file}`);
  return { ...world, session, cwd: session.cwd, remove, onBranch };
}

describe('removing a worktree', () => {
  test('first commits its work, staged versions too, with no identity and past a failing hook', async () => {
    const { repository, session, cwd, remove, onBranch } = await setUp();
    writeFiles(cwd, { a: 'staged\n' });
    git(cwd, 'add', 'a');
    writeFiles(cwd, {
      a: 'newer\n',
      '-new file': 'new\n',
      'node_modules/x/index.js': '',
      'node_modules/.yarn-integrity': '',
    });
    mkdirSync(path.join(repository, '.git/hooks'), { recursive: true });
    writeFileSync(path.join(repository, '.git/hooks/pre-commit'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });

    expect(await remove()).toEqual({
      status: 'closed',
      branchDeleted: false,
      committed: true,
      branch: session.branch,
      setAside: [],
      warnings: [],
    });
    expect([await onBranch('a'), await onBranch('a', 1), await onBranch('-new file')]).toEqual([
      'newer',
      'staged',
      'new',
    ]);
    expect([existsSync(cwd), git(repository, 'worktree', 'list').split('\n').length]).toEqual([false, 1]);
    expect(await remove()).toEqual({
      status: 'closed',
      branchDeleted: false,
      committed: false,
      branch: session.branch,
      setAside: [],
      warnings: [],
    });
  });

  test("lists what no commit can hold, and changes nothing without the user's word", async () => {
    const { repository, session, cwd, remove, onBranch } = await setUp();
    writeFiles(repository, { '.env': 'old', '.env.same': 'same' });
    writeFiles(cwd, { '.env': 'edited', '.env.same': 'same', 'data/rows.db': 'rows', b: 'b\n' });
    createRepository(path.join(cwd, 'vendor/lib'), { lib: 'lib' });
    git(cwd, 'switch', '--detach');
    git(cwd, 'commit', '--allow-empty', '--message=Stranded');
    git(cwd, 'update-index', '--assume-unchanged', 'a');
    writeFiles(cwd, { a: 'hidden edit\n' });
    const before = readFiles(cwd);

    expect((await remove()).losses).toEqual([
      { path: 'vendor/lib', kind: 'nested-repository' },
      { path: '.env', kind: 'ignored' },
      { path: 'data/', kind: 'ignored' },
      { path: 'a', kind: 'ignored' },
      { path: git(cwd, 'rev-parse', '--short', 'HEAD'), kind: 'detached-commits' },
    ]);
    expect([readFiles(cwd), (await session.now()).state]).toEqual([before, 'idle']);

    expect(await remove(true)).toEqual({
      status: 'closed',
      branchDeleted: false,
      committed: true,
      branch: session.branch,
      setAside: ['.env', 'data/', 'a'],
      warnings: [],
    });
    expect(await onBranch('b')).toBe('b');
    expect(git(repository, 'log', '--format=%s', session.branch)).toContain('Stranded');
  });

  test('names the work that was wiped while the session was closed', async () => {
    const { api, session, cwd, remove } = await setUp();
    await session.turn({ b: 'b\n' });
    await api.sessions.close({ sessionId: session.id });
    git(cwd, 'clean', '--force');
    expect(await remove()).toMatchObject({ committed: false, setAside: ['b'] });
  });

  test('does not say that it deletes a repository which it sets aside', async () => {
    const { cwd, remove } = await setUp();
    writeFiles(cwd, { '.gitignore': 'build/\n' });
    createRepository(path.join(cwd, 'build/clone'), { lib: 'lib' });
    expect((await remove()).losses).toEqual([{ path: 'build/clone', kind: 'ignored' }]);
    expect((await remove(true)).setAside).toEqual(['build/']);
  });

  test('gives a detached HEAD its own branch rather than drop commits of the session', async () => {
    const { repository, session, cwd, remove, onBranch } = await setUp();
    git(cwd, 'commit', '--allow-empty', '--message=Kept');
    git(cwd, 'switch', '--detach', 'HEAD~');
    writeFiles(cwd, { b: 'b\n' });
    await remove();
    expect([git(repository, 'log', '-1', '--format=%s', session.branch), await onBranch('b')]).toEqual(['Kept', 'b']);
  });

  test('asks about a .env or a repository in a folder that only looks like build output, and about left commits', async () => {
    const { cwd, remove } = await setUp();
    writeFiles(cwd, { '.gitignore': '.env\nout/\nnode_modules/\n', 'build/Dockerfile': '', 'build/.env': 'a' });
    writeFiles(cwd, { 'out/app.js': '', 'out/web/.env.local': 'b', 'node_modules/x/.env': 'theirs' });
    createRepository(path.join(cwd, 'node_modules/fork'), {});
    git(cwd, 'switch', '--detach');
    git(cwd, 'commit', '--allow-empty', '--message=Left behind');
    const left = git(cwd, 'rev-parse', '--short', 'HEAD');
    git(cwd, 'switch', '-');
    expect((await remove()).losses.map((loss) => loss.path)).toEqual([
      'build/.env',
      'node_modules/fork',
      'out/web/.env.local',
      left,
    ]);
  });

  test.each([
    [
      'in the middle of a merge',
      ({ cwd, repository }) => {
        git(repository, 'commit', '--allow-empty', '--message=Later');
        git(cwd, 'merge', '--autostash', '--no-commit', '--no-ff', 'main');
      },
    ],
    ...['cherry-pick', 'revert'].map((verb) => [
      `in the middle of a ${verb}`,
      ({ cwd, turnwise }) => {
        for (const text of ['one', 'two']) {
          writeFiles(cwd, { picked: text });
          git(cwd, 'add', 'picked');
          git(cwd, 'commit', '--message', text);
        }
        // It stops at a conflict.
        spawnSync('git', [verb, 'HEAD~'], { cwd, env: { ...turnwise.env, EMAIL: 'test@example.com' } });
      },
    ]),
    ...['cherry-pick', 'revert'].map((verb) => [
      `is in the middle of a ${verb}`,
      ({ cwd, turnwise }) => {
        for (const text of ['one', 'two', 'three']) {
          writeFiles(cwd, { picked: text });
          git(cwd, 'add', 'picked');
          git(cwd, 'commit', '--message', text);
        }
        // Once the first conflict is committed, only git's list of steps tells of the second commit.
        spawnSync('git', [verb, 'HEAD~', 'HEAD~2'], { cwd, env: { ...turnwise.env, EMAIL: 'test@example.com' } });
        git(cwd, 'add', 'picked');
        git(cwd, 'commit', '--message=Settled');
      },
    ]),
    ['it is locked', ({ cwd }) => git(cwd, 'worktree', 'lock', '.')],
    [
      'git no longer knows',
      ({ cwd, turnwise }) => {
        git(turnwise.data.worktrees, 'init');
        rmSync(path.join(cwd, '.git'));
      },
    ],
  ])('keeps it, even when forced: %s', async (cause, arrange) => {
    const world = await setUp(newWorld());
    writeFiles(world.cwd, { a: 'precious\n' });
    arrange(world);
    await expect(world.remove(true)).rejects.toThrow(cause);
    expect([existsSync(world.cwd), (await world.session.now()).state]).toEqual([true, 'idle']);
  });

  test("commits to the session's branch and not to another that is checked out, with no hook at all", async () => {
    const { repository, session, cwd, remove, onBranch } = await setUp();
    git(cwd, 'switch', '--create', 'develop');
    writeFiles(cwd, { b: 'b\n' });
    mkdirSync(path.join(repository, '.git/hooks'), { recursive: true });
    writeFileSync(path.join(repository, '.git/hooks/prepare-commit-msg'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
    await remove();
    expect([(await session.now()).branch, await onBranch('b')]).toEqual([session.branch, 'b']);
    expect(git(repository, 'log', '--format=%s', 'develop')).toBe('Start');
  });

  test.each(['ahead of', 'beside'])(
    "leaves the work on a branch that the agent made %s the session's",
    async (where) => {
      const { api, session, cwd, remove, onBranch } = await setUp();
      if (where === 'beside') git(cwd, 'commit', '--allow-empty', '--message=First try');
      git(cwd, 'switch', '--create', 'feature', 'main');
      await session.turn({ b: 'b\n' });
      git(cwd, 'add', '.');
      git(cwd, 'commit', '--message=Work');
      const { branch } = await remove();
      expect([await onBranch('b'), branch]).toEqual(['b', 'feature']);
      expect([(await api.sessions.resume(session)).branch, readFiles(cwd).b]).toEqual([branch, 'b\n']);
    },
  );

  test("names what only the worktree's git folder or a submodule's folder holds", async () => {
    const { turnwise, cwd, remove } = await setUp();
    const library = turnwise.repository({ lib: 'lib\n' }, 'library');
    for (const name of ['deps/unpushed', 'deps/stashed', 'pushed'])
      git(cwd, '-c', 'protocol.file.allow=always', 'submodule', 'add', library, name);
    git(path.join(cwd, 'deps/unpushed'), 'commit', '--allow-empty', '--message=Only here');
    writeFiles(cwd, { 'deps/stashed/lib': 'edited\n' });
    git(path.join(cwd, 'deps/stashed'), 'stash');
    git(cwd, 'commit', '--all', '--message=Add submodules');
    git(cwd, 'submodule', 'deinit', '--all', '--force');
    writeFiles(cwd, { 'pushed/deep/new': 'new\n' });
    git(cwd, 'update-ref', 'refs/worktree/idea', git(cwd, 'commit-tree', '-m', 'Idea', 'HEAD^{tree}'));
    git(cwd, 'update-ref', 'refs/bisect/bad', 'HEAD');
    expect((await remove()).losses).toEqual([
      { path: 'pushed/deep/new', kind: 'passed-over' },
      { path: 'refs/worktree/idea', kind: 'detached-commits' },
      { path: 'deps/stashed', kind: 'submodule-commits' },
      { path: 'deps/unpushed', kind: 'submodule-commits' },
    ]);
  });

  test('asks about what a filter would strip from a commit', async () => {
    const { cwd, remove } = await setUp();
    git(cwd, 'config', 'filter.strip.clean', 'sed /LOCAL/d');
    writeFiles(cwd, {
      '.gitattributes': '*.cfg filter=strip\n',
      'sub/a.cfg': 'a\nLOCAL=1\n',
      'b.cfg': 'b\n',
      c: 'LOCAL\n',
    });
    expect((await remove()).losses).toEqual([{ path: 'sub/a.cfg', kind: 'filtered' }]);
  });

  test('keeps it when the commit fails', async () => {
    const { cwd, remove } = await setUp();
    writeFiles(cwd, { b: 'b\n' });
    writeFileSync(git(cwd, 'rev-parse', '--path-format=absolute', '--git-path', 'index.lock'), '');
    await expect(remove(true)).rejects.toThrow(/The worktree was kept/);
    expect(readFiles(cwd).b).toBe('b\n');
  });

  test('is refused for the checkout itself, and while another session works there', async () => {
    const { api, open, cwd, remove } = await setUp();
    const inCheckout = await open({ worktree: false });
    await expect(api.sessions.close({ ...inCheckout, removeWorktree: true, force: true })).rejects.toThrow(
      /no worktree/,
    );
    await open({ worktree: false, folder: cwd, name: 'Guest' });
    await expect(remove(true)).rejects.toThrow(/"Guest" also works/);
  });

  test('leaves its turns readable, and resume brings it back', async () => {
    const { api, session, cwd, remove } = await setUp();
    await session.turn({ b: 'b\n' });
    await remove();
    expect(atob(await api.turns.patch({ ...session, n: 1 }))).toContain('+b');
    await expect(session.restore({ kind: 'undo', turn: 1 })).rejects.toThrow(/is gone/);
    expect(await api.sessions.resume(session)).toMatchObject({ state: 'idle', folderGone: false, pinned: false });
    await session.restore({ kind: 'undo', turn: 1 });
    expect(readFiles(cwd).b).toBeUndefined();
  });
});

describe('a worktree changed from outside', () => {
  test('is pinned if deleted with the only copy of its work, which resume brings back', async () => {
    const { api, session, cwd } = await setUp();
    await session.turn({ b: 'only here\n' });
    rmSync(cwd, { recursive: true });
    await expect.poll(session.now).toMatchObject({ folderGone: true, pinned: true, state: 'exited', problem: null });
    await api.sessions.resume(session);
    expect(readFiles(cwd)).toMatchObject({ a: 'a\n', b: 'only here\n' });
    expect(await api.snapshots.restores(session)).toMatchObject([{ request: { kind: 'rescue' }, files: ['b'] }]);
  });

  test('is pinned if emptied after a mere deletion, and is not rebuilt over newer commits @slow', async () => {
    const { api, repository, session, cwd } = await setUp();
    await session.turn(() => rmSync(path.join(cwd, 'a')));
    const newer = git(repository, 'commit-tree', '-p', 'HEAD', '-m', 'Newer', 'HEAD^{tree}');
    renameSync(cwd, `${cwd}-away`);
    mkdirSync(cwd);
    await expect.poll(session.now).toMatchObject({ folderGone: true, pinned: true });
    git(repository, 'update-ref', `refs/heads/${session.branch}`, newer);

    expect((await api.sessions.resume(session)).branch).toMatch(/-rescued-/);
    expect([git(cwd, 'status', '--short'), git(repository, 'rev-parse', session.branch)]).toEqual([' D a', newer]);
  });

  test("is never mistaken for the user's own worktree on its branch", async () => {
    const { turnwise, repository, session, cwd, remove } = await setUp();
    const mine = path.join(turnwise.home, 'mine');
    git(repository, 'worktree', 'add', '--force', mine, session.branch);
    git(repository, 'worktree', 'remove', cwd);
    await remove(true);
    expect([(await session.now()).cwd, readFiles(mine).a]).toEqual([cwd, 'a\n']);
  });

  test('is not pinned if its branch has the work, and can still be closed and removed', async () => {
    const { repository, session, cwd, remove } = await setUp();
    await session.turn({ 'é b': 'b\n' });
    git(cwd, 'add', '.');
    git(cwd, 'commit', '--message=Work');
    rmSync(cwd, { recursive: true });
    expect((await remove()).status).toBe('closed');
    expect(await session.now()).toMatchObject({ folderGone: true, pinned: false, state: 'closed' });
    expect(git(repository, 'worktree', 'list').split('\n')).toHaveLength(1);
  });

  test('is followed when git moves it', async () => {
    const { turnwise, repository, session, cwd } = await setUp();
    await session.turn({ b: 'b\n' });
    const moved = path.join(turnwise.home, 'moved');
    git(cwd, 'branch', '--move', 'renamed');
    git(repository, 'worktree', 'move', cwd, moved);
    await expect.poll(session.now).toMatchObject({ cwd: moved, folderGone: false, pinned: false });
    await session.restore({ kind: 'undo', turn: 1 });
    expect(readFiles(moved).b).toBeUndefined();
  });

  test('is found again when it is put back', async () => {
    const { session, cwd } = await setUp();
    renameSync(cwd, `${cwd}-away`);
    await expect.poll(session.now).toMatchObject({ folderGone: true });
    renameSync(`${cwd}-away`, cwd);
    await expect.poll(session.now).toMatchObject({ folderGone: false });
    expect((await session.turn({ b: 'b' })).files).toEqual(['b']);
  });
});
