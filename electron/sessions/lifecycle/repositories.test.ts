import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { git, readFiles, writeFiles } from '../../../e2e/support/repository';
import { newWorld, shareEngine, startWorld } from '../../../e2e/support/world';
import { worktreesFolder } from '../../base/data-folder';

shareEngine();

const commit = (root, files = {}) => (
  writeFiles(root, files),
  git(root, 'add', '--all'),
  git(root, 'commit', '--message=More')
);

test('a submodule that cannot be had, and a hook that fails, are warnings', async () => {
  const { repository, open } = await startWorld({ '.gitmodules': '[submodule "x"]\npath = x\nurl = ../nowhere\n' });
  git(
    repository,
    'update-index',
    '--add',
    '--cacheinfo',
    `160000,${git(repository, 'rev-parse', 'HEAD').replace(/./g, '1')},x`,
  );
  git(repository, 'commit', '--message=Link');
  git(repository, 'config', 'core.hooksPath', 'generated');
  mkdirSync(path.join(repository, 'generated'));
  const hook = '#!/bin/sh\necho "$3 in $(basename "$PWD")" >&2; exit 1\n';
  writeFileSync(path.join(repository, 'generated/post-checkout'), hook, { mode: 0o755 });
  const { cwd, state, warnings } = await open();
  expect([state, ...warnings]).toEqual([
    'idle',
    expect.stringMatching(/^The submodule x was not checked out\. \S/),
    `The post-checkout hook failed. 1 in ${path.basename(cwd)}`,
  ]);
});

test.for(['shop/.git', 'shop/.bare', 'shop.git'])('the worktrees of the bare %s are one project', async (name) => {
  const config = JSON.stringify({ checks: [{ name: 'test', run: 'true' }] });
  const { api, repository } = await startWorld({ '.turnwise.json': config });
  const bare = path.join(`${repository}-bare`, name);
  git(repository, 'clone', '--bare', '.', bare);
  await expect(api.projects.add({ folder: bare })).rejects.toThrow('git worktree add');
  const [feature, main] = ['feature', 'main'].map((branch) => path.join(path.dirname(bare), branch));
  git(bare, 'worktree', 'add', '-b', 'feature', feature);
  git(bare, 'worktree', 'add', main, 'main');

  const project = await api.projects.add({ folder: feature });
  expect(project).toMatchObject({ name: 'shop', root: main });
  expect(await api.checks.config({ projectId: project.id })).toMatchObject({ status: 'untrusted' });
  git(main, 'switch', '--create', 'other');
  const session = await api.sessions.create({ projectId: project.id, agent: 'shell', folder: feature });
  for (const folder of [bare, main, feature, session.cwd])
    expect((await api.projects.add({ folder })).id).toBe(project.id);
});

test('a session starts in the package that it was asked for in, and its turns cover the whole worktree', async () => {
  const { api, project, repository, open } = await startWorld({
    'packages/app/package.json': '{}',
    'package.json': '{}',
  });
  expect(await api.projects.packages({ projectId: project.id })).toEqual(['packages/app']);
  const session = await open({ folder: path.join(repository, 'packages/app') });
  await session.keys('touch here\r');
  await expect.poll(() => existsSync(path.join(session.cwd, 'packages/app/here'))).toBe(true);
  expect((await session.turn({ top: 'top' })).files).toEqual(['top']);
  expect(await api.terminal.findFiles({ ...session, paths: ['here', 'top'] })).toEqual(['packages/app/here', 'top']);
});

