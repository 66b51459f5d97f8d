import fc from 'fast-check';

export const SEEDED = { seed: 1, numRuns: 300 };

const AWKWARD = [
  ...' \t\n\r"\'`\\/-.:#<>{}[]()$'.split(''),
  '\r\n',
  '\ufeff',
  '\0',
  '\x1b[31m',
  '\u2028',
  'é',
  '世',
  '👨‍👩‍👧',
  'a',
  '1',
];

/** Text made of a format's own `tokens` and of the characters that trip parsers. Random letters would reach no branch. */
export const textOf = (...tokens: string[]) =>
  fc.string({
    unit: fc.oneof(fc.constantFrom(...AWKWARD), fc.constantFrom(...(tokens.length > 0 ? tokens : ['word']))),
    maxLength: 40,
    size: 'max',
  });

/** The same bytes, cut into pieces at these places. */
export function cutAt(bytes: Buffer, places: number[]): Buffer[] {
  const cuts = [0, ...places.map((place) => place % (bytes.length + 1)).sort((a, b) => a - b)];
  return cuts.map((start, index) => bytes.subarray(start, cuts[index + 1]));
}
