import { linkSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { start } from '../testing/start';

test('names of one file stay one file, and a restore says which links it cannot reach', async () => {
  const p = await start({ inside: 'old\n', shared: 'old\n' });
  linkSync(p.path('inside'), p.path('twin'));
  linkSync(p.path('shared'), p.path('../outside'));
  const turn = await p.turn({ inside: 'new\n', shared: 'new\n' });
  const note = expect.arrayContaining([expect.stringContaining('Other hard links to shared are not restored.')]);
  expect([await p.undo(turn, { dryRun: true }), await p.undo(turn)]).toMatchObject([{ notes: note }, { notes: note }]);
  expect(['inside', 'twin', 'shared', '../outside'].map((name) => p.read(name))).toEqual([
    'old\n',
    'old\n',
    'old\n',
    'new\n',
  ]);
  expect(statSync(p.path('twin')).ino).toBe(statSync(p.path('inside')).ino);
});

const isOneFile = (p, ...names) => new Set(names.map((name) => statSync(p.path(name)).ino)).size === 1;

async function linked() {
  const p = await start({ 'bin/tool': 'old\n', 'other/a': 'a\n' });
  await p.folder.capture();
  linkSync(p.path('bin/tool'), p.path('other/alias'));
  return p;
}

test.each([
  ['deleted one name', (p) => p.delete('bin/tool')],
  ['deleted both', (p) => ['bin', 'other'].map((dir) => p.delete(dir))],
  ['renamed one', (p) => p.move('other/alias', 'moved')],
  ['replaced one', (p) => (p.delete('bin/tool'), p.write({ 'bin/tool': 'new\n' }))],
  ['replaced one with a copy', (p) => (p.delete('bin/tool'), p.write({ 'bin/tool': 'old\n' }))],
])('undo links two names again after a turn %s', async (_, work) => {
  const p = await linked();
  await p.undo(await p.turn(() => work(p)));
  expect([p.read('bin/tool'), isOneFile(p, 'bin/tool', 'other/alias')]).toEqual(['old\n', true]);
  expect(await p.folder.capture()).toBe(p.lastRestore.result);
});

test('a deleted name comes back as a copy, with a note, if later work has changed its file', async () => {
  const p = await linked();
  const turn = await p.turn(() => p.delete('bin/tool'));
  await p.turn({ 'other/alias': 'later\n' });
  expect((await p.undo(turn)).notes).toContain(
    'Not linked again, since their hard links have changed or gone: bin/tool.',
  );
  expect([p.read('bin/tool'), p.read('other/alias')]).toEqual(['old\n', 'later\n']);
});

test('a turn that only links equal files lists them, and its undo parts them and no others', async () => {
  const p = await start({ a: 'same\n', b: 'same\n', c: 'c\n' });
  const turn = await p.turn(() => (p.delete('b'), linkSync(p.path('a'), p.path('b'))));
  await p.turn(() => linkSync(p.path('c'), p.path('d')));
  const otherChanges = ['a', 'b'].map((path) => ({ path, kind: 'hard-links' }));
  expect(await p.store.otherChanges(turn.pre, turn.post)).toEqual(otherChanges);
  expect(await p.undo(turn)).toMatchObject({ changes: [], otherChanges });
  expect([isOneFile(p, 'a', 'b'), isOneFile(p, 'c', 'd')]).toEqual([false, true]);
});

test('links are still known after a restart', async () => {
  const p = await linked();
  const pre = await p.folder.capture();
  await p.store.close();
  await p.open({ previous: [pre] });
  expect(await p.folder.capture()).toBe(pre);
});
