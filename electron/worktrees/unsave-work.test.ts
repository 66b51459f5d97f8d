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
  const { branch } = await api.sessions.close({ ...session, removeWorktree: true });
  expect(sh(`git push -q origin feature; git show ${branch}:private`)).toBe('SECRET\n');
  await api.sessions.resume(session);
  expect(sh('git push -q; git status --short', session.cwd)).toBe('?? c\n?? private\n');

  await api.sessions.close({ ...session, removeWorktree: true });
  await session.landed({ mode: 'pr', only: ['c'] });
  sh('git push -q origin feature 2>&1 || true');
  await api.sessions.resume(session);
  await session.update({ pull: true });
  expect(sh('git push -q; git status --short', session.cwd)).toBe('?? private\n');
  expect(git(remote, 'log', '--patch', 'feature')).not.toContain('SECRET');
  expect(sh('git branch --format="%(refname:short)"')).toBe('feature\nmain\n');
});

async function closedWithUncommittedWork() {
  const world = await remoteWorld({ a: '1\n\n\n\n\n2\n' });
  const session = await world.open({ branch: 'feature' });
  await session.run('echo b > b; git add b; git commit -qm b; git push -qu origin HEAD');
  await session.turn({ a: 'SECRET\n\n\n\n\n2\n' });
  const { branch } = await world.api.sessions.close({ ...session, removeWorktree: true });
  const commitOnBranch = (text) =>
    world.sh(`git switch -q feature; printf '${text}' > a; git commit -qam more; git switch -q main`);
  return { ...world, session, saved: branch, commitOnBranch };
}

test('uncommitted work comes back on top of commits that the branch gained meanwhile', async () => {
  const { api, session, sh, commitOnBranch } = await closedWithUncommittedWork();
  commitOnBranch('1\\n\\n\\n\\n\\ntwo\\n');
  await expect(session.landed()).rejects.toThrow('Resume the session first');
  await api.sessions.resume(session);
  expect(sh('git branch --show-current; git log -1 --format=%s; git status --short; cat a', session.cwd)).toBe(
    'feature\nmore\n M a\nSECRET\n\n\n\n\ntwo\n',
  );
});

test('uncommitted work that conflicts with such commits comes back on a branch beside theirs @slow', async () => {
  const { api, session, sh, commitOnBranch } = await closedWithUncommittedWork();
  commitOnBranch('one\\n');
  await api.sessions.resume(session);
  expect(sh('git branch --show-current; git status --short; head -1 a; git show feature:a', session.cwd)).toMatch(
    /^feature-rescued-\w+\n M a\nSECRET\none\n$/,
  );
});

test('the last snapshot stands in for a deleted branch of uncommitted work @slow', async () => {
  const { api, session, sh, saved } = await closedWithUncommittedWork();
  sh(`git branch -qD ${saved}; git reflog expire --expire=now --all; git gc -q --prune=now`);
  await api.sessions.resume(session);
  expect(sh('git branch --show-current; git status --short; head -1 a', session.cwd)).toBe('feature\n M a\nSECRET\n');
});

test('a resume that the checked-out branch stops leaves the uncommitted work off that branch @slow', async () => {
  const { api, session, sh, saved } = await closedWithUncommittedWork();
  sh('git switch -q feature');
  await expect(api.sessions.resume(session)).rejects.toThrow(/already (checked out|used)/);
  expect(sh(`git status --short; head -1 a; git show ${saved}:a | head -1`)).toBe('1\nSECRET\n');
});

test('deleting a session names the branch with its uncommitted work, which goes once that has landed @slow', async () => {
  const kept = await closedWithUncommittedWork();
  expect(await kept.api.sessions.delete(kept.session)).toEqual({ status: 'deleted', keptBranch: kept.saved });

  const { api, session, sh } = await closedWithUncommittedWork();
  await session.landed();
  expect(await api.sessions.delete(session)).toEqual({ status: 'deleted', keptBranch: null });
  expect(sh('git branch --format="%(refname:short)"; head -1 a')).toBe('main\nSECRET\n');
});

