import { expect, test } from 'vitest';
import { makeChart, sha256 } from './chart';
import { ChartIndex } from './chart-index';
import { matchKeywords } from './keywords';
import { fuse } from './meaning';

/** The answer in a memory of one chart, which the model finds this similar. Its rivals are at `rival`. */
function answers(charted: string, asked: string, similarity: number, rival: number) {
  const index = new ChartIndex(':memory:');
  const author = { at: '2026-01-01T00:00:00.000Z', by: 'test', sessionId: null };
  const chart = makeChart({ ...author, question: charted, details: '', files: { a: sha256('a') } });
  index.locked(() => index.add({ name: 'chart', stamp: '', chart }));
  const rivals = Array.from({ length: 5 }, (_, n) => ({ question: `Who is ${n}?`, similarity: rival, isTwin: false }));
  const nearest = [{ question: charted, similarity, isTwin: true }, ...rivals];
  return fuse(index, asked, matchKeywords(index, asked), { nearest, unread: 0 }).matches.length > 0;
}

test('a chart that begins with the subject answers, and one that mentions it in passing does not', () => {
  const asked = 'Where are invitation emails sent to signers?';
  expect(answers('Where are invitation emails sent, seats counted and members billed?', asked, 0.87, 0.85)).toBe(true);
  expect(answers('Where are seats counted, members billed and invitation emails sent?', asked, 0.87, 0.85)).toBe(false);
});

test('a lead does not make up for a name that the chart lacks', () => {
  const charted = 'Where does workspace authentication apply token scopes?';
  expect(answers(charted, 'How does a JWT become an auth context for resolvers?', 0.9, 0.78)).toBe(false);
  expect(answers(charted, 'How does a pass become an auth context for resolvers?', 0.9, 0.78)).toBe(true);
});

test('a very similar chart answers a question whose preamble hides its keywords', () => {
  const charted = 'Where is a subscription checkout started?';
  const asked = 'Quick question about the backend service: where is a subscription checkout started?';
  expect(answers(charted, asked, 0.93, 0.88)).toBe(true);
  expect(answers(charted, asked, 0.9, 0.85)).toBe(false);
});
