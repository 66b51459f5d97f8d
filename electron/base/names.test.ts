import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED, textOf } from '../../e2e/support/arbitraries';
import { nameFromPrompt, slug } from './names';

test.each([
  ['Fix the café menu!', 'fix-the-cafe-menu'],
  ['--force ../..lock', 'force-lock'],
  ['修复', 'claude'],
  ['a'.repeat(31) + ' b', 'a'.repeat(31)],
])('the slug of %j', (name, expected) => {
  expect(slug(name, 'claude')).toBe(expected);
});

test.each([
  ['\n Fix the\x1b build\nand more', 'Fix the build'],
  ['Move every route of the checkout service into its own module', 'Move every route of the checkout service into…'],
  ['👨‍👩‍👧'.repeat(50), `${'👨‍👩‍👧'.repeat(48)}…`],
  ['!ls', null],
  ['  ', null],
])('the name from %j', (prompt, expected) => {
  expect(nameFromPrompt(prompt)).toBe(expected);
});

test('any text gives a slug that is safe in a branch and a path, and a name of one short line', () => {
  const property = fc.property(textOf('Fix the build ', '..', '.lock', '@{'), (text) => {
    expect(slug(text, 'claude')).toMatch(/^(?=.{1,32}$)[a-z\d]+(-[a-z\d]+)*$/);
    const name = nameFromPrompt(text) ?? 'None';
    expect(name).toMatch(/^\P{Cc}+$/u);
    expect([...new Intl.Segmenter().segment(name)].length).toBeLessThanOrEqual(49);
  });
  fc.assert(property, SEEDED);
});

test('no folder is named after a Windows device', () => {
  const slugs = ['AUX', 'nul.', 'COM¹', 'console'].map((name) => slug(name, 'project'));
  expect(slugs).toEqual(['aux-project', 'nul-project', 'com1-project', 'console']);
});
