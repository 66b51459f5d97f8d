import { expect, test } from 'vitest';
import { firstUnlessFull } from '../../../e2e/support/depth';
import { git, readFiles, writeFiles } from '../../../e2e/support/repository';
import { shareEngine } from '../../../e2e/support/world';
import { landingWorld, lines } from './testing';

shareEngine();

test('undoing landings puts everything back, and the session lands again @slow', async () => {
  const { repository, open, commit, everything, subjects } = await landingWorld();
  const session = await open();
  commit({ 'c.txt': 'c\n' });
  await session.turn({ 'a.txt': lines({ 1: 'one' }), 'b.txt': 'b\n' }, 'First');
  await session.turn({ 'b.txt': 'bb\n' }, 'Second');
  const before = everything(session);
  await session.landed({ mode: 'merge' });

  writeFiles(repository, { 'b.txt': 'mine\n' });
  const dirty = everything(session);
  expect(await session.undoLanding()).toMatchObject({ status: 'refused', reason: expect.stringContaining('b.txt') });
  expect(everything(session)).toEqual(dirty);
  git(repository, 'checkout', '.');

  expect(await session.undoLanding()).toMatchObject({ status: 'done', how: 'reset' });
  expect(everything(session)).toEqual(before);
  expect(await session.undoLanding()).toMatchObject({ status: 'refused' });
  await session.landed({ mode: 'commits' });
  expect(subjects()).toEqual(['Work of others', 'First', 'Second']);
});

test.for(firstUnlessFull(['never', 'before', 'after']))(
  'later commits stay, with the session updated %s the undo @slow',
  async (when) => {
    const { repository, open, commit, subjects, read } = await landingWorld();
    const session = await open();
    await session.turn({ 'a.txt': lines({ 1: 'one' }) }, 'First');
    await session.landed();
    commit({ 'a.txt': lines({ 1: 'one', 20: 'theirs' }) });
    if (when === 'before') await session.update();
    expect(await session.undoLanding()).toMatchObject({ status: 'done', how: 'revert' });
    expect(readFiles(repository)).toEqual({ 'a.txt': lines({ 20: 'theirs' }) });
    if (when === 'after') await session.update();

    await session.landed({ mode: 'commits' });
    expect(subjects()).toEqual(['First', 'Work of others', 'Revert "First"', 'First']);
    expect(readFiles(repository)).toEqual({ 'a.txt': lines({ 1: 'one', 20: 'theirs' }) });

    await session.turn({ 'a.txt': read('a.txt', session.cwd).replace('one', 'uno') });
    await session.landed();
    expect(read('a.txt')).toBe(lines({ 1: 'uno', 20: 'theirs' }));
  },
);

test('a pushed landing is reverted, and one that later commits build on is left', async () => {
  const { repository, open, commit, everything } = await landingWorld();
  const session = await open();
  await session.turn({ 'a.txt': lines({ 1: 'one' }) });
  await session.landed();
  git(repository, 'update-ref', 'refs/remotes/origin/main', 'main');
  expect(await session.undoLanding()).toMatchObject({ status: 'done', how: 'revert' });

  await session.landed();
  commit({ 'a.txt': lines({ 1: 'one, improved' }) });
  const before = everything(session);
  expect(await session.undoLanding()).toMatchObject({ status: 'refused', reason: expect.stringContaining('a.txt') });
  expect(everything(session)).toEqual(before);
});

test('a landing that another session started from is reverted, and does not come back with that one', async () => {
  const { repository, open } = await landingWorld();
  const first = await open();
  await first.turn({ bad: 'bad\n' });
  await first.landed();
  const second = await open();
  await second.turn({ good: 'good\n' });
  expect(await first.undoLanding()).toMatchObject({ status: 'done', how: 'revert' });
  await second.landed({ mode: 'commits' });
  expect(readFiles(repository)).toEqual({ 'a.txt': lines(), good: 'good\n' });
});
