import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { git } from '../../../../e2e/support/repository';
import { shareEngine } from '../../../../e2e/support/world';
import { landingWorld, lines, remoteWorld } from '../testing';

shareEngine();

const paths = (files) => files.map((file) => file.path);

test('chosen files land, by paths from the current folder, and the rest lands later', async () => {
  const { turnwise, open, subjects, tree } = await landingWorld();
  const session = await open();
  await session.turn({ 'src/b': 'b\n' }, 'Add b');
  await session.turn({ scratch: 's\n' }, 'Try something');
  mkdirSync(path.join(session.cwd, 'src/empty'));
  expect((await turnwise.run(['land', '--only', 'typo'], session.cwd)).stderr).toContain('no changes to land in typo');
  const { plan } = await turnwise.json(['land', '--only', '.'], path.join(session.cwd, 'src'));
  expect([paths(plan.files), paths(plan.unselected), plan.leftOut]).toEqual([['src/b'], ['scratch'], []]);
  await session.turn({ scratch: 't\n' }, 'Try again');
  expect((await session.now()).landed).toMatchObject({ branch: 'main', turnsSince: 1 });
  await session.landed();
  expect([subjects(), tree()]).toEqual([['Add b', 'Try something'], session.addAll()]);
});

test.runIf(process.platform === 'linux')('a name that is not UTF-8 can be chosen if only one fits', async () => {
  const { open, sh } = await landingWorld();
  const session = await open();
  await session.run(
    String.raw`mkdir d; for name in 'one\377' 'n\376' 'n\377' 'd/\377' z; do echo "$name" > "$(printf "$name")"; done`,
  );
  expect(await session.land({ only: ['n\ufffd'] })).toMatchObject({
    status: 'refused',
    reason: expect.stringContaining('fits 2 names'),
  });
  await session.landed({ only: ['one\ufffd', 'd'] });
  expect(sh('git ls-files')).toBe('a.txt\n"d/\\377"\n"one\\377"\n');
  expect((await session.landed({ only: ['n\ufffd', 'n\ufffd'] })).plan.files).toHaveLength(2);
});

test.for(['squash', 'commits'])('chosen turns land by %s from a file that others changed too', async (mode) => {
  const { open, read, history, tree } = await landingWorld();
  const session = await open();
  await session.turn({ 'a.txt': lines({ 1: 'one' }) }, 'One');
  await session.turn({ 'a.txt': lines({ 1: 'one', 10: 'UNWANTED' }) }, 'Ten');
  await session.turn({ 'a.txt': lines({ 1: 'one', 10: 'UNWANTED', 20: 'last' }) }, 'Twenty');
  await session.turn({ 'a.txt': lines({ 1: 'one', 10: 'UNWANTED!', 20: 'last' }) }, 'Ten again');
  expect(await session.land({ mode, turns: [4] })).toMatchObject({
    reason: expect.stringContaining('Turn 4 builds on'),
  });
  expect(await session.land({ mode, turns: [9] })).toMatchObject({ status: 'refused' });
  await session.landed({ mode, turns: [1, 3] });
  expect(read('a.txt')).toBe(lines({ 1: 'one', 20: 'last' }));
  expect(history()).not.toContain('UNWANTED');
  expect((await session.landed({ mode })).plan.turns).toEqual([2, 4]);
  expect(tree()).toBe(session.addAll());
});

test('a file that is not chosen stays out of a request though it was committed, and stays in the session', async () => {
  const { open, remote, pushed, sh } = await remoteWorld();
  const session = await open();
  await session.run(
    'echo x > x; git add x; git commit -qm Tidy; echo SECRET > notes; echo y > y; git add .; git commit -qm Mixed',
  );
  await session.landed({ mode: 'pr', only: ['x', 'y'], message: 'Add y' });
  expect(pushed(session.branch)).toEqual(['Tidy', 'Add y']);
  expect(git(remote, 'log', '--all', '--patch')).not.toContain('SECRET');
  expect(sh('git status --short; cat notes', session.cwd)).toBe('?? notes\nSECRET\n');
});
