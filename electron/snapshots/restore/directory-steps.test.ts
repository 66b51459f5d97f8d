import { chmodSync, chownSync, existsSync, mkdirSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { start } from '../testing/start';

const posix = process.platform !== 'win32';

test.runIf(posix)('empty directories and the permissions of directories come back, and go again by oops', async () => {
  const p = await start({ a: 'a\n', 'keys/k': 'k\n' });
  mkdirSync(p.path('uploads/tmp'), { recursive: true });
  chmodSync(p.path('keys'), 0o700);
  const turn = await p.turn(() => {
    p.write({ a: 'A\n' });
    p.delete('uploads');
    mkdirSync(p.path('made/deep'), { recursive: true });
    chmodSync(p.path('keys'), 0o755);
  });
  const state = () => [
    existsSync(p.path('uploads/tmp')),
    existsSync(p.path('made')),
    statSync(p.path('keys')).mode & 0o777,
  ];
  await p.undo(turn);
  expect(state()).toEqual([true, false, 0o700]);
  await p.oops();
  expect(state()).toEqual([false, true, 0o755]);
});

// Most users have a second group to give a file to.
const group = posix && process.getgroups().find((id) => id !== process.getgid() && id !== 65_534);

test.runIf(group)('a file that is written over keeps its group', async () => {
  const p = await start({ a: 'a\n' });
  chownSync(p.path('a'), -1, group);
  await p.undo(await p.turn({ a: 'A\n' }));
  expect(statSync(p.path('a')).gid).toBe(group);
});

test.runIf(posix)('a turn that changes only directories lists them, and can be undone', async () => {
  const p = await start({ 'keys/k': 'k\n' });
  mkdirSync(p.path('uploads'));
  const turn = await p.turn(() => {
    p.delete('uploads');
    mkdirSync(p.path('made'));
    chmodSync(p.path('keys'), 0o500);
  });
  const listed = (changes) => changes.map(({ kind, path }) => `${kind} ${path}`);
  expect(listed(await p.store.otherChanges(turn.pre, turn.post))).toEqual([
    'permissions keys/',
    'added made/',
    'deleted uploads/',
  ]);
  expect(listed((await p.undo(turn)).otherChanges)).toEqual(['permissions keys/', 'deleted made/', 'added uploads/']);
  expect(await p.folder.capture()).toBe(turn.pre);
  await p.oops();
  expect(await p.folder.capture()).toBe(turn.post);
  chmodSync(p.path('keys'), 0o700);
});

test.each([
  ['a file', (p) => p.write({ 'made/a': 'a\n' })],
  ['an ignored file', (p) => p.write({ 'made/a.log': 'a\n' })],
  ['a directory', (p) => mkdirSync(p.path('made/inner'))],
])('undo does not claim to delete a directory in which later work has put %s', async (_, later) => {
  const p = await start({ '.gitignore': '*.log\n' });
  const turn = await p.turn(() => mkdirSync(p.path('made')));
  await p.turn(() => later(p));
  expect(await p.undo(turn)).toMatchObject({ changes: [], otherChanges: [] });
});

test('a directory that comes or goes with its files is no change of its own', async () => {
  const p = await start({ '.gitignore': '*.log\n', 'emptied/a': 'a\n', 'gone/b': 'b\n' });
  const turn = await p.turn(() => {
    for (const name of ['emptied/a', 'gone']) p.delete(name);
    p.write({ 'new/c': 'c\n', 'logs/d.log': 'd\n' });
  });
  expect(await p.store.otherChanges(turn.pre, turn.post)).toEqual([]);
});

test.runIf(posix)('a directory stays, when undo empties it, if later work has set its permissions', async () => {
  const p = await start({ a: 'a\n' });
  const turn = await p.turn({ 'keys/k': 'k\n' });
  await p.turn(() => chmodSync(p.path('keys'), 0o700));
  await p.undo(turn);
  expect([p.read('keys/k'), statSync(p.path('keys')).mode & 0o777]).toEqual([undefined, 0o700]);
});
