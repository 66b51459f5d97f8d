import { expect, test } from 'vitest';
import { git, readFiles } from '../../e2e/support/repository';
import { shareEngine } from '../../e2e/support/world';
import { landingWorld, lines, remoteWorld } from '../features/landing/testing';

shareEngine();

test.for([true, false])(
  'a base commit that a fresh clone lacks is not the work (removed: %s) @slow',
  async (removeWorktree) => {
    const { api, repository, remote, open, colleague, sh } = await remoteWorld({
      'a.txt': lines(),
      'old.txt': 'old\n',
    });
    colleague('sed -i 5s/.*/five/ a.txt; echo c > c.txt; rm old.txt');
    const session = await open();
    await session.run('echo w > w.txt; sed -i 20s/.*/mine/ a.txt');
    await api.sessions.close({ sessionId: session.id, removeWorktree });
    sh(`rm -rf '${repository}'; git clone --no-local '${remote}' '${repository}'`, remote);
    await api.sessions.resume(session);
    expect(git(session.cwd, 'status', '--short', '--branch')).toBe(`## ${session.branch}\n M a.txt\n?? w.txt`);
    expect((await session.landed()).plan.outside).toMatchObject([{ reason: 'dropped', lands: false }]);
    expect(readFiles(repository)).toEqual({ 'a.txt': lines({ 20: 'mine' }), 'old.txt': 'old\n', 'w.txt': 'w\n' });
  },
);

test('a branch that was deleted under its worktree is made again by a landing, a resume or a removal @slow', async () => {
  const { api, repository, open } = await landingWorld();
  const session = await open();
  await session.run('echo w > w.txt; git add .; git commit -m Work');
  const [ref, head] = [`refs/heads/${session.branch}`, git(session.cwd, 'rev-parse', 'HEAD')];
  await api.sessions.close({ sessionId: session.id });
  for (const act of [
    () => session.plan(),
    () => api.sessions.resume(session),
    () => api.sessions.close({ sessionId: session.id, removeWorktree: true }),
  ]) {
    git(session.cwd, 'update-ref', '-d', ref);
    await act();
    expect(git(repository, 'rev-parse', ref)).toBe(head);
  }
});

test('a branch that never had a commit stays so, and keeps its worktree @slow', async () => {
  const { api, repository, open } = await landingWorld();
  const session = await open();
  await session.run('git switch --orphan pages; echo p > p.txt');
  await expect(api.sessions.close({ sessionId: session.id, removeWorktree: true })).rejects.toThrow('with no commits');
  expect(git(repository, 'branch', '--list', 'pages')).toBe('');
});
