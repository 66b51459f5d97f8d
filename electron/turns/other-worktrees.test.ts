import { expect, test } from 'vitest';
import { git } from '../../e2e/support/repository';
import { newWorld } from '../../e2e/support/world';
import { linkedWorktrees, workedInSince } from './other-worktrees';

test('a commit counts as work in a worktree, though it leaves no file changed', async () => {
  const turnwise = newWorld();
  const repository = turnwise.repository();
  git(repository, 'worktree', 'add', '../other');
  const [worktree] = await linkedWorktrees(repository);
  let since;
  await expect.poll(() => workedInSince(worktree, (since = Date.now()))).toBe(false);

  git(worktree.root, 'commit', '--allow-empty', '--message=Work');
  expect(await workedInSince(worktree, since)).toBe(true);
});
