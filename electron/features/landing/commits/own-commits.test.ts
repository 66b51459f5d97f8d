import { expect, test } from 'vitest';
import { git } from '../../../../e2e/support/repository';
import { shareEngine } from '../../../../e2e/support/world';
import { lines, remoteWorld } from '../testing';

shareEngine();

const commit = (file, subject) => `echo ${subject} > ${file}; git add ${file}; git commit -qm ${subject}`;

test('a request has the commits as they are and one for the rest, and plain git goes on from there @slow', async () => {
  const { open, remote, pushed, elsewhere, sh } = await remoteWorld();
  const session = await open();
  await session.run(`${commit('x', 'First')}; ${commit('y', 'Second')}`);
  await session.turn({ z: 'z\n' }, 'Add z');
  elsewhere(`${commit('other', 'Other')}; git push -q`);
  const own = git(session.cwd, 'rev-parse', 'HEAD');
  const { plan } = await session.landed({ mode: 'pr' });
  expect([pushed(session.branch), git(remote, 'rev-parse', `${session.branch}^`)]).toEqual([
    ['First', 'Second', 'Add z'],
    own,
  ]);
  expect(plan.request).toMatchObject({ title: 'First', body: '- First\n- Second\n- Add z' });
  expect(sh('git status --short --branch', session.cwd)).toBe(`## ${session.branch}...origin/${session.branch}\n`);

  sh(`${commit('w', 'Third')}; git pull -q; git push -q`, session.cwd);
  expect(await session.land({ mode: 'pr' })).toMatchObject({ status: 'nothing' });
  await session.undo(2);
  expect((await session.landed({ mode: 'pr' })).plan.files).toMatchObject([{ path: 'z', status: 'deleted' }]);
});

test('a commit with undone work is never pushed, and those after it keep their messages and authors @slow', async () => {
  const { open, remote, pushed, sh } = await remoteWorld();
  const session = await open();
  await session.run(commit('x', 'Good'));
  await session.run(commit('y', 'SECRET'));
  await session.run(`export GIT_AUTHOR_NAME=Agent; ${commit('z', 'Later')}`);
  await session.undo(2);
  const { plan } = await session.landed({ mode: 'pr' });
  expect([pushed(session.branch), plan.notes[0]]).toEqual([['Good', 'Later'], expect.stringContaining('“SECRET”')]);
  expect(git(remote, 'log', '--all', '--patch')).not.toContain('SECRET');
  expect(sh('git log -1 --format=%an; git status --short', session.cwd)).toBe('Agent\n');
  expect((await session.turns()).map(({ undone }) => undone)).toEqual([false, true, false]);
  expect(await session.restore({ kind: 'back', turn: 1, before: false })).toMatchObject({ status: 'done' });
});

test.for([
  ['squash', ['One']],
  ['turns', ['First', 'Add z']],
])(
  'with %s the session takes the pushed commits, and what the base and a hook gave them @slow',
  async ([history, subjects]) => {
    const { open, pushed, elsewhere, hook, sh, repository } = await remoteWorld();
    const session = await open();
    await session.run(commit('x', 'First'));
    await session.turn({ z: 'z\n' }, 'Add z');
    elsewhere(`${commit('other', 'Other')}; git push -q`);
    hook('pre-commit', 'if [ -e z ]; then echo Z > z; git add z; fi');
    const own = git(session.cwd, 'rev-parse', 'HEAD');
    await session.landed({ mode: 'pr', history, message: 'One' });
    expect(pushed(session.branch)).toEqual(subjects);
    expect(sh('git status --short; cat other z', session.cwd)).toBe('Other\nZ\n');
    expect(git(repository, 'for-each-ref', '--contains', own, 'refs/turnwise')).not.toBe('');
  },
);

test("a reviewer's commit is pulled as no turn, and the commit that kept the work meanwhile is not pushed @slow", async () => {
  const { open, remote, pushed, elsewhere, read } = await remoteWorld();
  const session = await open();
  await session.turn({ 'a.txt': lines({ 1: 'one' }) }, 'First');
  await session.landed({ mode: 'pr' });
  elsewhere(`git switch -q ${session.branch}; ${commit('r', 'Review')}; git push -q`);
  await session.turn({ scratch: 'SECRET\n', b: 'b\n' }, 'Second');
  expect(await session.update({ pull: true })).toMatchObject({ status: 'done', files: [{ path: 'r' }] });
  expect([read('r', session.cwd), (await session.turns()).length]).toEqual(['Review\n', 2]);
  await session.run('rm scratch');
  await session.landed({ mode: 'pr', message: 'Second' });
  expect(pushed(session.branch)).toEqual(['First', 'Review', 'Second']);
  expect(git(remote, 'log', '--all', '--patch')).not.toContain('SECRET');
});

