import { expect, test } from 'vitest';
import { git } from '../../../e2e/support/repository';
import { shareEngine } from '../../../e2e/support/world';
import { lines, remoteWorld } from './testing';

shareEngine();

async function pushedWithKey(only?: string[]) {
  const world = await remoteWorld();
  const session = await world.open({ branch: 'feature' });
  await session.turn({ b: 'b\n', 'key.pem': 'KEY\n' }, 'Add b');
  await session.landed({ mode: 'pr', only });
  const published = () => git(world.remote, 'log', '--format=', '--name-only', 'main..feature').split(/\n+/).sort();
  return { ...world, session, published };
}

test.for([
  ['a pull', 'git switch -q feature', 'feature', { pull: true }],
  ['an update', 'true', 'main', { remoteBase: true }],
] as const)('after %s, a plain push publishes nothing that was left out', async ([, start, branch, how]) => {
  const { session, sh, elsewhere, published } = await pushedWithKey(['b']);
  await session.run('echo c > c; git add c; git commit -qm "Add c"');
  elsewhere(`${start}; echo d > d; git add d; git commit -qm "Add d"; git push -q origin ${branch}`);
  expect(await session.update(how)).toMatchObject({ status: 'done' });
  expect(sh('git push -q; git status --short; cat d', session.cwd)).toBe('?? key.pem\nd\n');
  expect(published()).toEqual(branch === 'main' ? ['b', 'c'] : ['b', 'c', 'd']);
});

test('a pull after a force-push keeps the newer commits, and none that was dropped @slow', async () => {
  const { session, sh, elsewhere, published, pushed } = await pushedWithKey();
  await session.run('echo c > c; git add c; git commit -qm "Add c"; echo loose > loose');
  elsewhere('git switch -q feature; git rm -q key.pem; git commit -q --amend -m "Only b"; git push -qf');
  await session.update({ pull: true });
  expect(sh('git push -q; git status --short', session.cwd)).toBe('?? loose\n');
  expect([published(), pushed('feature')]).toEqual([
    ['b', 'c'],
    ['Only b', 'Add c'],
  ]);
});

test("one commit a turn pushes no file that the session's own force-push removed, nor one that a turn deleted @slow", async () => {
  const { session, published, pushed } = await pushedWithKey();
  await session.run('git rm -q key.pem; git commit -q --amend --no-edit; git push -qf');
  await session.turn({ c: 'c\n', 'other.pem': 'KEY\n' }, 'Add c');
  await session.run('rm other.pem');
  const { plan } = await session.landed({ mode: 'pr', history: 'turns' });
  expect([published(), pushed('feature').length]).toEqual([['b', 'c'], 2]);
  expect(plan.message).not.toContain('Add b');
});

test('markers on a pushed branch commit nothing that was left out, and an abort loses none of it @slow', async () => {
  const { session, sh, elsewhere, published, read, remote } = await pushedWithKey(['b']);
  const onMain = (commands) => elsewhere(`${commands}; git add -A; git commit -qm Other; git push -q origin main`);
  const update = (how?) => session.update({ remoteBase: true, markers: true, ...how });
  const status = () => sh('git push -q; git status --short', session.cwd);

  // Only uncommitted work conflicts.
  await session.turn({ 'a.txt': lines({ 2: 'loose' }) });
  onMain(`sed -i.old 's/^line 2$/base/' a.txt; rm a.txt.old`);
  expect(await update()).toMatchObject({ status: 'marked', conflicts: ['a.txt'] });
  expect([status(), published()]).toEqual(['UU a.txt\n?? key.pem\n', ['b']]);
  await session.turn({ 'a.txt': lines({ 2: 'base', 5: 'own' }) });
  await session.run('git add a.txt; git commit -qm Own');

  // The commits conflict.
  onMain(`sed -i.old 's/^line 5$/other/' a.txt; rm a.txt.old`);
  await session.turn({ b: 'SECRET\n' });
  expect(await update()).toMatchObject({ status: 'marked' });
  expect(status()).toBe('UU a.txt\n M b\n?? key.pem\n');
  await session.run('git merge --abort');
  expect([status(), read('b', session.cwd)]).toEqual([' M b\n?? key.pem\n', 'SECRET\n']);

  // They conflict in a file that has uncommitted work.
  await session.turn({ 'a.txt': lines({ 2: 'base', 5: 'own', 18: 'SECRET' }) });
  const { noMarkers, details } = await update({ withTexts: true });
  expect(noMarkers).toContain('a.txt committed first');
  expect(await update({ resolutions: { [details.conflicts[0].id]: { text: 'both\n' } } })).toMatchObject({
    status: 'done',
  });
  expect(status()).toBe(' M a.txt\n M b\n?? key.pem\n');
  expect(read('a.txt', session.cwd)).toBe(lines({ 2: 'base', 5: 'both', 18: 'SECRET' }));
  expect(`${git(remote, 'show', 'feature:a.txt')}\n`).toBe(lines({ 2: 'base', 5: 'both' }));
  expect(git(remote, 'log', '--patch', '-m', 'feature')).not.toMatch(/SECRET|KEY|loose/);
});