test('a request for part of a closed session takes the rest off the branch that it pushes @slow', async () => {
  const { api, open, sh } = await remoteWorld();
  const session = await open({ branch: 'feature' });
  await session.run('echo b > b; git add b; git commit -qm b; echo SECRET > private');
  await api.sessions.close({ ...session, removeWorktree: true });
  await session.landed({ mode: 'pr', only: ['b'] });
  expect(sh('git log --patch feature')).not.toContain('SECRET');
  await api.sessions.resume(session);
  expect(sh('git status --short', session.cwd)).toBe('?? private\n');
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

const STATE = 'git branch --show-current; git log -1 --format=%s; git status --short';

test('uncommitted work stays so after its branch was deleted everywhere @slow', async () => {
  const { api, session, sh } = await closedWithUncommittedWork();
  sh('git push -q origin :feature; git branch -qD feature');
  await api.sessions.resume(session);
  expect(sh(STATE, session.cwd)).toBe('feature\nb\n M a\n');
});

test("the user's commits and checkout of the waiting branch stay theirs, and are not pushed @slow", async () => {
  const { api, session, sh, saved } = await closedWithUncommittedWork();
  sh(`git switch -q ${saved}; echo c > c; git add c; git commit -qm mine`);
  await api.sessions.resume(session);
  expect(sh(STATE, session.cwd)).toBe('feature\nb\n M a\n?? c\n');
  await session.turn({ d: 'd\n' });
  await api.sessions.close({ ...session, removeWorktree: true });
  expect(sh(STATE)).toMatch(/^turnwise-saved-\w+\nmine\n$/);
});

test('a staged version comes back on a branch that has moved, by a commit or by a request @slow', async () => {
  const { api, open, sh } = await remoteWorld();
  const session = await open({ branch: 'feature' });
  await session.run('git push -qu origin HEAD; echo 1 > st; git add st; echo 2 > st; echo b > b');
  const state = () => sh('git status --short; git show :st', session.cwd);
  await api.sessions.close({ ...session, removeWorktree: true });
  sh('git switch -q feature; echo x > x; git add x; git commit -qm more; git switch -q main');
  await api.sessions.resume(session);
  expect(state()).toBe('AM st\n?? b\n1\n');
  await api.sessions.close({ ...session, removeWorktree: true });
  await session.landed({ mode: 'pr', only: ['b', 'x'] });
  await api.sessions.resume(session);
  expect(state()).toBe('AM st\n1\n');
});

test('a request from a closed session leaves no undone commit for a later pull and push @slow', async () => {
  const { api, open, sh, remote } = await remoteWorld();
  const session = await open({ branch: 'feature' });
  for (const [name, text] of [
    ['b', 'b'],
    ['c', 'SECRET'],
    ['d', 'd'],
  ])
    await session.turn(() => sh(`echo ${text} > ${name}; git add ${name}; git commit -qm ${name}`, session.cwd));
  await session.undo(2);
  await api.sessions.close({ ...session, removeWorktree: true });
  await session.landed({ mode: 'pr' });
  await api.sessions.resume(session);
  expect(sh('git pull -q --no-rebase; git push -q; git status --short --branch', session.cwd)).toBe(
    '## feature...origin/feature\n',
  );
  expect(git(remote, 'log', '--patch', 'feature')).not.toContain('SECRET');
});

test('landing all of a closed session and cleaning up deletes both of its branches @slow', async () => {
  const { api, open, sh } = await remoteWorld();
  const session = await open({ branch: 'feature' });
  await session.turn({ b: 'b\n' });
  await session.turn({ c: 'c\n' });
  await session.landed({ mode: 'pr', turns: [1] });
  await api.sessions.close({ ...session, removeWorktree: true });
  await session.landed({ mode: 'squash' });
  expect(await api.landing.finish(session)).toMatchObject({ branchDeleted: true });
  expect(sh('git branch --format="%(refname:short)"')).toBe('main\n');
});

test('a teardown finds no commit of uncommitted work to push @slow', async () => {
  const { api, open, remote, sh } = await remoteWorld({ '.turnwise.json': '{ "teardown": "git push -q" }' });
  const session = await open({ branch: 'feature' });
  await session.run('git push -qu origin HEAD; echo b > b; git add b; git commit -qm b; echo SECRET > private');
  const { projectId } = await session.now();
  await api.checks.trust({ projectId, fingerprint: (await api.checks.config({ projectId })).fingerprint });
  await api.sessions.close({ ...session, removeWorktree: true });
  expect(git(remote, 'log', '-1', '--format=%s', 'feature').trim()).toBe('b');
  await api.sessions.resume(session);
  expect(sh(STATE, session.cwd)).toBe('feature\nb\n?? private\n');
});
