import { spawnSync } from 'node:child_process';
import { renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { git, readFiles } from '../../../e2e/support/repository';
import { CLI } from '../../../e2e/support/turnwise';
import { startWorld } from '../../../e2e/support/world';

// Windows cannot move or remove a folder that a program works in.
const ON_WINDOWS = process.platform === 'win32';

test.skipIf(ON_WINDOWS)('while a project is away, turns go on and the rest says why not @slow', async () => {
  const { api, open, project, repository } = await startWorld();
  git(repository, 'config', 'user.name', 'Test');
  git(repository, 'config', 'user.email', 'test@example.com');
  const session = await open();
  const { sessionId, cwd } = session;
  await session.turn({ 'before.txt': 'before\n' });

  renameSync(repository, `${repository}-moved`);
  expect(await session.turn({ 'away.txt': 'away\n' })).toMatchObject({ files: ['away.txt'] });
  expect(await session.restore({ kind: 'undo', turn: 2 })).toMatchObject({ status: 'done' });
  const gone = `The project's folder ${repository} is gone`;
  await expect(api.landing.land({ sessionId })).rejects.toThrow(gone);
  await expect(api.sessions.create({ projectId: project.id, agent: 'shell' })).rejects.toThrow(gone);
  await expect(api.sessions.close({ sessionId, removeWorktree: true, force: true })).rejects.toThrow(gone);
  expect(readFiles(cwd)['before.txt']).toBe('before\n');

  renameSync(`${repository}-moved`, repository);
  expect(await api.landing.land({ sessionId })).toMatchObject({ status: 'done' });
  expect(git(repository, 'show', '--name-only', '--format=', 'HEAD')).toBe('before.txt');
});

test.skipIf(ON_WINDOWS)('a shell that stays in a removed worktree still finds its session @slow', async () => {
  const { turnwise, open } = await startWorld();
  const session = await open();
  await session.turn({ 'work.txt': 'work\n' }, 'A PROMPT');
  git(session.cwd, 'config', 'user.name', 'Test');
  git(session.cwd, 'config', 'user.email', 'test@example.com');
  const script = 'for command in "close --remove-worktree" list "new --agent shell"; do "$@" $command; done';
  const { stdout, stderr } = spawnSync(
    'sh',
    ['-c', `cd "$0"; export PWD; ${script}`, session.cwd, process.execPath, CLI],
    {
      env: turnwise.env,
      encoding: 'utf8',
    },
  );
  expect(stdout).toContain('A PROMPT');
  expect(stderr).toContain('The current folder has been removed.');
});
