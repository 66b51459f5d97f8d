import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { drive } from '../../e2e/support/drive';
import { createRepository, git } from '../../e2e/support/repository';
import { newWorld } from '../../e2e/support/world';
import { remoteWorld } from '../features/landing/testing';

/** A session of a project that has the submodule `lib`. */
async function withSubmodule(before = ':') {
  const world = await remoteWorld(undefined, newWorld());
  const { api, repository, remote, sh, colleague } = world;
  const library = createRepository(`${repository}-library`, { 'lib.txt': 'lib\n' });
  sh(`git config --global protocol.file.allow always; git submodule add '${library}' lib
    git commit -m Library; git push; ${before}`);
  const session = await world.open();
  return {
    ...world,
    session,
    /** A colleague's move of the submodule, committed on the base. */
    bump: (name: string, { pushed = true } = {}) => {
      colleague(
        `cd lib; echo ${name} >> lib.txt; git commit -am ${name}; git push origin HEAD:refs/heads/${name}; cd ..`,
        name,
      );
      if (pushed) sh('git push');
      return { commit: git(repository, 'rev-parse', 'HEAD'), link: headOf(repository) };
    },
    resumeInFreshClone: async (removeWorktree = true) => {
      await api.sessions.close({ sessionId: session.id, removeWorktree, force: true });
      sh(`rm -rf '${repository}'; git clone --no-local '${remote}' '${repository}'`, remote);
      expect((await api.sessions.resume(session)).warnings).toEqual([]);
    },
    fork: async (turn: number) => {
      const made = await api.forks.create({ sessionId: session.id, turn });
      expect(made.warnings).toEqual([]);
      return { ...made, ...drive(api, made.id, made.cwd), land: () => api.landing.land({ sessionId: made.id }) };
    },
  };
}

const headOf = (checkout: string) => git(path.join(checkout, 'lib'), 'rev-parse', 'HEAD');
const statusOf = (checkout: string) => git(checkout, 'status', '--short', '--branch').split('\n').slice(1);
const treeOf = (repository: string) =>
  git(repository, 'ls-tree', '-r', '--format=%(objecttype) %(path)', 'main').split('\n');

test.for([true, false])(
  'a submodule that an update moved is clean at that commit after a fresh clone (removed: %s) @slow',
  async (removeWorktree) => {
    const { repository, session, bump, resumeInFreshClone } = await withSubmodule();
    await session.run('echo w > w');
    const first = bump('first');
    await session.update();
    const second = bump('second');
    await resumeInFreshClone(removeWorktree);
    expect([git(session.cwd, 'rev-parse', 'HEAD'), headOf(session.cwd)]).toEqual([first.commit, first.link]);
    expect(statusOf(session.cwd)).toEqual(['?? w']);
    expect((await session.landed()).plan.leftOut).toEqual([]);
    expect(git(repository, 'rev-parse', 'main:lib')).toBe(second.link);
  },
);

test.for(['began on', 'merged'])(
  'a lost move of a submodule that the session %s is not its work @slow',
  async (how) => {
    const unpushed =
      'cd lib; echo n > n; git add n; git commit -m N; git push origin HEAD:refs/heads/n; cd ..; git commit -am N';
    const { repository, session, bump, resumeInFreshClone } = await withSubmodule(how === 'merged' ? ':' : unpushed);
    const pushed = git(repository, 'rev-parse', 'origin/main:lib');
    await session.run('echo w > w');
    if (how === 'merged') {
      bump('lost', { pushed: false });
      await session.update();
    }
    const link = headOf(repository);
    await resumeInFreshClone();
    expect([headOf(session.cwd), statusOf(session.cwd)]).toEqual([link, ['?? w']]);
    expect((await session.landed()).plan.outside).toMatchObject([{ reason: 'dropped', lands: false }]);
    expect(git(repository, 'rev-parse', 'main:lib')).toBe(pushed);
  },
);

test('a submodule that a merge left behind stays there, and lands no move back @slow', async () => {
  const { repository, session, bump, fork, resumeInFreshClone } = await withSubmodule();
  const [old, { link }] = [headOf(session.cwd), bump('first')];
  await session.run('echo w > w; git add w; git commit -m Work; git merge main');
  const made = await fork(1);
  expect([headOf(made.cwd), statusOf(made.cwd)]).toEqual([old, [' M lib']]);
  expect((await made.land()).plan.files.map((file) => file.path)).toEqual(['w']);
  await resumeInFreshClone();
  expect([headOf(session.cwd), statusOf(session.cwd)]).toEqual([old, [' M lib', '?? w']]);
  await session.landed();
  expect(git(repository, 'rev-parse', 'main:lib')).toBe(link);
});

