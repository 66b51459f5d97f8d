import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED, textOf } from '../../e2e/support/arbitraries';
import { noteOf, withoutNote } from './note';

/** Each restore says how much of a turn was undone before it, and `after` it. */
const note = (...restores) =>
  noteOf(
    restores.map((restore, index) => ({ n: index + 1, files: ['a.ts'], ...restore })),
    new Map(
      restores.flatMap(({ extentsBefore, after }) =>
        Object.keys(extentsBefore).map((n) => [Number(n), { extent: after }]),
      ),
    ),
    (n) => `"prompt ${n}"`,
  );
const undo = { request: { kind: 'undo', turn: 9 }, extentsBefore: { 9: 'none' }, after: 'whole' };
const oops = (restore, before, after) => ({ request: { kind: 'oops', restore }, extentsBefore: { 9: before }, after });

test('it names what was undone, and the files', () => {
  expect(note(undo)).toBe(
    '[Turnwise: the user undid your changes for "prompt 9". Read these again before you edit them: a.ts.]',
  );
  expect(note({ ...undo, after: 'part' })).toContain('undid some of your changes for "prompt 9"');
  expect(note(oops(7, 'whole', 'none'))).toContain('put back your changes for "prompt 9"');
  expect(note(oops(7, 'whole', 'part'))).toContain('put back some of your changes for "prompt 9"');
});

test('an oops cancels the restore that the agent has not heard of, and a second oops brings it back', () => {
  expect(note(undo, oops(1, 'whole', 'none'))).toBeNull();
  expect(note(undo, oops(1, 'whole', 'none'), oops(2, 'none', 'whole'))).toBe(note(undo));
});

test('it stays one short line, and comes off a prompt whole', () => {
  const files = ['app/[id.]\n.tsx', ...Array.from({ length: 500 }, (_, n) => `file-${n}`)];
  const long = note({
    ...undo,
    extentsBefore: Object.fromEntries(Array.from({ length: 200 }, (_, n) => [n + 1, 'none'])),
    files,
  });
  expect(long).toMatch(/^.{1,300}$/);
  expect(withoutNote(`${long} Fix [this.] now`)).toBe('Fix [this.] now');
  expect(withoutNote(`Half${long} typed`)).toBe('Half typed');
});

test('whatever the files are called, the note is one line and comes off any prompt', () => {
  const property = fc.property(fc.array(textOf('.]', '[Turnwise: ')), textOf('.]'), (files, prompt) => {
    const text = note({ ...undo, files });
    expect(text).toMatch(/^.+$/);
    expect(withoutNote(`${text} ${prompt}`)).toBe(prompt.trim());
  });
  fc.assert(property, { ...SEEDED, examples: [[['a'], `a${' '.repeat(1_000_000)}b`]] });
});
