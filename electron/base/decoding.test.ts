import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BYTE_LABEL } from '../../shared/encodings';
import { decodeFile, decodeUtf8, encodingNamed } from './decoding';
import { linesOf, textHunks } from './text-hunks';

const read = (bytes, encoding?) => decodeFile(Buffer.from(bytes, 'latin1'), encoding)?.text;

test('a byte order mark overrules the named encoding, and what cannot be read is labelled', () => {
  expect(read('caf\xe9 caf\xc3\xa9')).toBe('caf⟨\\xE9⟩ café');
  expect(read('\x80 \x93caf\xe9\x94', 'windows-1252')).toBe('€ “café”');
  expect(read('\x93\xfa\x96\x7b\nx\x93\n', 'shift_jis')).toBe('日本\nx⟨\\x93⟩\n');
  expect(read('\x1b$BF|\x1b(B\n', 'iso-2022-jp')).toBe('日\n');
  expect(read('\xef\xbb\xbf\xc3\xa9', 'windows-1252')).toBe('\ufeffé');
  expect(read('\xff\xfe\xe9\0', 'shift_jis')).toBe('é');
  expect(read('\xfe\xff\0a\xd8\0\0b!')).toBe('a⟨\\xD8⟩⟨\\x00⟩b⟨\\x21⟩');
  expect(read('a\0', 'utf-16le')).toBe('a');
  for (const binary of ['a\0', '\xff\xfe\0\0a\0\0\0']) expect(read(binary)).toBeUndefined();
});

test('the labels of UTF-8 lose no byte', () => {
  fc.assert(
    fc.property(fc.uint8Array({ min: 0x7f, maxLength: 40, size: 'max' }), (bytes) => {
      const parts = decodeUtf8(Buffer.from(bytes)).text.split(BYTE_LABEL);
      const again = parts.map((part, index) => (index % 2 ? Buffer.from(part.slice(2), 'hex') : Buffer.from(part)));
      expect(Buffer.concat(again)).toEqual(Buffer.from(bytes));
    }),
  );
});

test('git’s names for encodings are known', () => {
  const names = ['ISO-8859-1', 'latin-1', 'CP932', 'SHIFT-JIS', 'eucJP', 'UTF16BE', 'UTF-16LE-BOM', 'UTF-32', ''];
  const known = ['windows-1252', 'windows-1252', 'shift_jis', 'shift_jis', 'euc-jp', 'utf-16be', 'utf-8', null, null];
  expect(names.map(encodingNamed)).toEqual(known);
});

function applied(before, after) {
  const [lines, wanted] = [linesOf(before), linesOf(after)];
  for (const { oldStart, oldLines, newStart, newLines } of textHunks(before, after).toReversed())
    lines.splice(oldStart, oldLines, ...wanted.slice(newStart, newStart + newLines));
  return lines.join('');
}

test('the hunks of two texts lead from one to the other, however long they are', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n') });
  fc.assert(fc.property(text, text, (before, after) => applied(before, after) === after));
  const lines = Array.from({ length: 6000 }, (_, n) => `${n}\n`);
  expect(textHunks(lines.join(''), lines.map((line, n) => (n % 2 ? `x${line}` : line)).join(''))).toHaveLength(3000);
  const reversed = ['0\n', ...lines.slice(1).toReversed()].join('');
  expect(applied(lines.join(''), reversed)).toBe(reversed);
});