test('local instructions, what .worktreeinclude lists and the folders that a glob names are copied', async () => {
  const { repository, open } = await startWorld({
    '.gitignore': '*.local*\n.mcp.json\n.claude/\ngen\nnode_modules\n',
    '.worktreeinclude': '\ufeff# Keys\r\n*.local\r\n!private.local\r\nnotes\r\n',
    '.turnwise.json': '{ "copy": ["packages/*/gen"] }',
    'packages/ui/index.js': '',
  });
  const copied = [
    '.claude/settings.local.json',
    '.mcp.json',
    'CLAUDE.local.md',
    'db/key.local',
    'packages/ui/CLAUDE.local.md',
    'packages/ui/gen/a/b.js',
  ];
  const left = ['.claude/worktrees/x/file', 'node_modules/a/CLAUDE.local.md', 'notes', 'private.local'];
  writeFiles(repository, Object.fromEntries([...copied, ...left].map((file) => [file, file])));
  const files = readFiles((await open()).cwd);
  expect([...copied, ...left].filter((file) => files[file] === file)).toEqual(copied);
});

test('a base that is behind and uncommitted changes are named, and the changes can go along @slow @posix', async () => {
  const { turnwise, api, project, repository, open } = await startWorld({ edited: '1', deleted: '1', 'dir/a': '1' });
  git(repository, 'clone', '.', `${repository}-origin`);
  commit(`${repository}-origin`, { newer: '1' });
  git(repository, 'remote', 'add', '--fetch', 'origin', `${repository}-origin`);
  git(repository, 'branch', '--set-upstream-to=origin/main');
  for (const name of ['deleted', 'dir']) rmSync(path.join(repository, name), { recursive: true });
  writeFiles(repository, { edited: '2', 'new/é': '2', dir: 'now a file' });
  symlinkSync('edited', path.join(repository, 'link'));

  const state = { behind: { upstream: 'origin/main', commits: 1 }, uncommitted: 6 };
  expect(await api.projects.baseState({ projectId: project.id })).toEqual(state);
  const { stderr } = await turnwise.run(['new', '--agent', 'shell'], repository);
  expect(stderr).toMatch(/1 commit behind origin\/main[^]*changes to 6 files/);
  await expect(open({ base: 'origin/main', withChanges: true })).rejects.toThrow('Uncommitted changes');

  const before = readFiles(repository);
  const session = await open({ withChanges: true });
  expect([readFiles(session.cwd), readFiles(repository)]).toEqual([before, before]);
  expect(await api.snapshots.changes({ ...session, from: session.first, to: session.latest })).toHaveLength(6);
});

test('changes that go along keep what git tracks as the user has it', async () => {
  const { repository, open } = await startWorld({ '.env': 'KEY=' });
  git(repository, 'rm', '--cached', '.env');
  writeFiles(repository, { '.gitignore': '.env\n*.lock\n', '.env': 'KEY=real', 'wanted.lock': '1' });
  git(repository, 'add', '--force', 'wanted.lock');
  const { cwd } = await open({ withChanges: true });
  expect(git(cwd, 'status', '--short', '--ignored')).toBe('D  .env\nA  wanted.lock\n?? .gitignore');
});

test('settings choose the folder and the branch, and nothing that is there stands in the way @slow', async () => {
  const { api, repository, open } = await startWorld({ '.gitignore': '.trees\n' }, newWorld());
  git(repository, 'branch', 'turnwise');
  expect((await open({ name: 'Cart' })).branch).toMatch(/^turnwise-cart-\w{6}$/);

  await api.settings.update({ worktreeFolder: '.trees', branchName: '{agent}/{name}' });
  git(repository, 'branch', 'shell/cart/old');
  writeFiles(repository, { '.trees/shop': 'a file' });
  const sessions = await Promise.all([open({ name: 'Cart' }), open({ name: 'Cart' })]);
  expect(new Set(sessions.map(({ branch }) => branch))).toEqual(new Set(['shell/cart-2', 'shell/cart-3']));
  expect(path.dirname(sessions[0].cwd)).toBe(path.join(repository, '.trees/shop-2'));

  for (const branchName of ['', '-x', 'a b', 'a..b', 'a/', 'a.lock', '.a', '{other}'])
    await expect(api.settings.update({ branchName })).rejects.toThrow('A branch name can hold');
  await api.settings.update({ worktreeFolder: 'trees' });
  await open();
  expect(git(repository, 'status', '--porcelain', '--', 'trees')).toBe('');
  writeFiles(repository, { 'used/notes.md': 'mine' });
  await api.settings.update({ worktreeFolder: 'used' });
  await expect(open()).rejects.toThrow('which git does not ignore');
});

