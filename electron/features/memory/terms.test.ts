import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED, textOf } from '../../../e2e/support/arbitraries';
import { termsOf, wordsOf } from './terms';

test('every word that a question asks for is among the terms of the same text, in any Unicode form', () => {
  const text = textOf('rateLimit', 'HTTPServer', 'C++', 'sign-in', 'café', '限流在哪里', 'הרשאות', 'کاربرها', ' the ');
  const property = fc.property(text, (question) => {
    const terms = termsOf(question);
    expect(terms).toEqual(expect.arrayContaining(wordsOf(question).flatMap(({ whole, parts }) => [whole, ...parts])));
    expect(terms.filter((term) => !/^\S+$/.test(term))).toEqual([]);
    expect(termsOf(question.normalize('NFD'))).toEqual(terms);
  });
  fc.assert(property, SEEDED);
});
