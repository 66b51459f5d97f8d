import { appendFileSync, cpSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { start } from '../testing/start';

async function setUp() {
  const p = await start({
    '.gitignore': '.env\ndata/\ncache/\ndist/\n',
    'dist/main-1f3a.js': 'built\n',
    '.env': 'key\n',
    'data/db': 'rows\n',
    'data/old/log': 'log\n',
    '../outside/notes': 'notes\n',
    'cache/CACHEDIR.TAG': 'Signature: 8a477f597d28d172789f06886806bc55',
    'src/code': 'code\n',
    a: 'a\n',
  });
  // Within one tick of the file system's clock, nothing tells which came first.
  await setTimeout(50);
  return p;
}

const replace = (p, name) => [p.write({ temporary: 'edited\n' }), p.move('temporary', name)];

test.each([
  ['.env', 'env.local', 'deletes env.local, and cannot bring back .env,'],
  ['data', 'fixtures', 'deletes fixtures/db, fixtures/old/log, and cannot bring back data/,'],
])('a copy of ignored %s to %s, whose original went, is taken back only by force', async (from, to, why) => {
  const p = await setUp();
  const turn = await p.turn(() => (cpSync(p.path(from), p.path(to), { recursive: true }), p.delete(from)));
  const moved = p.disk();
  const refusal = { status: 'refused', reason: expect.stringContaining(why), forceable: true };
  expect([await p.undo(turn), await p.back(turn.pre)]).toEqual([refusal, refusal]);
  expect(p.disk()).toEqual(moved);
  expect(await p.undo(turn, { force: true })).toMatchObject({ status: 'done' });
  await p.oops();
  expect(p.disk()).toEqual(moved);
});

test.each([
  ['out of an ignored folder', (p) => p.move('data/db', 'db')],
  ['onto a captured name', (p) => p.move('data/db', 'a')],
  ['and edited', (p) => [p.move('data/db', 'db'), appendFileSync(p.path('db'), 'more\n')]],
  ['and replaced', async (p) => [p.move('data/db', 'db'), await p.folder.peek(), replace(p, 'db')]],
  ['and renamed', async (p) => [p.move('data/db', 'db'), await p.folder.peek(), p.move('db', 'src/db')]],
  ['with its folder', (p) => p.move('data/old', 'src/old')],
  ['out of build output that then went', (p) => [p.move('dist/main-1f3a.js', 'kept.js'), p.delete('dist')]],
  ['from outside', (p) => p.move('../outside/notes', 'notes')],
  ['from outside, as a captured file went', (p) => [p.move('../outside', 'inside'), p.delete('a')]],
])('a file that was moved %s is not destroyed, also after a restart', async (_, work) => {
  const p = await setUp();
  const turn = await p.turn(() => work(p));
  await p.store.close();
  await p.open({ previous: [turn.post] });
  const refusal = { status: 'refused', reason: expect.stringContaining('the only copy'), forceable: true };
  expect([await p.undo(turn), await p.back(turn.pre)]).toEqual([refusal, refusal]);
  expect(await p.undo(await p.turn({ a: 'later\n', later: 'later\n' }))).toMatchObject({ status: 'done' });
});

test('back does not destroy a file that was moved in while Turnwise was not running', async () => {
  const p = await setUp();
  const snapshot = await p.folder.capture();
  await p.store.close();
  p.move('data/db', 'db');
  await p.open({ previous: [snapshot] });
  expect(await p.back(snapshot)).toMatchObject({ status: 'refused' });
});

test('the rest of a turn is undone once the file has been moved back', async () => {
  const p = await setUp();
  const turn = await p.turn(() => [p.move('data/db', 'db'), p.write({ a: 'A\n' })]);
  p.move('db', 'data/db');
  expect(await p.undo(turn)).toMatchObject({ status: 'done', changes: [{ path: 'a' }] });
});

test.each([
  ['renames a file and rewrites it', (p) => [p.move('a', 'b'), p.write({ b: 'other\n' })]],
  ['renames a folder and edits in it', (p) => [p.move('src', 'lib'), p.write({ 'lib/code': 'other\n' })]],
  [
    'parks a file outside',
    async (p) => [p.move('a', '../a'), await p.folder.peek(), p.move('../a', 'b'), p.write({ b: 'b\n' })],
  ],
  [
    'saves by way of a new file outside',
    async (p) => [p.write({ '../new': 'new\n' }), await setTimeout(50), await p.folder.peek(), p.move('../new', 'a')],
  ],
  ['clears its build output and adds a file', (p) => [p.delete('dist'), p.write({ added: 'new\n' })]],
  ['removes a marked cache and adds a file', (p) => [p.delete('cache'), p.write({ added: 'new\n' })]],
  ['removes an ignored file and renames another', (p) => [p.delete('.env'), p.move('a', 'b')]],
  ['stops ignoring files and adds one', (p) => p.write({ '.gitignore': '', added: 'new\n' })],
])('a turn that %s is undone', async (_, work) => {
  const p = await setUp();
  expect(await p.undo(await p.turn(() => work(p)))).toMatchObject({ status: 'done' });
});
