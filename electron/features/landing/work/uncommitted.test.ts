import { expect, test } from 'vitest';
import { drive } from '../../../../e2e/support/drive';
import { git, readFiles, writeFiles } from '../../../../e2e/support/repository';
import { shareEngine } from '../../../../e2e/support/world';
import { lines, remoteWorld } from '../testing';

shareEngine();

async function inDirtyCheckout() {
  const world = await remoteWorld({ 'a.txt': lines(), 'old.txt': 'old\n' });
  writeFiles(world.repository, { 'a.txt': lines({ 1: 'PRIVATE' }), 'notes.txt': 'PRIVATE\n' });
  world.sh('git branch release; rm old.txt');
  const session = await world.open({ worktree: false });
  await session.turn({ 'a.txt': lines({ 1: 'PRIVATE', 10: 'ten' }) }, 'Ten');
  return { ...world, session };
}
const LEFT = ['a.txt', 'notes.txt', 'old.txt'].map((path) => ({ path, lands: false }));

test('what was uncommitted before a session in the checkout stays there, and lands only when asked for', async () => {
  const { api, turnwise, session, repository, history } = await inDirtyCheckout();
  const before = readFiles(repository);
  expect((await session.landed({ into: 'release', mode: 'commits' })).plan).toMatchObject({
    files: [{ path: 'a.txt', added: 1 }],
    uncommitted: LEFT,
    leftOut: [],
  });
  expect([history('release').includes('PRIVATE'), readFiles(repository)]).toEqual([false, before]);

  const fork = await api.forks.create({ sessionId: session.id, turn: 1 });
  expect(await api.landing.land({ sessionId: fork.id, into: 'release' })).toMatchObject({
    status: 'nothing',
    plan: { uncommitted: LEFT },
  });

  await session.turn({ 'notes.txt': 'PRIVATE\nmore\n' });
  const land = (...flags) => turnwise.run(['land', '--session', session.id, ...flags], repository);
  expect(await land()).toMatchObject({ code: 1, stderr: expect.stringMatching(/cannot land without.*\n +notes.txt/) });
  expect(await land('--include-uncommitted')).toMatchObject({ code: 0 });
  expect(git(repository, 'ls-tree', '--name-only', 'release')).toBe('a.txt\nnotes.txt');
  await session.turn({ 'notes.txt': 'public\n' });
  expect((await session.landed()).plan).toMatchObject({ files: [{ path: 'notes.txt' }], uncommitted: [] });
});

test('a fork neither publishes that work, though the agent commits it, nor loses it with its worktree @slow', async () => {
  const { api, session, repository, remote, sh } = await inDirtyCheckout();
  const { id: sessionId, cwd, branch } = await api.forks.create({ sessionId: session.id, turn: 1 });
  await drive(api, sessionId, cwd).turn(() => void sh('mv notes.txt moved.txt; git add -A; git commit -qm All', cwd));
  expect(await api.landing.land({ sessionId, mode: 'pr' })).toMatchObject({ status: 'done' });
  expect(git(remote, 'log', '--patch', branch)).not.toContain('PRIVATE');

  sh('git stash -q --include-untracked');
  expect(await api.landing.land({ sessionId })).toMatchObject({ status: 'done', plan: { files: [{ added: 1 }] } });
  expect(await api.landing.finish({ sessionId })).toMatchObject({ status: 'closed', branchDeleted: false });
  // The branch has been pushed, so that work waits beside it.
  expect(git(repository, 'show', `turnwise-uncommitted-${sessionId}:moved.txt`)).toBe('PRIVATE');
  expect(git(repository, 'log', '--patch', branch)).not.toContain('PRIVATE');
});
