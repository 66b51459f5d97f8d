import { expect, test } from 'vitest';
import { startWorld } from '../../../e2e/support/world';

const lines = (count, word) => Array.from({ length: count }, (_, n) => `${n % 2 ? word : 'same'} ${n}\n`).join('');

test('the opening of a long diff, the first files and the last turns agree with the whole', async () => {
  const { api, open } = await startWorld({ a: lines(1000, 'old'), b: 'x\r@@ -1 +1 @@\n' });
  const session = await open();
  const { pre: from, post: to } = await session.turn({
    a: lines(1000, 'new'),
    b: 'y\r@@ -1 +1 @@\n',
    c: 'one\ntwo',
    d: '\0',
  });
  const changes = await api.snapshots.changes({ ...session, from, to });
  const diff = ({ before, after }, whole) =>
    api.snapshots.diff({ ...session, before: before?.blob ?? null, after: after.blob, whole });

  const [opening, whole] = [await diff(changes[0], false), await diff(changes[0], true)];
  expect(whole).toMatchObject({ partial: false, after: lines(1000, 'new'), hunks: { length: 500 } });
  expect(opening).toMatchObject({ partial: true, after: lines(302, 'new'), hunks: whole.hunks.slice(0, 151) });
  expect((await diff(changes[1], false)).hunks).toEqual([{ oldStart: 0, oldLines: 1, newStart: 0, newLines: 1 }]);
  expect((await diff(changes[2], false)).hunks).toEqual([{ oldStart: 0, oldLines: 0, newStart: 0, newLines: 2 }]);
  expect(await diff(changes[3], false)).toEqual({ kind: 'binary', bytes: [1] });

  const uncounted = changes.slice(0, 2).map((change) => ({ ...change, added: 0, removed: 0 }));
  expect(await api.snapshots.changes({ ...session, from, to, most: 2 })).toEqual(uncounted);
  await session.turn({});
  expect(await api.turns.list({ ...session, last: 1 })).toEqual((await session.turns()).slice(1));
});
