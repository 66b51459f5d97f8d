import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED, textOf } from '../../../e2e/support/arbitraries';
import { mentionsIn } from './paths';

test.each([
  ['error in src/cart.ts:12:5: no such name', 'src/cart.ts', 12, 'src/cart.ts:12:5'],
  ['src/cart.ts(12,5): error TS2304', 'src/cart.ts', 12, 'src/cart.ts(12,5)'],
  ['  File "my app/main.py", line 7, in run', 'my app/main.py', 7, '"my app/main.py", line 7'],
  ['    at run (/home/me/shop/a.js:3:9)', '/home/me/shop/a.js', 3, '/home/me/shop/a.js:3:9'],
  ['Update(app/(shop)/[id].tsx)', 'app/(shop)/[id].tsx', undefined, 'app/(shop)/[id].tsx'],
  ['I changed README.md.', 'README.md', undefined, 'README.md'],
  ['see docs/说明.md#L4', 'docs/说明.md', 4, 'docs/说明.md#L4'],
  [String.raw`C:\shop\cart.ts:8`, String.raw`C:\shop\cart.ts`, 8, String.raw`C:\shop\cart.ts:8`],
  ['Makefile:20: *** missing separator', 'Makefile', 20, 'Makefile:20'],
])('finds the path in %s', (text, path, line, underlined) => {
  const found = mentionsIn(text).find((mention) => mention.path === path);
  expect(found && [found.line, text.slice(found.start, found.end)]).toEqual([line, underlined]);
});

test('a path with a line is found amid any output, and every mention lies where it says', () => {
  const file = fc.stringMatching(/^([a-z]{1,5}\/){0,3}[a-zé世]{1,5}\.ts$/);
  const property = fc.property(textOf('a.ts'), file, fc.integer({ min: 1 }), textOf(), (before, path, line, after) => {
    const text = `${before} ${path}:${line} ${after}`;
    const mentions = mentionsIn(text);
    expect(mentions).toContainEqual({ path, line, start: before.length + 1, end: text.length - after.length - 1 });
    for (const one of mentions) expect(text.slice(one.start, one.end)).toContain(one.path);
  });
  fc.assert(property, SEEDED);
});
