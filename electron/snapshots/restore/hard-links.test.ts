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