test.for(['landed', 'pushed by hand'])(
  'after a squash on the forge of what was %s, and later edits to its lines, only new work goes to a new branch @slow',
  async (how) => {
    const { open, pushed, elsewhere, read } = await remoteWorld();
    const session = await open();
    await session.run(`sed -i 1s/.*/one/ a.txt; git commit -qam First; ${commit('x', 'Second')}`);
    await (how === 'landed' ? session.landed({ mode: 'pr' }) : session.run('git push -qu origin HEAD'));
    elsewhere(
      `git merge -q --squash origin/${session.branch}; git commit -qm Squashed; sed -i 1s/.*/uno/ a.txt; git commit -qam Later; git push -q`,
    );
    await session.turn({ b: 'b\n' }, 'Next');
    const { landing } = await session.landed({ mode: 'pr' });
    expect([landing.pushed.branch, (await session.now()).branch]).toEqual([
      `${session.branch}-2`,
      `${session.branch}-2`,
    ]);
    expect([pushed(landing.pushed.branch), read('a.txt', session.cwd)]).toEqual([['Next'], lines({ 1: 'uno' })]);
  },
);

test("a session on a colleague's branch pushes back to it, and a stranger's branch of the same name is refused @slow", async () => {
  const { open, repository, pushed, elsewhere } = await remoteWorld();
  elsewhere(`git switch -qc feature; ${commit('f', 'Theirs')}; git push -q origin feature feature:taken`);
  git(repository, 'remote', 'add', 'fork', repository);
  git(repository, 'config', 'remote.pushDefault', 'fork');
  const session = await open({ branch: 'origin/feature' });
  await session.turn({ b: 'b\n' }, 'Mine');
  expect((await session.landed({ mode: 'pr' })).plan).toMatchObject({ outside: [], push: { remote: 'origin' } });
  expect(pushed('feature')).toEqual(['Theirs', 'Mine']);
  await expect(open({ branch: 'feature' })).rejects.toThrow('is checked out in');
  await expect(open({ branch: 'a..b' })).rejects.toThrow('cannot be the name of a branch');

  git(repository, 'config', '--unset', 'remote.pushDefault');
  const other = await open();
  await other.run('git branch -m taken; echo c > c');
  expect(await other.land({ mode: 'pr' })).toMatchObject({
    status: 'refused',
    reason: expect.stringContaining('other work'),
  });
});

test.for([
  ['renamed and not chosen', 'git mv s t; git commit -qm Rename', ['x', 'y']],
  ['untracked and ignored', 'git rm -q --cached s; echo s > .gitignore; git add .; git commit -qm Ignore', undefined],
  ['deleted again', 'git rm -q s; git commit -qm Remove', undefined],
])('a committed file that is %s is in no pushed commit @slow', async ([, later, only]) => {
  const { open, remote, pushed } = await remoteWorld();
  const session = await open();
  await session.run(
    `${commit('old', 'First')}; git mv old x; git commit -qm Move; ${commit('s', 'SECRET')}; ${String(later)}; ${commit('y', 'Last')}`,
  );
  await session.landed({ mode: 'pr', only });
  expect(pushed(session.branch)).toEqual(expect.arrayContaining(['First', 'Move', 'Last']));
  expect(git(remote, 'log', '--all', '--patch')).not.toContain('SECRET');
});

test.for([
  ['a reset', 'git reset -q --hard HEAD~', false],
  ['a reset, and a pull', 'git reset -q --hard HEAD~', true],
  ['an amend', 'git rm -q s; echo r > r; git add r; git commit -q --amend -m Amended', false],
])('what a force-push took off by %s is not pushed again @slow', async ([, rewrite, pulls]) => {
  const { open, remote, elsewhere } = await remoteWorld();
  const session = await open();
  await session.run(`${commit('x', 'First')}; ${commit('s', 'SECRET')}`);
  await session.landed({ mode: 'pr' });
  elsewhere(`git switch -q ${session.branch}; ${rewrite}; git push -qf`);
  const pulled = pulls ? (await session.update({ pull: true })).files : [];
  expect(pulled).toMatchObject(pulls ? [{ path: 's', status: 'deleted' }] : []);
  await session.run(commit('y', 'Next'));
  expect((await session.landed({ mode: 'pr' })).plan.notes[0]).toContain('A force-push took 1 commit');
  expect(git(remote, 'log', '--patch', session.branch)).not.toContain('SECRET');
});

test('a reset or an amend of pushed commits becomes a commit with the difference, and an undo is no revert @slow', async () => {
  const { open, remote, sh } = await remoteWorld();
  const session = await open();
  await session.run(`${commit('x', 'First')}; ${commit('s', 'Second')}`);
  await session.landed({ mode: 'pr' });
  await session.run('git reset -q --hard HEAD~; echo more >> x; git commit -qa --amend --no-edit');
  await session.landed({ mode: 'pr' });
  expect([git(remote, 'show', `${session.branch}:x`), sh('ls; git status --short', session.cwd)]).toEqual([
    'First\nmore',
    'a.txt\nx\n',
  ]);
  await session.turn({ b: 'b\n' });
  await session.landed({ mode: 'pr' });
  await session.undo(3);
  await session.landed({ mode: 'pr' });
  await session.turn({ c: 'c\n' });
  expect((await session.plan({ mode: 'pr' })).notes).toEqual([]);
});

test('the objects of Git LFS are pushed too', async () => {
  const { open, remote, sh } = await remoteWorld({ '.gitattributes': '*.bin filter=lfs -text\n' });
  sh('git lfs install --local');
  const session = await open();
  await session.turn({ 'x.bin': 'large' });
  await session.landed({ mode: 'pr' });
  expect(sh('find lfs/objects -type f | xargs cat', remote)).toBe('large');
});
