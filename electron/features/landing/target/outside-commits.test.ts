import { expect, test } from 'vitest';
import { firstUnlessFull } from '../../../../e2e/support/depth';
import { git, readFiles } from '../../../../e2e/support/repository';
import { shareEngine } from '../../../../e2e/support/world';
import { landingWorld, lines } from '../testing';

shareEngine();

const named = ({ outside }) => outside.map(({ subject, reason, lands }) => [subject, reason, lands]);
const DROP = 'git reset --hard HEAD~';

test.for(
  firstUnlessFull([
    ['merged', 'git merge main', DROP, 'commits'],
    ['merged', 'git merge main', `${DROP}; git reflog expire --expire=now --all`, 'squash'],
    ['rebased onto', 'git rebase main', DROP, 'merge'],
    ['picked', 'git cherry-pick main', DROP, 'commits'],
  ]),
)('a commit that the session %s and the base dropped stays out @slow', async ([, arrival, drop, mode]) => {
  const { repository, open, colleague, sh, history } = await landingWorld();
  const session = await open();
  await session.run('sed -i 1s/.*/mine/ a.txt; git commit -am Mine');
  colleague('echo unwanted > bad.txt; sed -i 20s/.*/unwanted/ a.txt', 'Bad');
  await session.run(arrival);
  sh(drop);
  const { plan } = await session.landed({ mode });
  expect(readFiles(repository)).toEqual({ 'a.txt': lines({ 1: 'mine' }) });
  expect([named(plan), plan.leftOut]).toEqual([[['Bad', 'dropped', false]], []]);

  await session.update();
  await session.run('sed -i 1s/.*/again/ a.txt');
  await session.landed({ mode });
  expect(readFiles(repository)).toEqual({ 'a.txt': lines({ 1: 'again' }) });
  expect(history()).not.toContain('unwanted');
});

test("after a reset past a landing, the session's work lands again with a note, and nobody else's does @slow", async () => {
  const { repository, open, colleague, sh } = await landingWorld();
  colleague('echo 1 > before.txt', 'Before');
  const session = await open();
  await session.turn({ 'b.txt': 'b\n' }, 'First');
  await session.landed();
  colleague('echo 2 > after.txt', 'After');
  await session.update();
  sh('git reset --hard HEAD~3');
  const { plan } = await session.landed();
  expect(Object.keys(readFiles(repository))).toEqual(['a.txt', 'b.txt']);
  expect(plan.notes).toEqual(['main no longer has the landing “First”, so that work lands again.']);
  expect(named(plan).map(([subject]) => subject)).toEqual(['After', 'Before']);
});

test('work that builds on a dropped commit brings it back only on the word of the user, once @slow', async () => {
  const { open, colleague, sh, read, subjects } = await landingWorld();
  colleague('sed -i 5s/.*/theirs/ a.txt', 'Bad');
  const session = await open();
  await session.run('sed -i "5s/$/ and mine/" a.txt');
  sh(DROP);
  const asked = await session.land();
  expect([asked.status, subjects()]).toEqual(['outside', []]);
  expect(named(asked.plan)).toEqual([['Bad', 'dropped', true]]);
  await session.landed({ includeOutside: true });
  expect(read('a.txt')).toBe(lines({ 5: 'theirs and mine' }));
  await session.turn({ 'b.txt': 'b\n' });
  expect((await session.landed()).plan.outside).toEqual([]);
});

test("a rebased or amended base, and the session's own commits, are not taken for dropped work @slow", async () => {
  const { repository, open, colleague, sh } = await landingWorld();
  colleague('echo kept > kept.txt; echo key > key.txt', 'Amended');
  colleague('echo moved > moved.txt', 'Rebased');
  const session = await open();
  await session.run('echo own > own.txt; git add .; git commit -m Own');
  sh(`git merge ${session.branch}; git reset --hard HEAD~3; echo kept > kept.txt; git add .; git commit -m Amended
    git cherry-pick ${session.branch}~`);
  await session.update();
  expect(named((await session.landed()).plan)).toEqual([['Amended', 'dropped', false]]);
  expect(Object.keys(readFiles(repository))).toEqual(['a.txt', 'kept.txt', 'moved.txt', 'own.txt']);
});

