import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED, textOf } from '../../e2e/support/arbitraries';
import { noteOf, notesIn, withoutNote, withoutSpaces } from './note';

/** A restore says how much of a turn was undone before it, and `after` it. */
const note = ({ files = ['a.ts'], after, ...restore }) =>
  noteOf(
    [{ files, ...restore }],
    files,
    new Map(Object.keys(restore.extentsBefore).map((n) => [Number(n), { extent: after }])),
    (n) => ({ name: `"prompt ${n}"`, files }),
  );
const undo = { request: { kind: 'undo', turn: 9 }, extentsBefore: { 9: 'none' }, after: 'whole' };
const oops = (before, after) => ({ request: { kind: 'oops' }, extentsBefore: { 9: before }, after });

test('it names what was undone, and the files', () => {
  expect(note(undo)).toBe(
    '[Turnwise: the user undid your changes for "prompt 9". Read these again before you edit them: a.ts.]',
  );
  expect(note({ ...undo, after: 'part' })).toContain('undid some of your changes for "prompt 9"');
  expect(note({ ...undo, extentsBefore: { 9: 'part' }, after: 'part' })).toContain('undid some of');
  expect(note(oops('whole', 'none'))).toContain('put back your changes for "prompt 9"');
  expect(note(oops('whole', 'part'))).toContain('put back some of your changes for "prompt 9"');
  expect(note(oops('part', 'part'))).toContain('restored earlier versions');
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
  expect(withoutNote(`Half${long} ${long} typed`)).toBe('Half typed');
});

test('whatever the files are called, the note is one line and comes off any prompt', () => {
  const property = fc.property(
    fc.array(textOf('.]', '.  ]', '[Turnwise: '), { minLength: 1 }),
    textOf('.]'),
    (files, prompt) => {
      const text = note({ ...undo, files });
      expect(text).toMatch(/^.+$/);
      expect(withoutNote(`${prompt} ${text}`)).toBe(prompt.trim());
      expect(notesIn(`${text} ${prompt}`)).toEqual([{ at: 0, text: withoutSpaces(text) }]);
    },
  );
  fc.assert(property, { ...SEEDED, examples: [[['a'], `a${' '.repeat(1_000_000)}b`]] });
});
