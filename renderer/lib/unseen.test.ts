import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitUnseen } from './unseen';

const labelled = (text, opensFile) => splitUnseen(text, opensFile).filter((_, index) => index % 2 === 1);

const SCOTLAND = '🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}';
const HONEST = ['\tx\r\n', '👩\u200d💻', '❤\ufe0f', '1\ufe0f\u20e3', SCOTLAND, 'می\u200cخواهم', '葛\u{e0100}', 'שלום'];
const UNSEEN = Array.from(
  '\x1b\f\r\x9b\u00ad\u034f\u180e\u200b\u200c\u200d\u202e\u2066\u206a\u3164\ufeff\ufff9\u{e0068}\u{e0100}',
);

test('honest spelling gets no label', () => {
  expect(HONEST.flatMap((text) => labelled(text))).toEqual([]);
  expect(labelled('\ufeffusing\ufeff', true)).toEqual(['\ufeff']);
});

test('what draws nothing gets one, also when it trails an honest sign', () => {
  expect(labelled(UNSEEN.map((one) => `a${one}`).join(''))).toEqual(UNSEEN);
  expect(labelled('😀\u{e0100}\u{e0101}\u{e0102} 🏴\u{e0068}')).toEqual([
    '\u{e0100}',
    '\u{e0101}',
    '\u{e0102}',
    '\u{e0068}',
  ]);
});

test('no text is lost, and no direction mark stays unlabelled', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom('a', ...HONEST, ...UNSEEN) }), (text) => {
      const parts = splitUnseen(text);
      expect(parts.join('')).toBe(text);
      expect(parts.filter((_, index) => index % 2 === 0).join('')).not.toMatch(/\p{Bidi_Control}/u);
    }),
    { seed: 1 },
  );
});
