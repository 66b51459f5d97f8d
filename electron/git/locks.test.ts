import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { git } from '../../e2e/support/repository';
import { newWorld } from '../../e2e/support/world';
import { refLocks } from './locks';
import { UserGit } from './user-git';

test.each([
  ['refs/heads/main', 'refs/heads/main'],
  ['refs/turnwise/a/b', 'refs/turnwise/'],
  ['HEAD', 'HEAD'],
])('the lock that a killed git left on %s is found from a worktree @posix', async (ref, asked) => {
  const turnwise = newWorld();
  const cwd = `${turnwise.root}/linked`;
  git(turnwise.repository(), 'worktree', 'add', '--detach', cwd);
  git(cwd, 'commit', '--allow-empty', '--message=Later');
  const target = git(cwd, 'commit-tree', '-m', 'Other', 'HEAD^{tree}');
  const writer = spawn('git', ['update-ref', '--stdin'], { cwd, env: turnwise.env });
  writer.stdin.write(`start\nupdate ${ref} ${target}\nprepare\n`);
  for await (const said of writer.stdout) if (String(said).includes('prepare: ok')) break;
  writer.kill('SIGKILL');
  await once(writer, 'exit');
  expect(() => git(cwd, 'update-ref', ref, target)).toThrow(/lock/);

  for (const lock of await refLocks(UserGit.in(cwd, turnwise.env), [asked])) rmSync(lock, { force: true });
  git(cwd, 'update-ref', ref, target);
  expect(git(cwd, 'rev-parse', ref)).toBe(target);
});
