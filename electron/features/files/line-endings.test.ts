import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toEditable, toStored } from './line-endings';

const ending = fc.constantFrom('\n', '\r\n');
const RUNS = { seed: 7, numRuns: 500 };

test('any file that is saved unedited keeps its bytes, and any edit reads back as typed', () => {
  const stored = fc.string({ unit: fc.constantFrom('a', 'é', ' ', '\r', '\n', '\r\n', '\ufeff') });
  const typed = fc.string({ unit: fc.constantFrom('a', 'é', ' ', '\n') });
  fc.assert(
    fc.property(stored, typed, (file, text) => {
      expect(toStored(toEditable(file).text, file)).toBe(file);
      expect(toEditable(toStored(text, file))).toMatchObject({ text, style: { bom: file.startsWith('\ufeff') } });
    }),
    RUNS,
  );
});

test('untouched lines keep their own endings, whatever is added, changed or removed around them', () => {
  const line = fc.record({ ending, fate: fc.constantFrom('kept', 'kept', 'removed', 'changed', 'followed') });
  fc.assert(
    fc.property(fc.array(line, { maxLength: 30 }), fc.constantFrom('', 'last'), (lines, last) => {
      const file = lines.map((each, n) => `<${n}>${each.ending}`).join('') + last;
      const edited = lines.map(
        ({ fate }, n) => ({ kept: `<${n}>\n`, removed: '', changed: 'other\n', followed: `<${n}>\nnew\n` })[fate],
      );
      const saved = toStored(edited.join('') + last, file);
      expect(saved.replaceAll('\r\n', '\n')).toBe(edited.join('') + last);
      const untouched = lines.flatMap((each, n) => (/kept|followed/.test(each.fate) ? `<${n}>${each.ending}` : []));
      expect(saved.match(/<\d+>\r?\n/g) ?? []).toEqual(untouched);
    }),
    RUNS,
  );
});

test('a changed line keeps its ending, a new one gets the commonest, and equal lines are told apart', () => {
  expect(toStored('a\nB\nc\nnew\n', 'a\r\nb\nc\r\n')).toBe('a\r\nB\nc\r\nnew\r\n');
  expect(toStored('a\nb\n\nc\n', 'a\n\r\nb\n\nc\n')).toBe('a\nb\n\nc\n');
  const many = Array.from({ length: 2000 }, (_, n) => `${n}\n`).join('');
  expect(toStored(`a\n${many}b\nc\n`, 'a\r\nb\nc\r\n')).toBe(`a\r\n${many.replaceAll('\n', '\r\n')}b\nc\r\n`);
});
