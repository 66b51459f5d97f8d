// @module-tag posix
import { once } from 'node:events';
import { readdirSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { git, writeFiles } from '../../../e2e/support/repository';
import { script } from '../../../e2e/support/script';
import { landingWorld, lines, ONLY_REAL_REFS, remoteWorld } from './testing';

/** Kills the engine, and the git that it runs, at a chosen step. `e2e/crash` does so at random ones. */
async function crashWorld(start = landingWorld) {
  const world = await start({ 'a.txt': lines(), 'b.txt': 'b\n', '.gitattributes': 'z.bin filter=x\n' });
  const { turnwise, repository, engine, hook } = world;
  const filter = path.join(turnwise.bin, 'smudge');
  const kill = `kill -9 ${engine.process.pid} $PPID`;
  return {
    ...world,
    crash: async (step: string, act: () => Promise<unknown>) => {
      if (step === 'files') {
        script(filter, kill);
        git(repository, 'config', 'filter.x.smudge', filter);
      } else {
        hook('reference-transaction', `${ONLY_REAL_REFS}; [ $1 = ${step} ] && grep -q refs/heads/ && ${kill}; exit 0`);
      }
      act().catch(() => {});
      await once(engine.process, 'exit');
      script(filter, 'cat');
      rmSync(path.join(repository, '.git/hooks/reference-transaction'), { force: true });
    },
    restart: async () => {
      await turnwise.serve();
      return (await turnwise.connect()).api;
    },
    locks: () =>
      readdirSync(path.join(repository, '.git'), { recursive: true, encoding: 'utf8' }).filter((name) =>
        name.endsWith('.lock'),
      ),
  };
}

const WORK = { 'a.txt': lines({ 1: 'theirs' }), 'b.txt': 'new b\n', 'c/new.txt': 'new\n', 'z.bin': 'z' };

test.for(['files', 'prepared'])('a landing that is killed at "%s" is taken back, but for later edits', async (step) => {
  const { repository, open, crash, restart, everything, locks } = await crashWorld();
  const session = await open();
  await session.turn(WORK);
  const expected = everything(session);
  await crash(step, () => session.land());
  writeFiles(repository, { 'b.txt': 'my edit\n' });
  expected.checkouts[0].files['b.txt'] = 'my edit\n';

  const api = await restart();
  expect([everything(session), locks()]).toEqual([expected, []]);
  expect(await api.landing.list({ sessionId: session.id })).toEqual([]);
  expect((await api.engine.doctor()).problems).toEqual([expect.stringContaining('It left b.txt in')]);
});

test('a landing that is killed once the branch has moved counts as done @slow', async () => {
  const { open, crash, restart, tree, locks, repository } = await crashWorld();
  const session = await open();
  await session.turn(WORK);
  await crash('committed', session.land);

  const api = await restart();
  expect([tree(), git(repository, 'status', '--porcelain'), locks()]).toEqual([session.addAll(), '', []]);
  expect(await api.landing.list({ sessionId: session.id })).toMatchObject([{ undone: false }]);
  expect(await api.landing.land({ sessionId: session.id })).toMatchObject({ status: 'nothing' });
});

test('an undo that is killed once the branch has moved counts as done @slow', async () => {
  const { open, crash, restart, subjects, locks } = await crashWorld();
  const session = await open();
  await session.turn(WORK);
  await session.landed();
  await crash('committed', session.undoLanding);

  const api = await restart();
  expect([subjects(), locks()]).toEqual([[], []]);
  expect(await api.landing.list({ sessionId: session.id })).toMatchObject([{ undone: true }]);
});

test.for([
  ['files', 1, 'marked'],
  ['prepared', 20, 'done'],
  ['committed', 20, 'done'],
] as const)('an update that is killed at "%s" is taken back, and can be made again', async ([step, line, status]) => {
  const { open, commit, crash, restart, everything, locks } = await crashWorld();
  const session = await open();
  await session.turn({ 'a.txt': lines({ [line]: 'ours' }), 'untracked.txt': 'only here\n' });
  commit(WORK);
  const before = everything(session);
  await crash(step, () => session.update({ markers: true }));

  const api = await restart();
  expect([everything(session), locks()]).toEqual([before, []]);
  expect((await api.engine.doctor()).problems).toEqual([]);
  expect(await api.landing.update({ sessionId: session.id, markers: true })).toMatchObject({ status });
});

test.for([
  ['pre-receive', 'reached', 0],
  ['post-receive', 'reached', 1],
  ['pre-receive', 'away', 0],
  ['post-receive', 'away', 0],
])('a push that is killed at "%s", with its remote %s, counts %i times @slow', async ([step, state, times]) => {
  const { open, engine, remote, restart, pushed } = await crashWorld(remoteWorld);
  const session = await open();
  await session.turn(WORK, 'First');
  const hook = path.join(remote, 'hooks', step);
  script(hook, `kill -9 ${engine.process.pid}; exit 1`);
  session.land({ mode: 'pr' }).catch(() => {});
  await once(engine.process, 'exit');
  rmSync(hook);

  if (state === 'away') renameSync(remote, `${remote}.away`);
  const api = await restart();
  expect(await api.landing.list({ sessionId: session.id })).toHaveLength(times);
  const { problems } = await api.engine.doctor();
  expect(problems.map((one) => one.includes('Push again'))).toEqual(state === 'away' ? [true] : []);
  if (state === 'away') renameSync(`${remote}.away`, remote);
  writeFiles(session.cwd, { next: 'next\n' });
  expect(await api.landing.land({ sessionId: session.id, mode: 'pr' })).toMatchObject({ status: 'done' });
  expect(git(remote, 'diff', '--name-only', 'main', session.branch).split('\n')).toEqual(
    [...Object.keys(WORK), 'next'].sort(),
  );
  expect(pushed(session.branch)[0]).toBe('First');
});

test.for(['prepared', 'committed'])(
  'a session that is killed at "%s" while it follows its push keeps its work, and pushes none of it twice @slow',
  async (step) => {
    const { open, crash, restart, everything, locks, pushed } = await crashWorld(remoteWorld);
    const session = await open();
    await session.turn(WORK, 'First');
    const { checkouts } = everything(session);
    await crash(step, () => session.land({ mode: 'pr' }));

    const api = await restart();
    expect([everything(session).checkouts, locks()]).toEqual([checkouts, []]);
    writeFiles(session.cwd, { next: 'next\n' });
    const { plan } = await api.landing.land({ sessionId: session.id, mode: 'pr', message: 'Next' });
    expect([plan.files.map(({ path }) => path), pushed(session.branch)]).toEqual([['next'], ['First', 'Next']]);
  },
);
