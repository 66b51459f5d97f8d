import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED, textOf } from '../../e2e/support/arbitraries';
import { allowFolders } from '../agents/opencode/config';
import { scriptsOf } from '../features/checks/edits/manifest';
import { readAnswer } from '../features/reviewer/answer';
import { parseJsonc } from './jsonc';
import { applyEdit, editsBetween } from './jsonc-edits';
import { Refusal } from './refusal';
import { z } from 'zod';

const key = fc.constantFrom('a', 'b', 'c d', '"', '//', '世');
const leaf = fc.oneof(fc.integer(), fc.boolean(), textOf('/*', '//'), fc.array(fc.nat(), { maxLength: 2 }));
const record = (value) => fc.dictionary(key, value, { maxKeys: 4 });
const settings = record(fc.oneof(leaf, record(leaf)));
const layout = fc.record({
  eol: fc.constantFrom('\n', '\r\n', '\n\n'),
  indent: fc.constantFrom(0, 2, '\t'),
  comma: fc.boolean(),
  comments: fc.boolean(),
});

function written(value, { eol, indent, comma, comments }) {
  const lines = JSON.stringify(value, null, indent).split('\n');
  const trailing = (at) => (comma && /^\s*[}\]]/.test(lines[at + 1] ?? '') ? ',' : '');
  return lines.map((line, at) => line + trailing(at) + (comments ? ` // note ${at}` : '')).join(eol);
}

test('any layout reads as the same value, and edits reach any other value and keep the comment on top', () => {
  const property = fc.property(settings, settings, layout, (old, wanted, style) => {
    const text = `/* mine */\n${written(old, style)}`;
    expect(parseJsonc(text, z.unknown())).toEqual(old);
    const edited = editsBetween([], old, wanted).reduce(applyEdit, text);
    expect(parseJsonc(edited, z.unknown())).toEqual(wanted);
    expect(edited).toMatch(/^\/\* mine \*\//);
  });
  fc.assert(property, SEEDED);
});

test('any text is read, or refused with its line', () => {
  const property = fc.property(textOf('{', '"a":', '1', ',', '}', '//', '/*', 'null'), (text) => {
    let outcome;
    try {
      outcome = JSON.stringify(parseJsonc(text, z.strictObject({ a: z.number().optional() })));
    } catch (error) {
      outcome = error instanceof Refusal && error.message;
    }
    expect(outcome).toMatch(/^(\{|line \d+: \S)/);
  });
  fc.assert(property, SEEDED);
});

test('100 levels are read, side by side or not, and brackets in a string or a comment are no levels', () => {
  const deepest = `${'['.repeat(99)}${']'.repeat(99)}`;
  const brackets = '['.repeat(200);
  expect(parseJsonc(`/* ${brackets} */ [${deepest}, ${deepest}, "${brackets}"]`, z.array(z.unknown()))).toHaveLength(3);
  expect(() => parseJsonc(`[[${deepest}]]`, z.unknown())).toThrow('nested over the limit');
});

test.each(['[', '{"a":', '[{"a":', '[},'])('%s repeated without end is refused by every reader', (level) => {
  const text = `{"findings":\n${level.repeat(100_000)}`;
  const cause = 'line 2: JSON is nested over the limit of 100 levels';
  expect(() => parseJsonc(text, z.unknown())).toThrow(cause);
  expect(() => readAnswer(text)).toThrow(`answer is unusable: ${cause}`);
  expect(() => allowFolders([], text)).toThrow(`Cannot read OpenCode’s settings: ${cause}`);
  expect(scriptsOf(text).size).toBe(0);
});
