import { mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { git, readFiles, writeFiles } from '../../e2e/support/repository';
import { shareEngine, startWorld } from '../../e2e/support/world';

shareEngine();

const text = (edits = {}) => Array.from({ length: 20 }, (_, n) => `${edits[n] ?? `line ${n}`}\n`).join('');
const hunk = (n) => ({
  kind: 'undo',
  turn: 1,
  file: 'a',
  hunk: { oldStart: n, oldLines: 1, newStart: n, newLines: 1 },
});
const openWith = async (files) => (await startWorld(files)).open();
const states = async (session) =>
  (await session.turns()).map(({ undone, partlyUndone }) => (undone ? 'undone' : partlyUndone.join()));

test('how much of a turn is undone follows the files, through hunks, oops, going back and edits by hand', async () => {
  const session = await openWith({ a: text() });
  const whole = text({ 5: 'five', 15: 'fifteen' });
  await session.turn({ a: whole });
  await session.turn({ b: 'b\n' });
  const after = async (request) => (await session.restore(request), states(session));

  expect(await after(hunk(5))).toEqual(['a', '']);
  expect(await after(hunk(15))).toEqual(['undone', '']);
  expect(await after({ kind: 'oops', restore: 1 })).toEqual(['a', '']);
  expect(await after({ kind: 'back', turn: 2, before: false })).toEqual(['', '']);
  expect(await after({ kind: 'undo', turn: 1 })).toEqual(['undone', '']);
  writeFiles(session.cwd, { a: whole });
  expect(await states(session)).toEqual(['', '']);
  git(session.cwd, 'checkout', 'a');
  expect(await states(session)).toEqual(['undone', '']);
  await session.turn({ a: text({ 5: 'five' }) });
  expect(await states(session)).toEqual(['a', '', '']);
});

test('a turn is undone although its neighbours keep its comma and its line, and not because a later one wrote over it', async () => {
  const list = (...entries) => `{\n${entries.map((entry) => `  ${entry}`).join(',\n')}\n}\n`;
  const session = await openWith({ 'a.json': list('"a": 1'), 'b.js': 'f(3, 10);\n' });
  await session.turn({ 'a.json': list('"a": 1', '"b": 2'), 'b.js': 'f(5, 10);\n' });
  await session.turn({ 'a.json': list('"a": 1', '"b": 2', '"c": 3'), 'b.js': 'f(5, 60);\n' });
  await session.turn({ c: 'first\n' });
  await session.turn({ c: 'second\n' });
  await session.restore({ kind: 'undo', turn: 1 });
  expect(await states(session)).toEqual(['undone', '', '', '']);
  await session.restore({ kind: 'redo', turn: 1 });
  expect([await states(session), readFiles(session.cwd)['b.js']]).toEqual([['', '', '', ''], 'f(5, 60);\n']);
  await session.restore({ kind: 'back', turn: 1, before: true });
  expect(await states(session)).toEqual(['undone', 'undone', 'undone', 'undone']);
});

test('a conflict names exactly what builds on the turn, and each way out marks the turns that it takes from @slow', async () => {
  const { api, open } = await startWorld({ a: text() });
  const session = await open();
  const edits = {};
  const turn = (more) => session.turn({ a: text(Object.assign(edits, more)) });
  await turn({ 2: 'one', 8: 'also one', 18: 'free' });
  await turn({ 3: 'innocent' });
  await turn({ 2: 'three', 12: 'apart' });
  writeFiles(session.cwd, { a: text(Object.assign(edits, { 8: 'by hand' })) });
  await turn({ 12: 'four' });
  const undo = { kind: 'undo', turn: 1 };
  const outside = [{ kind: 'outside', n: 3 }];
  expect(await session.restore(undo)).toMatchObject({ status: 'conflict', turns: [3, 4], outside });
  expect(await session.restore({ ...undo, also: [3, 4] })).toMatchObject({ turns: [], outside });
  expect(await session.restore({ ...undo, outside: true })).toMatchObject({ turns: [3, 4], outside: [] });

  const tried = async (request, options) => {
    const { restore } = await api.snapshots.restore({ sessionId: session.id, request, ...options });
    const seen = [restore.title, readFiles(session.cwd).a, await states(session)];
    await session.restore({ kind: 'oops' });
    expect([readFiles(session.cwd).a, await states(session)]).toEqual([text(edits), ['', '', '', '']]);
    return seen;
  };
  expect(await tried(undo, { side: 'current' })).toEqual([
    'Undid turn 1, keeping the later work',
    text({ ...edits, 18: undefined }),
    ['undone', '', '', ''],
  ]);
  expect(await tried(undo, { side: 'restored' })).toEqual([
    'Undid turn 1, with what builds on it',
    text({ 3: 'innocent', 12: 'four' }),
    ['undone', '', 'a', ''],
  ]);
  expect(await tried({ ...undo, also: [3, 4], outside: true })).toEqual([
    'Undid turns 1, 3 and 4, with edits outside a turn (after turn 3)',
    text({ 3: 'innocent' }),
    ['undone', '', 'undone', 'undone'],
  ]);
});

test('a turn of which one file is undone and the other written over is partly undone', async () => {
  const session = await openWith({ a: '0\n', b: '0\n' });
  await session.turn({ a: '1\n', b: '1\n' });
  await session.turn({ a: '2\n' });
  await session.restore({ kind: 'undo', turn: 1, file: 'b' });
  expect(await states(session)).toEqual(['b', '']);
});

test('an undone turn stays so when a later one deletes the same file', async () => {
  const session = await openWith({ a: '0\n', b: '0\n' });
  const remove = () => rmSync(path.join(session.cwd, 'b'));
  await session.turn(() => [writeFiles(session.cwd, { a: '1\n' }), remove()]);
  await session.restore({ kind: 'undo', turn: 1 });
  await session.turn(remove);
  expect(await states(session)).toEqual(['undone', '']);
});

test('a turn is undone by a later turn that takes all of it back, until that one is undone', async () => {
  const session = await openWith({ a: text(), b: text() });
  await session.turn({ a: text({ 2: 'two' }), b: text({ 2: 'a wholly other text' }) });
  await session.turn({ a: text({ 2: 'two', 15: 'fifteen' }) });
  await session.turn({ a: text({ 15: 'fifteen' }), b: text(), c: 'something else\n' });
  expect(await states(session)).toEqual(['undone', '', '']);
  await session.restore({ kind: 'undo', turn: 3 });
  expect(await states(session)).toEqual(['', '', 'undone']);
  await session.turn(() => git(session.cwd, 'checkout', '.'));
  expect((await states(session)).slice(0, 2)).toEqual(['undone', 'undone']);
  await session.restore({ kind: 'redo', turn: 2 });
  expect([(await states(session)).slice(0, 2), readFiles(session.cwd).a]).toEqual([
    ['undone', ''],
    text({ 15: 'fifteen' }),
  ]);
});

test.for([
  ['rewrites its line', { a: text({ 2: 'call(2)' }) }],
  ['moves and edits its lines', { a: text(), b: text(), c: 'call(1 as Amount);\nawait other();\n' }],
  ['moves its lines to another file', { a: text(), b: text(), c: '  call(1)\n  other()\n' }],
])('a turn is not undone by a later turn that %s', async ([, files]) => {
  const session = await openWith({ a: text(), b: text() });
  await session.turn({ a: text({ 2: 'call(1)' }), b: text({ 2: 'other()' }) });
  await session.turn(files);
  expect(await states(session)).toEqual(['', '']);
});

test('a turn is undone file by file, also by a turn that goes on to other work there, but not by a conversion', async () => {
  const session = await openWith({ a: text() });
  await session.turn({ a: text({ 2: 'login()' }), 'oauth.js': 'export const scope = 1;\n' });
  await session.turn({ a: text({ 15: 'fifteen' }) });
  expect(await states(session)).toEqual(['a', '']);
  await session.turn(() => git(session.cwd, 'clean', '-fd'));
  await session.turn({ 'cart.js': 'export function total(items) {\n  return sum(items);\n}\n' });
  await session.turn(() => {
    rmSync(path.join(session.cwd, 'cart.js'));
    writeFiles(session.cwd, { 'cart.ts': 'export const total = (items: Item[]): number => sum(items);\n' });
  });
  expect(await states(session)).toEqual(['undone', '', '', '', '']);
});

test('an undone deletion stays undone when a later turn deletes that file of the session too', async () => {
  const session = await openWith({ a: 'a\n' });
  const remove = () => rmSync(path.join(session.cwd, 'made'));
  await session.turn({ made: 'made\n', kept: 'kept\n' });
  await session.turn(() => (remove(), writeFiles(session.cwd, { a: 'changed\n' })));
  await session.restore({ kind: 'undo', turn: 2 });
  await session.turn(remove);
  expect(await states(session)).toEqual(['made', 'undone', '']);
});

test('a turn is not undone while a change of its that no diff shows is left', async () => {
  const { api, open } = await startWorld({ a: 'a\n' });
  const session = await open();
  await api.turns.start(session);
  writeFiles(session.cwd, { a: 'A\n' });
  mkdirSync(path.join(session.cwd, 'made'));
  await api.turns.end(session);
  await expect(session.restore({ kind: 'undo', turn: 1, file: 'made' })).rejects.toThrow('only with all of turn 1');
  await session.restore({ kind: 'undo', turn: 1, file: 'a' });
  expect(await states(session)).toEqual(['a']);
  await session.restore({ kind: 'undo', turn: 1 });
  expect(await states(session)).toEqual(['undone']);
});
