import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createRepository, git, readFiles } from '../../e2e/support/repository';
import { newWorld, shareEngine } from '../../e2e/support/world';
import { landingWorld, lines, remoteWorld } from '../features/landing/testing';

shareEngine();

const cloneAfresh = ({ sh, repository, remote }) =>
  sh(`rm -rf '${repository}'; git clone --no-local '${remote}' '${repository}'`, remote);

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
    cloneAfresh({ sh, repository, remote });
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

test.for([
  ['git add .; git commit -m Work; git merge main', true],
  ['git add .; git commit -m Work; git rebase main', false],
  ['update', true],
])('a lost commit that came in by `%s` is not the work (removed: %s) @slow', async ([how, removeWorktree]) => {
  const world = await remoteWorld({ 'a.txt': lines(), 'old.txt': 'old\n' });
  const { api, repository, open, colleague, sh } = world;
  const session = await open();
  await session.run('echo w > w.txt; sed -i 20s/.*/mine/ a.txt');
  colleague('echo p > p.txt');
  const pushed = sh('git push -q; git rev-parse HEAD').trim();
  colleague('sed -i 5s/.*/five/ a.txt; echo c > c.txt; rm old.txt');
  await (how === 'update' ? session.update() : session.run(how));
  await session.run('echo edited >> p.txt');
  const files = readFiles(session.cwd);
  await api.sessions.close({ sessionId: session.id, removeWorktree });
  cloneAfresh(world);
  await api.sessions.resume(session);
  expect([readFiles(session.cwd), git(session.cwd, 'rev-parse', 'HEAD~')]).toEqual([files, pushed]);
  expect((await session.landed()).plan.outside).toMatchObject([{ reason: 'dropped', lands: false }]);
  const landed = { 'a.txt': lines({ 20: 'mine' }), 'old.txt': 'old\n', 'p.txt': 'p\nedited\n', 'w.txt': 'w\n' };
  expect(readFiles(repository)).toEqual(landed);
});

test.for(['clone', 'reset'])(
  'a commit that a running turn has merged is not the work after a %s @slow',
  async (next) => {
    const world = await remoteWorld();
    const { api, repository, turnwise, open, colleague, sh } = world;
    const session = await open();
    colleague('echo c > c.txt');
    await api.turns.start({ sessionId: session.id, prompt: '' });
    sh('git merge main; echo w > w.txt', session.cwd);
    await expect
      .poll(() => existsSync(path.join(turnwise.data.root, 'sessions', session.id, 'incoming.json')))
      .toBe(true);
    if (next === 'reset') sh('git reset --hard HEAD~', session.cwd);
    else cloneAfresh(world);
    await api.turns.end({ sessionId: session.id });
    for (const act of next === 'clone' ? [() => session.land(), () => api.sessions.resume(session)] : [])
      await expect(act()).rejects.toThrow('Close the session if it is open, and resume it');
    await api.sessions.close({ sessionId: session.id });
    if (next === 'reset') cloneAfresh(world);
    await api.sessions.resume(session);
    const { outside } = (await session.landed()).plan;
    expect(outside).toMatchObject(next === 'reset' ? [] : [{ reason: 'dropped', lands: false }]);
    expect(readFiles(repository)).toEqual({ 'a.txt': lines(), 'w.txt': 'w\n' });
  },
);

test('a lost start and a lost merge stay out, through several clones, and a lost landing lands again @slow', async () => {
  const world = await remoteWorld();
  const { api, repository, open, colleague } = world;
  colleague('echo before > before.txt');
  const session = await open();
  await session.run('sed -i 20s/.*/mine/ a.txt');
  await session.landed();
  colleague('sed -i 5s/.*/five/ a.txt');
  await api.sessions.close({ sessionId: session.id });
  await session.update();
  cloneAfresh(world);
  await api.sessions.resume(session);
  for (const name of ['one', 'two']) {
    await session.run(`echo ${name} > ${name}`);
    await api.sessions.close({ sessionId: session.id, removeWorktree: true });
    cloneAfresh(world);
    await api.sessions.resume(session);
  }
  expect((await session.landed()).plan.outside).toMatchObject([{ lands: false }, { lands: false }]);
  expect(readFiles(repository)).toEqual({ 'a.txt': lines({ 20: 'mine' }), one: 'one\n', two: 'two\n' });
});

/** A session that has committed in the submodule `lib`, and in `added`, which it added. */
async function withSubmoduleCommits(then: string) {
  const world = await remoteWorld(undefined, newWorld());
  const library = createRepository(`${world.repository}-library`, { 'lib.txt': 'lib\n' });
  world.sh(`git config --global protocol.file.allow always; git submodule add '${library}' lib
    git commit -m Library; git push`);
  const session = await world.open();
  await session.run(`git submodule add '${library}' added
    for name in lib added; do (cd $name; git switch -c $name; echo $name > s; git add s; git commit -m S; ${then}); done`);
  const heads = () => ['lib', 'added'].map((name) => git(path.join(session.cwd, name), 'rev-parse', 'HEAD'));
  return { ...world, session, heads, before: heads() };
}

test.for([true, false])(
  "submodules come back at their side branch's commit after a fresh clone (removed: %s) @slow",
  async (removeWorktree) => {
    const world = await withSubmoduleCommits('git push origin HEAD');
    const { api, repository, session, heads, before } = world;
    await api.sessions.close({ sessionId: session.id, removeWorktree });
    cloneAfresh(world);
    expect((await api.sessions.resume(session)).warnings).toEqual([]);
    expect(heads()).toEqual(before);
    for (const name of ['lib', 'added'])
      expect(git(path.join(session.cwd, name), 'status', '--short', '--branch')).toBe(`## ${name}`);
    expect((await session.landed()).plan.leftOut).toEqual([]);
    expect(['lib', 'added'].map((name) => git(repository, 'rev-parse', `main:${name}`))).toEqual(before);
  },
);

test('submodules come back from their kept clones when no commit links to them @slow', async () => {
  const { api, session, heads, before } = await withSubmoduleCommits(':');
  await api.sessions.close(session);
  rmSync(session.cwd, { recursive: true });
  expect((await api.sessions.resume(session)).warnings).toEqual([]);
  expect(heads()).toEqual(before);
});

test.for([true, false])(
  "a submodule's commit that nothing has comes back as files, with a warning (removed: %s) @slow",
  async (removeWorktree) => {
    const world = await withSubmoduleCommits(':');
    const { api, session, read } = world;
    await api.sessions.close({ sessionId: session.id, removeWorktree, force: true });
    cloneAfresh(world);
    expect((await api.sessions.resume(session)).warnings).toEqual(
      ['lib', 'added'].map((name) => expect.stringContaining(`${name} could not be fetched`)),
    );
    expect([read('lib/s', session.cwd), read('added/s', session.cwd)]).toEqual(['lib\n', 'added\n']);
    expect(git(path.join(session.cwd, 'lib'), 'status', '--short')).toBe('?? s');
  },
);
