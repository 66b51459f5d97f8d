import { expect, test } from 'vitest';
import { start } from './testing/start';

const setUp = () =>
  start({ '.gitignore': '.env\ndata/\ndist/\n', '.env': 'key\n', 'data/db': 'rows\n', 'dist/a': 'built\n', a: 'a\n' });

test.each([
  ['.env', 'env.local', 'deletes env.local, and cannot bring back .env,'],
  ['data', 'fixtures', 'deletes fixtures/db, and cannot bring back data/,'],
])('a move of ignored %s to %s is taken back only by force', async (from, to, why) => {
  const p = await setUp();
  const turn = await p.turn(() => p.move(from, to));
  const moved = p.disk();
  const refusal = { status: 'refused', reason: expect.stringContaining(why), forceable: true };
  expect([await p.undo(turn), await p.back(turn.pre)]).toEqual([refusal, refusal]);
  expect(p.disk()).toEqual(moved);
  expect(await p.undo(turn, { force: true })).toMatchObject({ changes: [{ status: 'deleted' }] });
  await p.oops();
  expect(p.disk()).toEqual(moved);
});

test.each([
  ['removes build output and adds a file', (p) => [p.delete('dist'), p.write({ added: 'new\n' })]],
  ['removes an ignored file and renames another', (p) => [p.delete('.env'), p.move('a', 'b')]],
  ['stops ignoring files and adds one', (p) => p.write({ '.gitignore': '', added: 'new\n' })],
])('a turn that %s is undone', async (_, work) => {
  const p = await setUp();
  expect(await p.undo(await p.turn(() => work(p)))).toMatchObject({ status: 'done' });
});
