import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { firstUnlessFull } from '../../../e2e/support/depth';
import { isRunning } from '../../../e2e/support/processes';
import { git } from '../../../e2e/support/repository';
import { script } from '../../../e2e/support/script';
import { landingWorld, ONLY_REAL_REFS } from './testing';

/** A world with a session to land, and a shell command that waits until it is released. */
async function heldWorld() {
  const world = await landingWorld();
  const [hold, reached] = ['hold', 'reached'].map((name) => path.join(world.turnwise.home, name));
  writeFileSync(hold, '');
  const session = await world.open();
  await session.turn({ 'a.txt': 'changed\n', 'b.txt': 'b\n' }, 'Work');
  return {
    ...world,
    session,
    wait: `echo $$ > ${reached}; while [ -e ${hold} ]; do sleep 0.05; done`,
    reached: () => expect.poll(() => existsSync(reached) && readFileSync(reached, 'utf8')).toMatch(/\n/),
    waiter: () => Number(readFileSync(reached, 'utf8')),
    release: () => rmSync(hold),
  };
}

test('stopping cancels a landing in its hooks and those that wait behind it, and leaves nothing behind @slow @posix', async () => {
  const { turnwise, api, open, session, hook, wait, reached, waiter, everything } = await heldWorld();
  const second = await open();
  await second.turn({ 'c.txt': 'c\n' });
  hook('pre-commit', wait);
  const before = everything(session, second);
  const first = session.land();
  await reached();
  const results = Promise.all([first, second.land()]);
  await api.sessions.list();

  await turnwise.json(['stop']);
  const cancelled = { status: 'refused', reason: 'Turnwise is stopping, so this was cancelled.' };
  expect(await results).toMatchObject([cancelled, cancelled]);
  expect(everything(session, second)).toEqual(before);
  await expect.poll(() => isRunning(waiter())).toBe(false);
});

test('stopping lets a landing finish once it has begun to write to the checkout @slow @posix', async () => {
  const { turnwise, api, repository, engine, session, hook, wait, reached, release, subjects } = await heldWorld();
  hook('reference-transaction', `${ONLY_REAL_REFS}; [ $1 = prepared ] && grep -q heads/main || exit 0; ${wait}`);
  const result = session.land();
  await reached();

  const exited = once(engine.process, 'exit');
  engine.process.kill('SIGTERM');
  await expect.poll(async () => (await api.sessions.list())[0].state).toBe('exited');
  release();
  expect(await result).toMatchObject({ status: 'done' });
  await exited;
  expect([subjects(), git(repository, 'status', '--porcelain')]).toEqual([['Work'], '']);
  expect(existsSync(path.join(repository, '.git/turnwise-landing'))).toBe(false);
  expect(readFileSync(turnwise.data.log, 'utf8')).toMatch(/stopped\n$/);
});

test.for(
  firstUnlessFull([
    ['pre-receive', 'refused'],
    ['post-receive', 'done'],
  ] as const),
)('a push that a stop cuts off in %s is %s, and the next one works @slow', async ([name, status]) => {
  const { turnwise, repository, session, wait, reached, release } = await heldWorld();
  const remote = path.join(turnwise.home, 'remote.git');
  git(turnwise.home, 'clone', '--bare', '--single-branch', repository, remote);
  git(repository, 'remote', 'add', 'origin', remote);
  script(path.join(remote, 'hooks', name), wait);
  const result = session.land({ mode: 'pr' });
  await reached();
  await turnwise.json(['stop']);
  expect(await result).toMatchObject({ status });
  expect(git(remote, 'branch', '--list', session.branch) !== '').toBe(status === 'done');

  release();
  writeFileSync(path.join(session.cwd, 'more.txt'), 'more\n');
  expect(await turnwise.json(['land', '--pr'], session.cwd)).toMatchObject({ status: 'done' });
  expect(git(remote, 'rev-parse', `${session.branch}^{tree}`)).toBe(session.addAll());
});
