import { expect, test } from 'vitest';
import { readFiles, writeFiles } from '../../../e2e/support/repository';
import { shareEngine, startWorld } from '../../../e2e/support/world';

shareEngine();

const FILES = { 'a.txt': 'a\n', 'b.js': 'export const a = 1;\n', 'c.js': 'export const z = 1;\n' };
const CODE = 'function backdoor(user) {\n  return user.name === "admin";\n}\n';
const plus = (file, text) => ({ [file]: FILES[file] + text });

async function afterAdding(code) {
  const session = await (await startWorld(FILES)).open();
  await session.turn({ ...plus('b.js', code), ...plus('a.txt', 'more\n') });
  return {
    ...session,
    state: async () => (await session.turns()).map(({ undone, partlyUndone }) => undone || partlyUndone)[0],
    async undo(turn) {
      const result = await session.restore({ kind: 'undo', turn });
      return 'notes' in result ? result.notes.filter((note) => note.includes('moved')) : result;
    },
  };
}

test('a turn whose lines were moved to another file is only partly undone, until they are gone there too', async () => {
  const session = await afterAdding(CODE);
  await session.turn({ 'b.js': FILES['b.js'], ...plus('c.js', CODE) });
  await session.turn({ 'c.js': FILES['c.js'], 'd.js': `namespace d {\n${CODE.replaceAll(/^(?=.)/gm, '\t')}}\n` });
  expect(await session.undo(1)).toEqual(['Lines that turn 1 added to b.js stay in d.js, where later work moved them.']);
  expect(await session.state()).toEqual(['a.txt']);
  await session.turn({ 'd.js': 'namespace d {}\n' });
  expect(await session.state()).toBe(true);
});

test('a move by hand undoes nothing, and a move in two steps is followed', async () => {
  const session = await afterAdding(CODE);
  await session.turn(plus('c.js', `export ${CODE}`));
  writeFiles(session.cwd, { 'b.js': FILES['b.js'] });
  expect(await session.state()).toEqual([]);
  expect(await session.undo(1)).toEqual([expect.stringContaining('stay in c.js')]);
  expect(await session.state()).toEqual(['a.txt']);
});

test('common lines, and a copy, are no move', async () => {
  const body = (name) =>
    `import fs from 'node:fs';\nfunction ${name}(${name}Options) {\n  log(it);\n  return null;\n}\n`;
  const session = await afterAdding(body('first'));
  await session.turn({ 'b.js': FILES['b.js'], ...plus('c.js', body('second')) });
  expect([await session.undo(1), await session.state()]).toEqual([[], true]);

  const copied = await afterAdding(CODE);
  await copied.turn(plus('c.js', CODE));
  expect([await copied.undo(1), await copied.state()]).toEqual([[], true]);
});

const GAP = Array.from({ length: 8 }, (_, n) => `keep(${n});\n`).join('');

test.each([
  ['alone', ''],
  ['beside another edit', 'const other = 2;\n'],
])('putting a turn back does not repeat the lines that were moved, %s', async (_, other) => {
  const session = await (await startWorld({ ...FILES, 'b.js': GAP })).open();
  await session.turn({ 'b.js': other + GAP + CODE, k: 'k\n' });
  await session.turn({ 'b.js': other + GAP, 'c.js': CODE });
  const before = readFiles(session.cwd);
  for (const kind of ['undo', 'redo'])
    expect(await session.restore({ kind, turn: 1 })).toMatchObject({ status: 'done' });
  expect(readFiles(session.cwd)).toEqual(before);
});

test.each(['to', 'from'])('a move %s an extra folder is followed', async (direction) => {
  const world = await startWorld(FILES);
  const lib = world.turnwise.repository(FILES, `lib-${direction}`);
  const session = await world.open({ addDirs: [lib] });
  const [source, target] = direction === 'to' ? [session.cwd, lib] : [lib, session.cwd];
  await session.turn(() => writeFiles(source, { ...plus('b.js', CODE), ...plus('a.txt', 'more\n') }));
  await session.turn(() => (writeFiles(source, { 'b.js': FILES['b.js'] }), writeFiles(target, plus('c.js', CODE))));
  expect((await session.restore({ kind: 'undo', turn: 1 })).notes).toContainEqual(
    expect.stringMatching(/stay in .*c\.js/),
  );
  expect((await session.turns())[0]).toMatchObject({ undone: false, partlyUndone: [expect.stringContaining('a.txt')] });
});
