// @module-tag posix
import { expect, test } from 'vitest';
import { git } from '../../e2e/support/repository';
import { shareEngine } from '../../e2e/support/world';
import { remoteWorld } from '../features/landing/testing';

shareEngine();

const FILES = { '.gitignore': '*.log\n', edited: '1\n', gone: '1\n', untracked: '1\n', staged: '1\n' };
const WORK = `echo 2 > edited; rm gone; git rm -q --cached untracked; echo 2 > staged; echo 1 > new; echo 1 > forced.log
  git add -f staged forced.log`;

test.for([
  ['staged and unstaged work', WORK],
  ['a file that was edited after it was staged', `${WORK}; echo 3 > staged`],
])('resuming gives back %s as it was, on a pushed branch', async ([, work]) => {
  const { api, open, sh } = await remoteWorld(FILES);
  const session = await open();
  await session.run(`git push -qu origin HEAD; ${work}`);
  const state = () => sh('git log --oneline; git status --short; git diff --cached; git diff', session.cwd);
  const before = state();
  await api.sessions.close({ ...session, removeWorktree: true });
  await api.sessions.resume(session);
  expect(state()).toBe(before);
});

test('a plain push from a resumed session publishes no saved work @slow', async () => {
  const { api, open, sh, remote } = await remoteWorld();
  const session = await open({ branch: 'feature' });
  await session.turn({ b: 'b\n' });
  await session.turn({ c: 'c\n' });
  await session.turn({ private: 'SECRET\n' });
  await session.landed({ mode: 'pr', turns: [1] });
  expect(await api.sessions.close({ ...session, removeWorktree: true })).toMatchObject({
    committed: true,
    branch: 'feature',
    warnings: [expect.stringContaining('pushing it would publish')],
  });
  await api.sessions.resume(session);
  expect(sh('git push -q; git status --short', session.cwd)).toBe('?? c\n?? private\n');

  await api.sessions.close({ ...session, removeWorktree: true });
  await session.landed({ mode: 'pr', only: ['c'] });
  await api.sessions.resume(session);
  await session.update({ pull: true });
  expect(sh('git push -q; git status --short', session.cwd)).toBe('?? private\n');
  expect(git(remote, 'log', '--patch', 'feature')).not.toContain('SECRET');
});

test('saved work that was pushed by name stays committed', async () => {
  const { api, open, sh } = await remoteWorld();
  const session = await open({ branch: 'feature' });
  await session.turn({ b: 'b\n' });
  await api.sessions.close({ ...session, removeWorktree: true });
  sh('git push -q origin feature');
  await api.sessions.resume(session);
  expect(sh('git status --short', session.cwd)).toBe('');
});
