import { expect, test } from 'vitest';
import { firstUnlessFull } from '../../../../e2e/support/depth';
import { createRepository, git } from '../../../../e2e/support/repository';
import { shareEngine } from '../../../../e2e/support/world';
import { landingWorld, lines } from '../testing';

shareEngine();

const GIT = 'git -c protocol.file.allow=always';
const COLLEAGUE = { GIT_AUTHOR_NAME: 'Colleague', GIT_COMMITTER_NAME: 'Colleague' };
const write = (replaced) => `printf '${lines(replaced)}' > l.txt`;
const publish = (replaced, branch = 'feature') =>
  `cd lib; ${write(replaced)}; git commit -qam Own; git push -qf origin HEAD:refs/heads/${branch}`;

async function withLibrary() {
  const world = await landingWorld();
  const library = `${world.repository}-lib`;
  createRepository(library, { 'l.txt': lines() });
  world.colleague(`${GIT} submodule add -q '${library}' lib`, 'Add the library');
  /** A colleague's commit in the library. */
  const upstream = (commands: string, subject = 'Fix') => {
    world.sh(`${commands}; git commit -qam '${subject}'`, library, COLLEAGUE);
    return git(library, 'rev-parse', 'HEAD');
  };
  const bump = () => world.colleague('git -C lib fetch -q origin main; git -C lib checkout -q FETCH_HEAD', 'Bump');
  return { ...world, library, upstream, bump };
}

test.for(firstUnlessFull(['open', 'removed']))(
  "a stale copy of a submodule's file asks, with the worktree %s",
  async (state) => {
    const { api, repository, open, upstream, bump } = await withLibrary();
    const session = await open();
    const fix = upstream(write({ 5: 'fixed' }));
    bump();
    await session.update();
    await session.run(publish({ 18: 'feature' }));
    if (state === 'removed') await api.sessions.close({ ...session, removeWorktree: true });

    expect(await session.land()).toMatchObject({
      status: 'reverts',
      plan: { reverts: [{ commit: fix, author: 'Colleague', subject: 'Fix', files: ['lib/l.txt'] }] },
    });
    await session.landed({ allowRevert: true });
    const linked = git(repository, 'rev-parse', 'main:lib');
    expect(git(`${repository}/lib`, 'show', `${linked}:l.txt`)).toBe(lines({ 18: 'feature' }).trim());
  },
);

test("a stale copy of a submodule's file asks where the main checkout's clone is shallow @slow", async () => {
  const { sh, library, open, upstream, colleague } = await withLibrary();
  const session = await open();
  upstream(write({ 5: 'fixed' }));
  colleague(`git -C lib fetch -q --depth=1 'file://${library}' main; git -C lib checkout -q FETCH_HEAD`, 'Bump');
  expect(sh('git -C lib rev-parse --is-shallow-repository')).toBe('true\n');
  await session.update();
  await session.run(publish({ 18: 'feature' }));
  expect((await session.plan()).reverts).toMatchObject([{ subject: 'Fix', files: ['lib/l.txt'] }]);
});

test("an edit beside a colleague's fix in a submodule lands, and so does taking back that edit @slow", async () => {
  const { repository, sh, open, upstream, bump } = await withLibrary();
  const session = await open();
  upstream(write({ 5: 'fixed' }));
  bump();
  await session.update();
  await session.run(publish({ 5: 'fixed', 18: 'feature' }));
  await session.landed();
  sh(`${GIT} submodule update -q`, repository);
  await session.run(publish({ 5: 'fixed' }));
  expect((await session.plan()).reverts).toEqual([]);

  await session.run(publish({}));
  expect((await session.plan()).reverts).toMatchObject([{ subject: 'Fix', files: ['lib/l.txt'] }]);
});

test("a move to a newer commit does not ask about what the submodule's authors took back @slow", async () => {
  const { open, upstream, bump } = await withLibrary();
  const session = await open();
  upstream(write({ 5: 'fixed' }));
  bump();
  await session.update();
  upstream(write({}), 'Take the fix back');
  await session.run('cd lib; git fetch -q origin main; git checkout -q FETCH_HEAD');
  expect(await session.plan()).toMatchObject({ files: [{ path: 'lib' }], reverts: [] });
});

test('a stale copy in a submodule of a submodule asks @slow', async () => {
  const { library, sh, open, upstream, bump } = await withLibrary();
  const inner = `${library}-inner`;
  createRepository(inner, { 'l.txt': lines() });
  upstream(`${GIT} submodule add -q '${inner}' lib`, 'Add the inner library');
  const bumpAll = () => (bump(), sh(`${GIT} submodule update -q --init --recursive`));
  bumpAll();
  const session = await open();
  sh(`${write({ 5: 'fixed' })}; git commit -qam 'Inner fix'`, inner, COLLEAGUE);
  upstream('git -C lib pull -q', 'Bump the inner library');
  bumpAll();
  await session.update();
  await session.run(
    `${GIT} submodule update -q --init --recursive; cd lib; (${publish({ 18: 'feature' })})
    git commit -qam Own; git push -q origin HEAD:refs/heads/feature`,
  );
  expect((await session.plan()).reverts).toMatchObject([{ subject: 'Inner fix', files: ['lib/lib/l.txt'] }]);
});
