import { rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { git, readFiles, writeFiles } from '../../../e2e/support/repository';
import { shareEngine } from '../../../e2e/support/world';
import { landingWorld, lines } from './testing';

shareEngine();

test('an update keeps all uncommitted work, is no turn, and leaves earlier turns undoable @slow', async () => {
  const { repository, open, commit, subjects, everything, tree } = await landingWorld();
  const session = await open();
  await session.turn({ 'a.txt': lines({ 1: 'one' }) }, 'First');
  await session.landed();
  await session.turn({ 'a.txt': lines({ 1: 'uno' }) }, 'Second');
  writeFiles(session.cwd, { 'b.txt': 'staged\n' });
  git(session.cwd, 'add', 'b.txt');
  writeFiles(session.cwd, { 'b.txt': 'not staged\n' });
  commit({ 'a.txt': lines({ 1: 'one', 20: 'theirs' }), 'c.txt': 'c\n' });

  const before = everything(session);
  expect(await session.update({ dryRun: true })).toMatchObject({ status: 'preview', files: { length: 2 } });
  expect(everything(session)).toEqual(before);
  expect(await session.update()).toMatchObject({ status: 'done' });
  expect(readFiles(session.cwd)).toEqual({
    'a.txt': lines({ 1: 'uno', 20: 'theirs' }),
    'b.txt': 'not staged\n',
    'c.txt': 'c\n',
  });
  expect([git(session.cwd, 'status', '--porcelain'), git(session.cwd, 'show', 'HEAD~2:b.txt')]).toEqual(['', 'staged']);
  expect(await session.update()).toMatchObject({ status: 'nothing' });

  expect(await session.turn({ 'd.txt': 'd\n' }, 'Third')).toMatchObject({ n: 3, files: ['d.txt'] });
  await session.undo(2);
  await session.landed({ mode: 'commits' });
  expect(subjects()).toEqual(['First', 'Work of others', 'Edit files outside a turn', 'Third']);
  expect(tree()).toBe(session.addAll());
  await session.undo(1);
  await session.landed();
  expect(readFiles(repository)['a.txt']).toBe(lines({ 20: 'theirs' }));
});

test("conflicts are marked only on the user's word, and nothing lands until they are resolved @slow", async () => {
  const { open, commit, everything, read, history, subjects } = await landingWorld({
    'a.txt': lines(),
    'old.txt': 'old\n',
  });
  const session = await open();
  await session.turn({ 'a.txt': lines({ 1: 'ours' }), 'b.txt': 'b\n' }, 'First');
  rmSync(path.join(session.cwd, 'old.txt'));
  commit({ 'a.txt': lines({ 1: 'theirs' }), 'old.txt': 'edited\n' });

  const before = everything(session);
  expect(await session.update()).toMatchObject({ status: 'conflict', conflicts: ['a.txt', 'old.txt'] });
  expect(everything(session)).toEqual(before);
  expect(await session.update({ markers: true })).toMatchObject({ status: 'marked' });
  expect(read('a.txt', session.cwd)).toBe(lines({ 1: '<<<<<<< this session\nours\n=======\ntheirs\n>>>>>>> main' }));
  expect(git(session.cwd, 'status', '--porcelain')).toBe('UU a.txt\nDU old.txt');
  expect(await session.land()).toEqual({ status: 'unresolved', into: 'main', files: ['a.txt', 'old.txt'] });

  git(session.cwd, 'merge', '--abort');
  expect(readFiles(session.cwd)).toEqual(before.checkouts[1]!.files);
  await session.update({ markers: true });
  git(session.cwd, 'add', '--all');
  expect(await session.land()).toEqual({ status: 'unresolved', into: 'main', files: ['a.txt'] });

  await session.turn({ 'a.txt': lines({ 1: 'both' }) }, 'Resolve');
  await session.landed({ mode: 'commits' });
  expect([read('a.txt'), read('old.txt')]).toEqual([lines({ 1: 'both' }), 'edited\n']);
  expect(subjects()).toEqual(['Work of others', 'First', 'Resolve']);
  expect(history()).not.toContain('<<<<<<<');

  await session.turn({ 'a.txt': lines({ 1: 'again' }) });
  await session.landed();
  expect(await session.update()).toMatchObject({ status: 'done', files: [] });
  expect(git(session.cwd, 'status')).toContain('nothing to commit');
});

test.for(['skip-worktree', 'assume-unchanged'])('an edit hidden by %s is overwritten in no checkout', async (flag) => {
  const { repository, open, commit, everything, sh } = await landingWorld({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
  const [behind, ahead] = [await open(), await open()];
  commit({ 'a.txt': 'theirs\n' });
  await behind.run(`git update-index --${flag} a.txt; echo hidden > a.txt`);
  await ahead.turn({ 'b.txt': 'ours\n' });
  sh(`git update-index --${flag} b.txt; echo hidden > b.txt`, repository);
  const before = everything(behind);
  expect([await behind.update(), await ahead.land()]).toMatchObject([{ status: 'refused' }, { status: 'refused' }]);
  expect(everything(behind)).toEqual(before);
});

test('an update overwrites no ignored file', async () => {
  const { repository, open, commit, everything } = await landingWorld({ '.gitignore': '.env\n' });
  const session = await open();
  writeFiles(session.cwd, { '.env': 'mine\n' });
  writeFiles(repository, { '.env': 'theirs\n' });
  git(repository, 'add', '--force', '.env');
  commit({});
  const before = everything(session);
  expect(await session.update()).toMatchObject({
    status: 'refused',
    reason: expect.stringContaining('overwrite .env'),
  });
  expect(everything(session)).toEqual(before);
});

test('conflicts are settled from their texts, with line ends kept, and only by answers to these very conflicts', async () => {
  const crlf = (replaced) => lines(replaced).replaceAll('\n', '\r\n');
  const { open, commit, colleague, read, sh } = await landingWorld({ 'example.txt': crlf(), gone: 'gone\n' });
  const session = await open();
  await session.turn({ 'example.txt': crlf({ 1: 'mine', 10: '=======', 20: 'mine' }), gone: 'edited\n' });
  commit({ 'example.txt': crlf({ 1: 'theirs', 10: 'ten' }) });
  colleague('git rm -q gone');
  const { details } = await session.update({ dryRun: true, withTexts: true });
  expect(details.conflicts).toMatchObject([
    { line: 1, current: 'mine\r\n', restored: 'theirs\r\n' },
    { line: 10, current: '=======\r\n', restored: 'ten\r\n' },
    { kind: 'file', path: 'gone', restored: null },
  ]);
  const [first, second, third] = details.conflicts.map(({ id }) => id);
  expect(await session.update({ resolutions: { [first]: 'current' } })).toMatchObject({ status: 'conflict' });
  const resolutions = { [first]: 'current', [second]: 'restored', [third]: 'restored' };
  expect(await session.update({ resolutions })).toMatchObject({ status: 'done' });
  expect([read('example.txt', session.cwd), sh('ls; git status --short', session.cwd)]).toEqual([
    crlf({ 1: 'mine', 10: 'ten', 20: 'mine' }),
    'example.txt\n',
  ]);
});