async function withUnpushedCommit() {
  const world = await landingWorld();
  world.sh('git clone --bare . .git/remote.git; git remote add origin "$PWD/.git/remote.git"');
  world.colleague('echo private > private.txt; sed -i 20s/.*/private/ a.txt', 'Private');
  const published = () => git(`${world.repository}/.git/remote.git`, 'log', '--all', '--patch');
  return { ...world, published };
}

test("a pull request holds only the session's work, also when it is pushed again @slow", async () => {
  const { open, colleague, published, sh } = await withUnpushedCommit();
  const session = await open();
  await session.run('sed -i 1s/.*/mine/ a.txt');
  const { plan } = await session.landed({ mode: 'pr' });
  expect(published()).not.toMatch(/private/i);
  expect([named(plan), plan.notes.filter((note) => note.includes('includes'))]).toEqual([
    [['Private', 'unpushed', false]],
    [],
  ]);

  colleague('echo private >> private.txt', 'Private too');
  await session.update();
  await session.run('sed -i 1s/.*/again/ a.txt');
  await session.landed({ mode: 'pr' });
  expect(published()).not.toMatch(/private/i);

  sh('git push origin main');
  await session.run('sed -i 1s/.*/last/ a.txt');
  await session.landed({ mode: 'pr' });
  expect(sh(`git diff --unified=0 origin/main...origin/${session.branch} | grep '^[-+][a-z]'`)).toBe(
    '-line 1\n+last\n',
  );
});

test('unpushed commits that a pull request cannot do without are pushed only on the word of the user @slow', async () => {
  const { open, published, sh, subjects } = await withUnpushedCommit();
  const session = await open();
  await session.turn({ 'private.txt': 'edited\n' }, 'Mine');
  // The remote has no such branch, so all of it would go along.
  sh('git branch local-only');
  for (const into of ['main', 'local-only']) {
    const asked = await session.land({ mode: 'pr', into });
    expect(asked.status).toBe('outside');
    expect(named(asked.plan)).toEqual([['Private', 'unpushed', true]]);
    expect(asked.plan.notes.join().includes('has no branch')).toBe(into === 'local-only');
  }
  expect(published()).not.toMatch(/private/i);
  await session.landed({ mode: 'pr', includeOutside: true });
  expect(subjects(`origin/${session.branch}`)).toEqual(['Private', 'Mine']);
});

test('a commit that the remote had only on a branch that was since deleted counts as unpushed @slow', async () => {
  const { open, published, sh } = await withUnpushedCommit();
  sh('git push origin main:refs/heads/draft');
  const session = await open();
  await session.turn({ 'b.txt': 'b\n' });
  expect((await session.plan({ mode: 'pr' })).outside).toEqual([]);
  sh('git -C "$(git remote get-url origin)" branch -D draft');
  expect(named((await session.landed({ mode: 'pr' })).plan)).toEqual([['Private', 'unpushed', false]]);
  expect(published()).not.toMatch(/private/i);
});

test('unpushed commits that cancel each other out are not pushed @slow', async () => {
  const { open, published, sh } = await withUnpushedCommit();
  sh('git revert HEAD');
  const session = await open();
  await session.turn({ 'b.txt': 'b\n' });
  await session.landed({ mode: 'pr' });
  expect(published()).not.toMatch(/private/i);
});

test('work on a commit that the base has since reworded lands, and can be updated', async () => {
  const { repository, open, colleague, sh } = await landingWorld();
  colleague('echo one > feature.txt', 'Add a featuer');
  const [first, second] = [await open(), await open()];
  await first.run('echo two >> feature.txt');
  await second.run('sed -i s/one/first/ feature.txt');
  sh('git commit --amend --message "Add a feature"');
  expect(await second.update()).toMatchObject({ status: 'done', conflicts: [] });
  await first.landed({});
  expect(readFiles(repository)['feature.txt']).toBe('one\ntwo\n');
});
