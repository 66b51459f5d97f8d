import { execFileSync } from 'node:child_process';
import { renameSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import which from 'which';
import { firstUnlessFull } from '../../../../e2e/support/depth';
import { git, writeFiles } from '../../../../e2e/support/repository';
import { newWorld, shareEngine } from '../../../../e2e/support/world';
import { landingWorld, lines } from '../testing';

shareEngine();

test('each turn gets a commit, edits outside get theirs, and what was undone is in none @slow @posix', async () => {
  const { repository, open, subjects, history, tree } = await landingWorld();
  const session = await open();
  const inside = (name: string) => path.join(session.cwd, name);
  await session.turn({ 'a.txt': lines({ 1: 'one' }), 'b.txt': lines({ 1: 'b' }), 'part.txt': 'UNDONE\n' }, 'First');
  await session.turn({ 'a.txt': lines({ 1: 'one', 10: 'UNDONE' }), 'b.txt': lines({ 1: 'b', 9: 'UNDONE' }) }, 'Second');
  writeFiles(session.cwd, { 'mine.txt': 'by hand\n' });
  await session.turn(() => {
    writeFiles(session.cwd, { 'a.txt': lines({ 1: 'one', 10: 'UNDONE', 20: 'three' }), 'brief.txt': 'brief\n' });
    renameSync(inside('b.txt'), inside('c.txt'));
  }, 'Third');
  await session.undo(2);
  await session.undo(1, 'part.txt');
  await session.turn(() => {
    rmSync(inside('brief.txt'));
    symlinkSync('a.txt', inside('link'));
  }, 'Fourth');
  writeFiles(session.cwd, { 'mine.txt': 'by hand again\n' });

  await session.landed({ mode: 'commits', messages: { 'turn-3': 'Third, reworded' } });
  const outside = 'Edit files outside a turn';
  expect(subjects()).toEqual(['First', outside, 'Third, reworded', 'Fourth', outside]);
  const changed = (n: number) => git(repository, 'show', '--format=', '--name-status', `main~${n}`);
  expect([4, 3, 2, 1, 0].map(changed)).toEqual([
    'M\ta.txt\nA\tb.txt',
    'A\tmine.txt',
    'M\ta.txt\nA\tbrief.txt\nR100\tb.txt\tc.txt',
    'D\tbrief.txt\nA\tlink',
    'M\tmine.txt',
  ]);
  expect(history()).not.toContain('UNDONE');
  expect(tree()).toBe(session.addAll());
});

const secretThenChanged = [
  { 'a.txt': lines({ 2: 'SECRET' }), y: 'y\n' },
  { 'a.txt': lines({ 2: 'SECRET 2' }), z: 'z\n' },
];
const undoFile = (turn: number, file: string, also?: number[]) => ({ kind: 'undo' as const, turn, file, also });

test.for(
  firstUnlessFull([
    {
      name: 'a new file that the next turn added to',
      turns: [
        { creds: 'SECRET\n', y: 'y\n' },
        { creds: 'SECRET\nSECRET 2\n', z: 'z\n' },
      ],
      undos: [undoFile(2, 'creds'), undoFile(1, 'creds')],
    },
    {
      name: 'a line that the next turn changed',
      turns: secretThenChanged,
      undos: [undoFile(2, 'a.txt'), undoFile(1, 'a.txt')],
    },
    { name: 'a line, along with the next turn', turns: secretThenChanged, undos: [undoFile(1, 'a.txt', [2])] },
    {
      name: 'a line that the next turn removed',
      turns: [secretThenChanged[0], { 'a.txt': lines(), z: 'z\n' }],
      undos: [undoFile(2, 'a.txt'), undoFile(1, 'a.txt')],
    },
  ]),
)('undoing $name keeps it out of every commit @slow', async ({ turns, undos }) => {
  const { open, history, tree, subjects } = await landingWorld();
  const session = await open();
  for (const files of turns) await session.turn(files as Record<string, string>);
  for (const undo of undos) expect(await session.restore(undo)).toMatchObject({ status: 'done' });
  await session.landed({ mode: 'commits' });
  expect(history()).not.toContain('SECRET');
  expect(subjects()).toEqual(undos.length === 1 ? ['Turn 1'] : ['Turn 1', 'Turn 2']);
  expect(tree()).toBe(session.addAll());
});

test('a hunk undone by choosing sides is in no commit @slow', async () => {
  const { open, history, tree } = await landingWorld();
  const session = await open();
  await session.turn({ 'a.txt': lines({ 2: 'SECRET', 18: 'kept' }) });
  await session.turn({ 'a.txt': lines({ 2: 'SECRET 2', 18: 'kept' }), z: 'z\n' });
  const undo = { ...undoFile(1, 'a.txt'), hunk: { oldStart: 1, oldLines: 1, newStart: 1, newLines: 1 } };
  const asked = await session.restore(undo);
  const conflicts = asked.status === 'conflict' ? asked.conflicts! : [];
  expect(conflicts).toHaveLength(1);
  const sides = Object.fromEntries(conflicts.map(({ id }) => [id, 'restored' as const]));
  expect(await session.restore(undo, sides)).toMatchObject({ status: 'done' });
  await session.landed({ mode: 'merge' });
  expect(history()).not.toContain('SECRET');
  expect(tree()).toBe(session.addAll());
});

test.for([false, true])(
  'an edit made under a name that was undone keeps its commit (redone: %s) @slow',
  async (redone) => {
    const { open, subjects, tree } = await landingWorld();
    const session = await open();
    await session.turn(() => renameSync(path.join(session.cwd, 'a.txt'), path.join(session.cwd, 'b.txt')), 'Move');
    await session.turn({ 'b.txt': lines({ 10: 'ten' }) }, 'Edit');
    await session.turn({ 'c.txt': 'c\n' }, 'Add');
    await session.undo(1);
    if (redone) await session.restore({ kind: 'redo', turn: 1 });
    await session.landed({ mode: 'commits' });
    expect(subjects()).toEqual([...(redone ? ['Move'] : []), 'Edit', 'Add']);
    expect(tree()).toBe(session.addAll());
  },
);

test('work with nothing left gives no commit and no message @slow', async () => {
  const { open, subjects } = await landingWorld();
  const session = await open();
  await session.turn({ x: 'x\n', y: 'y\n' }, 'Emptied');
  await session.turn({ z: 'z\n' }, 'Kept');
  writeFiles(session.cwd, { mine: 'by hand\n' });
  await session.turn({ mine: 'by hand\nand more\n' }, 'Append');
  await session.restore({ kind: 'back', turn: 2, before: false });
  writeFiles(session.cwd, { brief: 'brief\n' });
  await session.turn({}, 'Talk');
  rmSync(path.join(session.cwd, 'brief'));
  await session.undo(1, 'x');
  expect(await session.land({ dryRun: true })).toMatchObject({ plan: { turns: [1, 2] } });
  await session.undo(1, 'y');
  expect((await session.landed({ mode: 'commits' })).plan.message).toBe('Kept');
  expect(subjects()).toEqual(['Kept']);
});

test("an agent's own commits give their words, and an undone one does not come along in a merge @slow", async () => {
  const { repository, open, commit, subjects, history } = await landingWorld();
  const session = await open();
  await session.turn(() => commit({ 'a.txt': lines({ 1: 'one' }) }, 'feat: one', session.cwd), 'Do one');
  await session.turn(() => commit({ 'b.txt': 'UNDONE\n' }, 'feat: b', session.cwd), 'Do b');
  await session.turn({ 'c.txt': 'c\n' }, 'Do c');
  await session.undo(2);
  git(repository, 'mv', 'a.txt', 'moved.txt');
  commit({});

  await session.landed({ mode: 'merge', message: 'Merge the work' });
  expect(subjects()).toEqual(['Work of others', 'feat: one', 'Do c', 'Merge the work']);
  expect(git(repository, 'show', 'main^2~:moved.txt')).toBe(lines({ 1: 'one' }).trimEnd());
  expect(history()).not.toContain('UNDONE');
});

test('no commit has an ignored, hidden or unfiltered file, and line ends are as git adds them @slow @posix', async () => {
  const { repository, open, history, tree, commit } = await landingWorld({
    'local.conf': 'shared\n',
    'dos.txt': 'a\r\n',
  });
  git(repository, 'config', 'filter.rot.clean', 'tr A-Z N-ZA-M');
  git(repository, 'config', 'filter.rot.smudge', 'tr A-Z N-ZA-M');
  commit({ '.gitattributes': '* text=auto\n*.vault filter=rot\n' });
  const session = await open();
  git(session.cwd, 'update-index', '--assume-unchanged', 'local.conf');
  const secrets = { '.env': 'SECRET\n', 'local.conf': 'SECRET\n', 'é.vault': 'SECRET 1\n', ':gone.key': 'SECRET\n' };
  await session.turn({ ...secrets, 'new.txt': 'one\r\n', 'dos.txt': 'b\r\n' }, 'First');
  rmSync(path.join(session.cwd, ':gone.key'));
  await session.turn(
    { '.gitignore': '.env\n*.key\n', 'é.vault': 'SECRET 2\n', 'new.txt': 'two\r\n', 'dos.txt': 'c\r\n' },
    'Second',
  );

  await session.landed({ mode: 'commits' });
  expect(history()).not.toContain('SECRET');
  const sizeOf = (name: string) => git(repository, 'cat-file', '-s', `main~:${name}`);
  expect([git(repository, 'show', 'main~:é.vault'), sizeOf('new.txt'), sizeOf('dos.txt')]).toEqual([
    'FRPERG 1',
    '4',
    '3',
  ]);
  expect(tree()).toBe(session.addAll());
});

test('a submodule lands as its commit, never as its files @slow', async () => {
  const { turnwise, repository, open, commit, history, tree } = await landingWorld();
  const library = turnwise.repository({ 'lib.txt': 'lib\n' }, 'library');
  const session = await open();
  await session.turn(() => git(session.cwd, '-c', 'protocol.file.allow=always', 'submodule', 'add', library, 'lib'));
  await session.turn(() => commit({ 'lib.txt': 'INNER\n' }, 'Inner', path.join(session.cwd, 'lib')));
  await session.turn({ 'lib/lib.txt': 'INNER and dirty\n' });
  git(path.join(session.cwd, 'lib'), 'push', 'origin', 'HEAD:inner');

  await session.landed({ mode: 'commits' });
  expect(history()).not.toContain('INNER');
  expect(git(repository, 'rev-parse', 'main:lib')).toBe(git(path.join(session.cwd, 'lib'), 'rev-parse', 'HEAD'));
  expect(tree()).toBe(session.addAll());
});

test.runIf(which.sync('git-lfs', { path: '/usr/bin', nothrow: true }))('LFS files land as pointers @slow', async () => {
  const { turnwise, repository, open, history, read } = await landingWorld(undefined, newWorld());
  execFileSync('git', ['lfs', 'install'], { cwd: repository, env: turnwise.env });
  const session = await open();
  await session.turn({ 'model.bin': 'WEIGHTS 1' }, 'First');
  await session.turn({ 'model.bin': 'WEIGHTS 2', '.gitattributes': '*.bin filter=lfs diff=lfs merge=lfs -text\n' });

  await session.landed({ mode: 'commits' });
  expect(history()).not.toContain('WEIGHTS');
  for (const ref of ['main~', 'main']) expect(git(repository, 'show', `${ref}:model.bin`)).toContain('oid sha256:');
  expect(read('model.bin')).toBe('WEIGHTS 2');
});

test('a turn that was reverted by hand is in no commit, and one that is partly undone says so', async () => {
  const { repository, open, subjects, history } = await landingWorld();
  const session = await open();
  await session.turn({ 'a.txt': lines({ 1: 'one' }), 'part.txt': 'UNDONE\n' }, 'First');
  await session.turn({ 'a.txt': lines({ 1: 'one', 10: 'UNDONE' }) }, 'Second');
  writeFiles(session.cwd, { 'a.txt': lines({ 1: 'one' }) });
  await session.undo(1, 'part.txt');
  await session.landed({ mode: 'commits' });
  expect([subjects(), git(repository, 'log', '-1', '--format=%b')]).toEqual([
    ['First'],
    'This was partly undone, in part.txt.',
  ]);
  expect(history()).not.toContain('UNDONE');
});
