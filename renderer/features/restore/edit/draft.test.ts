import { history, redo, undo } from '@codemirror/commands';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chooseSide, draftField, sideAt, startDraft } from './draft';
import { textOf } from './edits';

const turn = (n) => ({ kind: 'turn', n });

function open(parts) {
  const editor = {
    state: startDraft({ id: 'file', path: 'a.txt', parts }, () => history()),
    dispatch: (transaction) => void (editor.state = transaction.state),
    change: (spec) => editor.dispatch(editor.state.update(spec)),
    choose: (index, side) => editor.change(chooseSide(editor.state, index, side)),
    text: () => textOf(editor.state.field(draftField)),
    authors: () => editor.state.field(draftField).lines.map(({ by }) => by?.n ?? by),
    sides: () => editor.state.field(draftField).regions.map((region) => sideAt(editor.state, region)),
  };
  return editor;
}

const PARTS = [
  { text: '\uFEFFone\r\ntwo\n', by: null },
  { conflict: 'c', current: [{ text: 'later\r\n', by: turn(3) }], restored: [{ text: 'old\nolder\r\n', by: turn(1) }] },
  { text: 'last', by: turn(2) },
];

test('an edit keeps the other lines’ endings and authors, the BOM and the missing final newline', () => {
  const editor = open(PARTS);
  editor.change({
    changes: [
      { from: 0, insert: 'top\n' },
      { from: 7, insert: '!' },
    ],
  });
  expect(editor.text()).toBe('\uFEFFtop\r\none\r\ntwo!\nlater\r\nlast');
  expect(editor.authors()).toEqual(['you', null, 'you', 3, 2]);

  editor.choose(0, 'restored');
  expect(editor.text()).toBe('\uFEFFtop\r\none\r\ntwo!\nold\nolder\r\nlast');
  expect(editor.authors()).toEqual(['you', null, 'you', 1, 1, 2]);
  expect(editor.sides()).toEqual(['restored']);

  editor.change({ changes: { from: editor.state.doc.line(4).from, insert: 'x' } });
  expect(editor.sides()).toEqual([undefined]);
});

const lines = fc
  .array(fc.tuple(fc.constantFrom('', 'a', 'b', 'a\rb', '}'), fc.constantFrom('\n', '\r\n')), { maxLength: 3 })
  .map((all) => all.flat().join(''));
const piece = fc.record({ text: lines, by: fc.constantFrom(null, turn(1), turn(2)) });
const side = fc.array(piece, { maxLength: 2 });
const parts = fc
  .tuple(
    fc.constantFrom([], [{ text: '\uFEFFfirst\n', by: null }]),
    fc.array(fc.oneof(piece, fc.record({ conflict: fc.constant('c'), current: side, restored: side })), {
      maxLength: 5,
    }),
    fc.constantFrom(
      [],
      [{ text: 'end', by: null }],
      [{ conflict: 'c', current: [{ text: 'a', by: null }], restored: [{ text: 'a\r\n', by: null }] }],
    ),
  )
  .map((all) => all.flat());

test('any choice of sides gives exactly their bytes', () => {
  fc.assert(
    fc.property(parts, fc.array(fc.tuple(fc.nat(), fc.constantFrom('current', 'restored'))), (file, choices) => {
      const editor = open(file);
      const conflicts = file.filter((part) => 'conflict' in part);
      const sides = conflicts.map(() => 'current');
      for (const [n, chosen] of conflicts.length > 0 ? choices : []) {
        sides[n % sides.length] = chosen;
        editor.choose(n % sides.length, chosen);
      }
      const pieces = file.flatMap((part) => ('conflict' in part ? part[sides.shift()] : part));
      expect(editor.text()).toBe(pieces.map(({ text }) => text).join(''));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('the text follows any edits, and undo and redo bring back its bytes and authors', () => {
  const change = fc.tuple(fc.nat(30), fc.nat(4), fc.constantFrom('', 'x', '\n', 'a\n', '\nb', 'a\nb\n'));
  fc.assert(
    fc.property(parts, fc.array(fc.array(change, { maxLength: 3 })), (file, edits) => {
      const editor = open(file);
      const first = [editor.text(), editor.authors()];
      for (const changes of edits) {
        const within = (at) => Math.min(at, editor.state.doc.length);
        editor.change({
          changes: changes.map(([at, length, insert]) => ({ from: within(at), to: within(at + length), insert })),
        });
        expect(editor.state.field(draftField).lines.map(({ text }) => text)).toEqual(editor.state.doc.toJSON());
      }
      const last = [editor.text(), editor.authors()];
      while (undo(editor));
      expect([editor.text(), editor.authors()]).toEqual(first);
      while (redo(editor));
      expect([editor.text(), editor.authors()]).toEqual(last);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
