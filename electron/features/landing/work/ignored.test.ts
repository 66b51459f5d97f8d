import { expect, test } from 'vitest';
import { firstUnlessFull } from '../../../../e2e/support/depth';
import { git } from '../../../../e2e/support/repository';
import { shareEngine } from '../../../../e2e/support/world';
import { landingWorld } from '../testing';

shareEngine();

const RULES = { '.gitignore': '.env\n*.key\n', 'app/.gitignore': 'out/\n' };

test.for(
  firstUnlessFull([
    { by: 'the session', updated: true, mode: 'squash' },
    { by: 'the base', updated: false, mode: 'commits' },
    { by: 'the base', updated: true, mode: 'merge' },
  ] as const),
)('what $by ignores later lands only if it was added (updated: $updated) @slow', async ({ by, updated, mode }) => {
  const { repository, open, commit, history } = await landingWorld();
  const session = await open();
  await session.turn({ '.env': 'SECRET\n', 'app/out/é': 'SECRET\n', 'test.key': 'wanted\n', x: 'x\n' });
  git(session.cwd, 'add', 'test.key');
  commit(by === 'the base' ? RULES : { o: 'o\n' });
  if (updated) await session.update();
  if (by === 'the session') await session.turn(RULES);

  expect((await session.landed({ mode })).plan.leftOut).toEqual([
    { kind: 'ignored', name: '.env' },
    { kind: 'ignored', name: 'app/out/é' },
  ]);
  expect(git(repository, 'ls-files', 'x', 'test.key')).toBe('test.key\nx');
  await session.turn({ x: 'more\n' });
  await session.landed({ mode });
  expect(history()).not.toContain('SECRET');
});

test('removing the worktree does not make a file land that the base ignores', async () => {
  const { api, repository, open, commit } = await landingWorld({ '.gitignore': '*.key\n' });
  const session = await open();
  await session.turn({ '.env': 'SECRET\n', 'test.key': 'is wanted\n' });
  git(session.cwd, 'add', '--force', 'test.key');
  commit(RULES);
  await api.sessions.close({ sessionId: session.id, removeWorktree: true });
  await session.landed();
  expect(git(repository, 'ls-files', '.env', 'test.key')).toBe('test.key');
});