test('a move back that the session made is still one after a fresh clone @slow', async () => {
  const { session, bump, resumeInFreshClone } = await withSubmodule();
  const old = headOf(session.cwd);
  bump('first');
  await session.update();
  await session.run(`git -C lib checkout ${old}`);
  await resumeInFreshClone();
  expect(headOf(session.cwd)).toBe(old);
  expect(await session.land()).toMatchObject({ status: 'reverts', plan: { reverts: [{ files: ['lib'] }] } });
});

test("a submodule's commit on top of a merged move, in the same turn, is the session's @slow", async () => {
  const { repository, session, bump, resumeInFreshClone } = await withSubmodule();
  bump('first');
  await session.run(`git merge main; git submodule update; cd lib; echo s > s; git add s; git commit -m S
    git push origin HEAD:refs/heads/side; cd ..; git commit -am Move`);
  const own = headOf(session.cwd);
  await resumeInFreshClone();
  await session.landed();
  expect(git(repository, 'rev-parse', 'main:lib')).toBe(own);
});

test('a fork from a lost commit starts with the moves that were merged by its turn @slow', async () => {
  const { repository, session, bump, fork, resumeInFreshClone } = await withSubmodule();
  await session.run('echo w > w');
  const first = bump('first');
  await session.update();
  await session.run('echo x > x');
  const second = bump('second');
  await session.update();
  await resumeInFreshClone();
  const made = await fork(2);
  expect([git(made.cwd, 'rev-parse', 'HEAD'), headOf(made.cwd)]).toEqual([first.commit, first.link]);
  expect(statusOf(made.cwd)).toEqual(['?? w', '?? x']);
  expect(await made.land()).toMatchObject({ status: 'done' });
  expect(git(repository, 'rev-parse', 'main:lib')).toBe(second.link);
});

const RESHAPED = {
  removed: ['git rm lib', ['blob .gitmodules', 'blob a.txt']],
  deleted: ['rm -rf lib', ['blob .gitmodules', 'blob a.txt']],
  moved: ['mkdir third; git mv lib third/lib', ['blob .gitmodules', 'blob a.txt', 'commit third/lib']],
  vendored: [
    'git rm --cached lib; rm lib/.git; git rm -f .gitmodules; git add --all',
    ['blob a.txt', 'blob lib/lib.txt'],
  ],
};

test.for(Object.keys(RESHAPED).flatMap((how) => [true, false].map((removed) => [how, removed])))(
  'a submodule that was %s loses its gitlink after a fresh clone (removed: %s) @slow',
  async ([how, removeWorktree]) => {
    const { repository, session, resumeInFreshClone } = await withSubmodule();
    const [commands, tree] = RESHAPED[how];
    await session.run(`${commands}; git commit -am Reshape`);
    await resumeInFreshClone(removeWorktree);
    expect(existsSync(path.join(session.cwd, 'lib'))).toBe(how === 'vendored');
    expect((await session.landed()).plan.leftOut).toEqual([]);
    expect(treeOf(repository)).toEqual(tree);
  },
);

test.for(Object.keys(RESHAPED))('a fork has no gitlink of a submodule that was %s @slow', async (how) => {
  const { repository, session, fork, sh } = await withSubmodule();
  const [commands, tree] = RESHAPED[how];
  await session.run(commands);
  sh('git submodule deinit lib');
  expect(await (await fork(1)).land()).toMatchObject({ status: 'done', plan: { leftOut: [] } });
  expect(treeOf(repository)).toEqual(tree);
});

test('a submodule that was deinitialised stays empty, and keeps its gitlink @slow', async () => {
  const { session, fork, resumeInFreshClone } = await withSubmodule();
  await session.run('git submodule deinit lib; echo w > w');
  const stateOf = ({ cwd }) => [readdirSync(path.join(cwd, 'lib')), statusOf(cwd)];
  expect(stateOf(await fork(1))).toEqual([[], ['?? w']]);
  await resumeInFreshClone();
  expect(stateOf(session)).toEqual([[], ['?? w']]);
});

test.for(['pushed', 'unpushed', 'unpushed, in a removed worktree'])(
  "a fork's submodule is at the turn's commit (%s) @slow",
  async (how) => {
    const { api, repository, session, fork, sh } = await withSubmodule();
    const push = 'git push origin HEAD:refs/heads/side';
    await session.run(`cd lib; git switch -c side; echo s > s; git add s; git commit -m S; echo dirty >> lib.txt
      ${how === 'pushed' ? push : ''}`);
    const commit = headOf(session.cwd);
    await session.run('cd lib; git commit --amend -am Later');
    if (how.includes('removed')) await api.sessions.close({ sessionId: session.id, removeWorktree: true, force: true });
    const made = await fork(1);
    const lib = path.join(made.cwd, 'lib');
    expect([headOf(made.cwd), git(lib, 'status', '--short', '--branch')]).toEqual([commit, '## side\n M lib.txt']);
    sh(push, lib);
    await made.land();
    expect(git(repository, 'rev-parse', 'main:lib')).toBe(commit);
  },
);