test('what a force-push removed stays away also where the branch could not follow the push @slow', async () => {
  const { open, commit, elsewhere, remote } = await remoteWorld();
  commit({ local: 'unpushed\n' });
  const session = await open({ branch: 'feature' });
  await session.turn({ b: 'b\n', 'key.pem': 'KEY\n' }, 'Add b');
  await session.landed({ mode: 'pr' });
  expect(git(session.cwd, 'status', '--short')).toContain('key.pem');
  elsewhere('git switch -q feature; git rm -q key.pem; git commit -q --amend -m "Only b"; git push -qf');
  await session.turn({ c: 'c\n' }, 'Add c');
  const { plan } = await session.landed({ mode: 'pr' });
  expect(git(remote, 'diff', '--name-only', 'main', 'feature')).toBe('b\nc');
  expect(plan.notes.join()).toContain('A force-push took 1 commit');
});

test.for([
  ['a pull', 'git switch -q feature', 'feature', { pull: true }],
  ['an update', 'true', 'main', { remoteBase: true }],
] as const)('what was staged stays staged through %s and a push @slow', async ([, start, branch, how]) => {
  const { session, sh, elsewhere, published } = await pushedWithKey(['b']);
  await session.run(`echo '*.log' > .gitignore; echo x > forced.log; echo staged > c; git add -f forced.log c
    echo later > c; echo e > e`);
  elsewhere(`${start}; echo d > d; git add d; git commit -qm "Add d"; git push -q origin ${branch}`);
  const staged = () => sh('git diff --cached --name-only; git show :c', session.cwd);
  await session.update(how);
  expect(staged()).toBe('c\nforced.log\nstaged\n');
  await session.landed({ mode: 'pr', only: ['e'] });
  expect(staged()).toBe('c\nforced.log\nstaged\n');
  await session.landed({ mode: 'pr' });
  expect(published()).toContain('forced.log');
  expect(sh('git status --short', session.cwd)).toBe('');
});

test('an ignored file that was committed and not chosen can still land afterwards @slow', async () => {
  const { session, published } = await pushedWithKey(['b']);
  await session.run(`echo '*.log' > .gitignore; echo x > forced.log; git add -f forced.log; git commit -qm Log`);
  await session.landed({ mode: 'pr', only: ['.gitignore'] });
  expect(published()).not.toContain('forced.log');
  await session.landed({ mode: 'pr' });
  expect(published()).toContain('forced.log');
});

test('a branch that was pushed under another name gains no uncommitted work', async () => {
  const { open, commit, sh } = await remoteWorld();
  const session = await open();
  await session.run('echo b > b; git add b; git commit -qm b; git push -q origin HEAD:review/x; echo KEY > key.pem');
  commit({ d: 'd\n' });
  expect(await session.update()).toMatchObject({ status: 'done' });
  expect(sh('git status --short', session.cwd)).toBe('?? key.pem\n');
});

test('no merge is left open over work that an abort could not give back @slow', async () => {
  const { open, elsewhere, sh } = await remoteWorld({ 'a.txt': lines(), 'b.txt': lines() });
  const session = await open();
  await session.turn({ 'a.txt': lines({ 1: 'own' }) });
  await session.landed({ mode: 'pr' });
  elsewhere(`sed -i.old '1s/.*/base/' a.txt b.txt; git commit -qam Other; git push -q`);
  await session.run('echo loose >> b.txt; echo c > c; git add c');
  const { status, noMarkers } = await session.update({ remoteBase: true, markers: true });
  expect([status, noMarkers]).toEqual(['conflict', expect.stringMatching(/b\.txt.* c committed first/)]);
  expect(sh('git status --short', session.cwd)).toBe(' M b.txt\nA  c\n');
});
