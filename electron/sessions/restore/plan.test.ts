import fc from 'fast-check';
import { mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { git, readFiles, writeFiles } from '../../../e2e/support/repository';
import { shareEngine, startWorld } from '../../../e2e/support/world';

shareEngine();

const text = (edits = {}, end = '\n') => Array.from({ length: 20 }, (_, n) => (edits[n] ?? `line ${n}`) + end).join('');
const line = (n) => ({ oldStart: n, oldLines: 1, newStart: n, newLines: 1 });
const undone = async (session) => (await session.turns()).filter((turn) => turn.undone).map(({ n }) => n);
const choose = (conflicts, ...sides) => Object.fromEntries(sides.map((side, index) => [conflicts[index].id, side]));
const openWith = async (files) => (await startWorld(files)).open();

describe('undoing a hunk', () => {
  test('takes back only its lines, byte for byte, after later turns moved them and renamed the file', async () => {
    const latin1 = (edits) => Buffer.from(text({ 5: 'caf\xe9', ...edits }, '\r\n'), 'latin1');
    const session = await openWith({ a: latin1({}) });
    await session.turn({ a: latin1({ 5: 'bad', 15: 'good' }) });
    await session.turn({ a: latin1({ 0: 'two\r\nlines', 5: 'bad', 15: 'good' }) });
    await session.turn(() => renameSync(path.join(session.cwd, 'a'), path.join(session.cwd, 'b')));

    const { restore } = await session.restore({ kind: 'undo', turn: 1, file: 'a', hunk: line(5) });
    expect(readFileSync(path.join(session.cwd, 'b'))).toEqual(latin1({ 0: 'two\r\nlines', 15: 'good' }));
    expect([restore.title, await undone(session)]).toEqual(['Undid a hunk of a from turn 1', []]);
  });

  test('that is all of an added file removes the file, and the turn is undone', async () => {
    const session = await openWith({});
    await session.turn({ a: 'one\ntwo' });
    await session.restore({
      kind: 'undo',
      turn: 1,
      file: 'a',
      hunk: { oldStart: 0, oldLines: 0, newStart: 0, newLines: 2 },
    });
    expect([readFiles(session.cwd), await undone(session)]).toEqual([{}, [1]]);
  });

  test('is refused outside the file, and in a binary', async () => {
    const session = await openWith({ a: text(), b: '\0' });
    await session.turn({ a: text({ 1: 'x' }), b: '\0\0' });
    await expect(session.restore({ kind: 'undo', turn: 1, file: 'a', hunk: line(20) })).rejects.toThrow(
      /not in the file/,
    );
    await expect(session.restore({ kind: 'undo', turn: 1, file: 'b', hunk: line(0) })).rejects.toThrow(/binary/);
  });
});

test('a turn that made a commit can be put back alone after going back, and that can be reversed', async () => {
  const session = await openWith({});
  await session.turn(() => {
    writeFiles(session.cwd, { a: 'a' });
    git(session.cwd, 'add', '.');
    git(session.cwd, 'commit', '--message=a');
  });
  await session.turn({ b: 'b' });
  await session.restore({ kind: 'back', turn: 1, before: true });
  writeFiles(session.cwd, { mine: 'mine' });
  await session.restore({ kind: 'redo', turn: 1 });
  expect([readFiles(session.cwd), await undone(session)]).toEqual([{ a: 'a', mine: 'mine' }, [2]]);
  await session.restore({ kind: 'oops' });
  expect([readFiles(session.cwd), await undone(session)]).toEqual([{ mine: 'mine' }, [1, 2]]);
});

test('a turn is undone once its last part is', async () => {
  const session = await openWith({ a: text() });
  await session.turn({ a: text({ 2: 'x', 15: 'y' }), b: 'b' });
  const states = [];
  for (const part of [{ file: 'a', hunk: line(2) }, { file: 'b' }, { file: 'a', hunk: line(15) }]) {
    await session.restore({ kind: 'undo', turn: 1, ...part });
    states.push(await undone(session));
  }
  expect(states).toEqual([[], [], [1]]);
});

describe('a conflict', () => {
  test('is forecast, and goes away when the later turn is undone too, in one restore', async () => {
    const { api, open } = await startWorld({ a: text() });
    const session = await open();
    const forecast = (turn) => api.review.forecast({ sessionId: session.id, turn });
    await session.turn({ a: text({ 3: 'one' }) });
    await session.turn({ b: 'b' });
    await session.turn({ a: text({ 3: 'three' }), c: 'c' });
    const full = readFiles(session.cwd);
    expect([await forecast(1), await forecast(2)]).toEqual([
      { status: 'conflict', files: ['a'], turns: [3], outside: [] },
      { status: 'clean' },
    ]);

    expect((await session.restore({ kind: 'undo', turn: 1, also: [3] })).restore.title).toBe('Undid turns 1 and 3');
    expect([readFiles(session.cwd), await undone(session)]).toEqual([{ a: text(), b: 'b' }, [1, 3]]);
    await expect.poll(() => forecast(1)).toEqual({ status: 'unchanged' });
    await session.restore({ kind: 'oops' });
    expect([readFiles(session.cwd), await undone(session)]).toEqual([full, []]);
  });

  test('is settled by a side for each place, and nothing changes until all have one', async () => {
    const session = await openWith({ a: text({ 1: '=======' }), logo: '\0old' });
    await session.turn({ a: text({ 1: '=======', 2: 'one', 10: 'clean', 17: 'one' }), logo: '\0one', added: 'one\n' });
    await session.turn({ a: text({ 1: '=======', 2: 'two', 10: 'clean', 17: 'two' }), logo: '\0two', added: 'two\n' });
    const [request, before] = [{ kind: 'undo', turn: 1 }, readFiles(session.cwd)];

    const { conflicts } = await session.restore(request);
    expect(conflicts).toMatchObject([
      { kind: 'lines', path: 'a', line: 3, above: 'line 0\n=======\n', current: 'two\n', restored: 'line 2\n' },
      { kind: 'lines', path: 'a', line: 18, below: 'line 18\nline 19\n' },
      { kind: 'file', path: 'added', restored: null },
      { kind: 'file', path: 'logo' },
    ]);
    expect((await session.restore(request, choose(conflicts, 'restored'))).conflicts).toEqual(conflicts.slice(1));
    expect(readFiles(session.cwd)).toEqual(before);

    await session.restore(request, choose(conflicts, 'restored', 'current', 'restored', 'restored'));
    expect(readFiles(session.cwd)).toEqual({ a: text({ 1: '=======', 17: 'two' }), logo: '\0old' });
    await session.restore({ kind: 'oops' });
    expect(readFiles(session.cwd)).toEqual(before);
  });

  test('is asked again if the file changes after the choice', async () => {
    const session = await openWith({ a: '0\n' });
    await session.turn({ a: '1\n' });
    await session.turn({ a: '2\n' });
    const { conflicts } = await session.restore({ kind: 'undo', turn: 1 });
    writeFiles(session.cwd, { a: 'newer\n' });
    const again = await session.restore({ kind: 'undo', turn: 1 }, choose(conflicts, 'restored'));
    expect([again.conflicts[0].current, readFiles(session.cwd)]).toEqual(['newer\n', { a: 'newer\n' }]);
  });

  test('over a file that was renamed twice offers no sides, since git has none without markers', async () => {
    const session = await openWith({ a: text() });
    const move = (from, to, edit) => () => {
      rmSync(path.join(session.cwd, from));
      writeFiles(session.cwd, { [to]: text({ 3: edit }) });
    };
    await session.turn(move('a', 'b', 'one'));
    await session.turn(move('b', 'c', 'two'));
    expect(await session.restore({ kind: 'undo', turn: 1 })).toMatchObject({ turns: [2], conflicts: null });
    await session.restore({ kind: 'undo', turn: 1, also: [2] });
    expect(readFiles(session.cwd)).toEqual({ a: text() });
  });

  test('between a file and a folder offers no sides', async () => {
    const session = await openWith({ a: 'file' });
    await session.turn(() => rmSync(path.join(session.cwd, 'a')));
    mkdirSync(path.join(session.cwd, 'a'));
    writeFiles(session.cwd, { 'a/b': 'other' });
    expect(await session.restore({ kind: 'undo', turn: 1 })).toEqual({
      status: 'conflict',
      files: ['a'],
      turns: [],
      outside: [{ kind: 'outside', n: 1 }],
      conflicts: null,
    });
  });

  test('gives the exact bytes of the chosen side, whatever the line endings @slow', async () => {
    const session = await openWith({});
    const ending = fc.constantFrom('', '\n', '\r\n');
    const cases = fc.sample(
      fc.tuple(fc.constantFrom('', 'top\n', 'top\r\n'), ending, ending, ending, fc.constantFrom('current', 'restored')),
      { seed: 1, numRuns: 40 },
    );
    const version = (index) => Object.fromEntries(cases.map((one, n) => [`f${n}`, `${one[0]}v${index}${one[index]}`]));
    for (const index of [1, 2, 3]) await session.turn(version(index));
    const { conflicts } = await session.restore({ kind: 'undo', turn: 2 });
    const sideOf = (file) => cases[Number(file.slice(1))][4];
    await session.restore({ kind: 'undo', turn: 2 }, choose(conflicts, ...conflicts.map((one) => sideOf(one.path))));
    const expected = Object.keys(version(1)).map((file) => [file, version(sideOf(file) === 'current' ? 3 : 1)[file]]);
    expect(readFiles(session.cwd)).toEqual(Object.fromEntries(expected));
  });
});
