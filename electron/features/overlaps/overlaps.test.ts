import { renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { firstUnlessFull } from '../../../e2e/support/depth';
import { drive } from '../../../e2e/support/drive';
import { git, writeFiles } from '../../../e2e/support/repository';
import { landingWorld, lines } from '../landing/testing';

const pair = (one, other, files, merging = []) => ({ sessions: [one.id, other.id], files, merging });

test('tells conflicts from overlaps for every kind of edit, and writes nothing to the repository @slow', async () => {
  const names = ['clash', 'apart', 'same', 'deleted', 'moved', 'forked'];
  const textOf = (name, replaced?) => lines(replaced).replaceAll('line', name);
  const files = Object.fromEntries(names.map((name) => [name, textOf(name)]));
  const { api, open, turnwise, repository, everything } = await landingWorld({ ...files, 'logo.png': '\0a' });
  const [one, other] = [await open(), await open()];

  const rename = ({ cwd }, from, to) => renameSync(path.join(cwd, from), path.join(cwd, to));
  await one.turn(() => {
    const [clash, apart, same] = ['clash', 'apart', 'same'].map((name) => textOf(name, { 2: 'one' }));
    writeFiles(one.cwd, { clash, apart, same, 'logo.png': '\0b', 'né w': 'one', shape: 'a file', own: 'own' });
    rmSync(path.join(one.cwd, 'deleted'));
    rename(one, 'moved', 'elsewhere');
    rename(one, 'forked', 'left');
  });
  git(one.cwd, 'commit', '--message=Part of it', 'clash');
  await other.turn(() => {
    const [clash, deleted, moved] = ['clash', 'deleted', 'moved'].map((name) => textOf(name, { 2: 'other' }));
    const [apart, same] = [textOf('apart', { 18: 'other' }), textOf('same', { 2: 'one' })];
    writeFiles(other.cwd, { clash, deleted, moved, apart, same, 'logo.png': '\0c', 'né w': 'other', 'shape/in': '' });
    rename(other, 'forked', 'right');
  });
  const conflicts = ['clash', 'deleted', 'forked', 'left', 'logo.png', 'né w', 'right', 'shape'];
  const expected = [pair(one, other, conflicts, ['apart', 'moved', 'same'])];
  await expect.poll(async () => (await (await api.overlaps.watch()).next()).value).toEqual(expected);

  // After a restart, with an edit that no engine saw, and from a folder that is no session's.
  await turnwise.run(['stop']);
  writeFiles(other.cwd, { own: 'by hand' });
  const state = () => [everything(one, other), git(repository, 'count-objects', '-v')];
  const before = state();
  expect(await turnwise.json(['conflicts'])).toEqual([
    { sessions: [one.id, other.id], files: [...conflicts, 'own'].sort() },
  ]);
  expect(state()).toEqual(before);
  expect((await turnwise.run(['conflicts', '--overlaps'])).stdout).toMatch(/conflict {2}clash[^]*merges +apart/);
  await turnwise.json(['close'], one.cwd);
  expect(await turnwise.json(['conflicts', '--overlaps'])).toEqual([]);
});

test.for(firstUnlessFull(['lf', 'crlf']))(
  'counts only a session’s own work, through commits, updates and landings (%s) @slow',
  async (eol) => {
    const text = (replaced?) => ({
      'a.txt': eol === 'lf' ? lines(replaced) : lines(replaced).replaceAll('\n', '\r\n'),
    });
    const { api, open, commit } = await landingWorld({ ...text(), '.gitattributes': `*.txt text eol=${eol}\n` });
    const found = () => api.overlaps.find({});

    // The older session conflicts with the base, which is not the newer one's doing.
    const older = await open();
    await older.turn(text({ 2: 'older' }));
    commit(text({ 2: 'base' }));
    const newer = await open();
    expect(await found()).toEqual([]);
    await newer.turn(text({ 2: 'base', 10: 'newer' }));
    expect(await found()).toEqual([pair(older, newer, [], ['a.txt'])]);
    await older.turn(text({ 10: 'older' }));
    expect(await found()).toEqual([pair(older, newer, ['a.txt'])]);

    // What an update brings is not the session's work.
    await older.undo(2);
    await older.undo(1);
    expect(await older.update()).toMatchObject({ status: 'done' });
    expect(await found()).toEqual([]);

    // Landed work is in the way until the other has it.
    await older.turn(text({ 2: 'base', 10: 'older' }));
    await newer.landed();
    expect(await found()).toEqual([pair(older, newer, ['a.txt'])]);
    expect(await older.update({ markers: true })).toMatchObject({ status: 'marked' });
    await older.turn(text({ 2: 'base', 10: 'both' }));
    expect(await found()).toEqual([]);
    await newer.turn(text({ 2: 'base', 10: 'newer', 18: 'more' }));
    expect(await found()).toEqual([pair(older, newer, [], ['a.txt'])]);
    await newer.turn(text({ 2: 'base', 10: 'again' }));
    expect(await found()).toEqual([pair(older, newer, ['a.txt'])]);
  },
);

test('a file added to a moved folder conflicts, as it does on landing, and one added to a deleted folder does not @slow', async () => {
  const { api, open } = await landingWorld({ 'src/a.txt': lines(), 'old/b.txt': 'b\n' });
  const [mover, adder] = [await open(), await open()];
  await mover.turn(() => {
    renameSync(path.join(mover.cwd, 'src'), path.join(mover.cwd, 'lib'));
    rmSync(path.join(mover.cwd, 'old'), { recursive: true });
  });
  await adder.turn({ 'src/new.txt': 'new\n', 'old/new.txt': 'other\n' });
  expect(await api.overlaps.find({})).toEqual([pair(mover, adder, ['lib/new.txt'])]);
  await mover.landed();
  expect(await adder.land()).toMatchObject({ status: 'conflict', plan: { conflicts: ['lib/new.txt'] } });
});

test('follows a rename by the base between two starts, and counts a file that is put back after an update', async () => {
  const { api, open, commit, repository } = await landingWorld({ 'a.txt': lines(), 'b.txt': 'first\n' });
  const older = await open();
  await older.turn({ 'a.txt': lines({ 2: 'older' }) });
  git(repository, 'mv', 'a.txt', 'renamed.txt');
  commit({ 'b.txt': 'base\n' });
  const newer = await open();
  await newer.turn({ 'renamed.txt': lines({ 18: 'newer' }), 'b.txt': 'newer\n' });
  expect(await api.overlaps.find({})).toEqual([pair(older, newer, [], ['renamed.txt'])]);
  await newer.turn({ 'renamed.txt': lines({ 2: 'newer' }) });
  expect(await api.overlaps.find({})).toEqual([pair(older, newer, ['renamed.txt'])]);
  expect(await older.update()).toMatchObject({ status: 'done' });
  await older.turn({ 'b.txt': 'first\n' });
  expect(await api.overlaps.find({})).toEqual([pair(older, newer, ['b.txt', 'renamed.txt'])]);
});

test('work that builds on another session’s, which reached the base some other way, does not conflict', async () => {
  const { api, open, commit } = await landingWorld();
  const earlier = await open();
  await earlier.turn({ 'a.txt': lines({ 2: 'earlier' }) });
  commit({ 'a.txt': lines({ 2: 'earlier' }) }, 'Squashed by a forge');
  const later = await open();
  await later.turn({ 'a.txt': lines({ 2: 'later' }) });
  expect(await api.overlaps.find({})).toEqual([pair(earlier, later, [], ['a.txt'])]);
});

test('leaves out what a set-up made, and sessions that share a folder @slow', async () => {
  const config = JSON.stringify({ setup: 'echo $TURNWISE_PORT > port.txt' });
  const { api, open, turnwise, repository } = await landingWorld({ 'a.txt': 'a\n', '.turnwise.json': config });
  await turnwise.json(['trust'], repository);
  const [one, other] = [await open({ worktree: false }), await open({ worktree: false })];
  const [apart] = [await open(), await open()];
  await one.turn({ 'a.txt': 'checkout\n' });
  expect(await api.overlaps.find({})).toEqual([]);
  writeFiles(apart.cwd, { 'a.txt': 'apart\n' });
  expect(await api.overlaps.find({})).toEqual([pair(one, apart, ['a.txt']), pair(other, apart, ['a.txt'])]);
});

test("a file's merge attribute decides as it does in a landing", async () => {
  const rules = 'log merge=union\ngone merge=union\nlock -merge\nown merge=mine\n';
  const files = { log: 'a\n', gone: 'b\n', lock: lines(), own: 'c\n' };
  const { api, open, repository } = await landingWorld({ '.gitattributes': rules, ...files });
  git(repository, 'config', 'merge.mine.driver', 'true');
  const [one, other] = [await open(), await open()];
  await one.turn({ log: 'a\none\n', gone: 'one\n', lock: lines({ 1: 'one' }), own: 'one\n' });
  await other.turn({ log: 'a\nother\n', own: 'other\n', lock: lines({ 20: 'other' }) });
  await other.run('rm gone');
  expect(await api.overlaps.find({})).toEqual([pair(one, other, ['gone', 'lock'], ['log', 'own'])]);
  await one.landed();
  expect((await other.plan()).conflicts).toEqual(['gone', 'lock']);
});

test('relatives are compared from the snapshot that they share @slow', async () => {
  const { api, open, commit } = await landingWorld();
  const parent = await open();
  const fork = async (turn) => {
    const { id, cwd } = await api.forks.create({ sessionId: parent.id, turn });
    return { id, ...drive(api, id, cwd) };
  };
  const found = () => api.overlaps.find({});
  await parent.turn({ 'new.txt': lines(), 'a.txt': lines({ 1: 'shared' }) });
  const early = await fork(1);
  await parent.turn({ 'new.txt': lines({ 2: 'parent' }), 'a.txt': lines({ 1: 'parent' }) });
  const late = await fork(2);
  expect(await found()).toEqual([]);

  // What an update brings into a shared file is still not the session's work.
  commit({ 'a.txt': lines({ 20: 'base' }) });
  await parent.update();
  await early.turn({ 'new.txt': lines({ 18: 'early' }) });
  expect(await found()).toEqual([pair(parent, early, [], ['new.txt']), pair(early, late, [], ['new.txt'])]);
  await early.turn({ 'new.txt': lines({ 2: 'early' }) });
  expect(await found()).toEqual([pair(parent, early, ['new.txt']), pair(early, late, ['new.txt'])]);
});