test('on macOS, worktrees keep out of a data folder with a space in its path', () => {
  const inData = '/Users/me/Library/Application Support/turnwise/worktrees';
  expect(worktreesFolder(inData, 'darwin')).toMatch(/\/\.turnwise\/worktrees$/);
  expect([worktreesFolder(inData, 'linux'), worktreesFolder('/data/w', 'darwin')]).toEqual([inData, '/data/w']);
});

test('an allowed .envrc holds in a worktree for as long as its content is the same @slow @posix', async () => {
  const checks = [{ name: 'env', run: 'echo "at $WHERE"' }];
  const { turnwise, api, repository, open } = await startWorld({
    '.envrc': 'export WHERE=$PWD\n',
    '.turnwise.json': JSON.stringify({ setup: checks[0].run, checks }),
  });
  await turnwise.run(['trust'], repository);
  const printed = async (session) =>
    (await api.checks.result({ ...session, n: (await api.checks.run(session))[0].n })).output.trim();
  expect(await printed(await open())).toBe('at');

  const direnv = (command) => execFileSync('direnv', [command], { cwd: repository, env: turnwise.env });
  direnv('allow');
  const session = await open();
  expect(await api.setup.output(session)).toContain(`at ${session.cwd}`);
  await session.keys('echo "$WHERE" > seen\r');
  await expect.poll(() => readFiles(session.cwd).seen).toBe(`${session.cwd}\n`);
  expect(await printed(session)).toBe(`at ${session.cwd}`);
  writeFiles(session.cwd, { '.envrc': 'export WHERE=edited\n' });
  expect([await printed(session), ...(await session.now()).warnings]).toEqual([
    'at',
    expect.stringContaining('not the one'),
  ]);

  const envrc = { '.envrc': 'source_up\n' };
  for (const folder of [repository, session.cwd]) writeFiles(folder, envrc);
  writeFiles(repository, { '../.envrc': 'export WHERE=above\n' });
  direnv('allow');
  expect(await printed(session)).toBe('at above');
  direnv('deny');
  expect(await printed(session)).toBe('at');
});

test.for([
  ['a profile that starts another shell', 'PATH=$HOME/tools:$PATH; exec sh'],
  ['an alias', 'alias codex=~/tools/codex'],
  ['a tilde in PATH', 'PATH="~/tools:$PATH"'],
])('an agent is found behind %s @posix', async ([, line]) => {
  const turnwise = newWorld();
  const [profile, program] = ['.profile', 'tools/codex'].map((name) => path.join(turnwise.home, name));
  writeFileSync(profile, `${readFileSync(profile, 'utf8')}${line}\n`);
  mkdirSync(path.dirname(program));
  writeFileSync(program, '#!/bin/sh\n', { mode: 0o755 });
  const { api } = await startWorld(undefined, turnwise);
  expect((await api.engine.findAgents()).find(({ id }) => id === 'codex').path).toBe(program);
});

test.for([
  ['a function', 'codex() { ~/tools/run first "$@"; }'],
  ['an alias with arguments', 'alias codex="~/tools/run first"'],
])('an agent behind %s is started through the shell @posix', async ([, line]) => {
  const turnwise = newWorld();
  const [profile, program] = ['.profile', 'tools/run'].map((name) => path.join(turnwise.home, name));
  writeFileSync(profile, `${readFileSync(profile, 'utf8')}${line}\n`);
  mkdirSync(path.dirname(program));
  writeFileSync(program, '#!/bin/sh\nprintf "<%s>" "$TURNWISE_SESSION" "$@"; read -r line\n', { mode: 0o755 });
  const session = await (await startWorld(undefined, turnwise)).open({ agent: 'codex', args: ['two $words'] });
  await expect
    .poll(async () => (await session.screen()).replaceAll('\n', ''))
    .toMatch(new RegExp(`<${session.sessionId}><first>.*<two \\$words>`));
});
