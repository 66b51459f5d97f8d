import fc from 'fast-check';
import { expect, test } from 'vitest';
import { search } from './search';

/** `kinds` has a letter for each step after the start: `t` for a turn. `results` has `p` or `f` for every step. */
async function searched(kinds, results, { recorded = [], without = true, scratchWorks = true, reversals = [] } = {}) {
  const steps = ['', ...kinds].map((kind, index) => ({ content: String(index), byTurn: kind === 't' }));
  const runs = [];
  const answer = await search({
    steps,
    recorded: new Map(recorded.map((index) => [String(index), results[index] === 'p'])),
    passes: async (content) => (
      runs.push(content),
      scratchWorks && (content === 'without' ? without : results[content] === 'p')
    ),
    without: async () => (without === null ? null : 'without'),
    reversals: (step) => reversals.filter((later) => later > step),
  });
  return { answer, runs };
}

const failingFrom = (step, kinds) => 'p'.repeat(step) + 'f'.repeat(kinds.length + 1 - step);
const seeded = { seed: 5, numRuns: 200 };

test('names any step of a 64-turn session in at most 9 runs, with edits before any of the turns', async () => {
  const edits = fc.array(fc.boolean(), { minLength: 64, maxLength: 64 });
  const examples = [
    [Array(64).fill(true), false],
    [Array(64).fill(false), true],
  ];
  await fc.assert(
    fc.asyncProperty(edits, fc.boolean(), async (edited, atEnd) => {
      const kinds = edited.map((one) => (one ? 'ot' : 't')).join('') + (atEnd ? 'o' : '');
      for (let step = 0; step <= kinds.length; step++) {
        for (const without of [true, false]) {
          const { answer, runs } = await searched(kinds, failingFrom(step, kinds), { without });
          expect(answer.kind === 'since' ? answer.step : answer.kind).toBe(step || 'never-passed');
          expect(runs.length).toBeLessThanOrEqual(9);
        }
      }
    }),
    { ...seeded, numRuns: 10, examples },
  );
});

test('with an edit after the last turn as well, one turn of the 64 takes a tenth run', async () => {
  const kinds = `${'ot'.repeat(64)}o`;
  const counts = [];
  for (let step = 0; step <= kinds.length; step++)
    counts.push((await searched(kinds, failingFrom(step, kinds))).runs.length);
  expect(counts.filter((count) => count > 9)).toEqual([10]);
});

test('in any history, names a failing step after a passing one, with no known pass after it', async () => {
  const step = fc.record({ kind: fc.constantFrom('t', 'o'), result: fc.constantFrom('p', 'f'), known: fc.boolean() });
  await fc.assert(
    fc.asyncProperty(
      fc.array(step, { minLength: 1, maxLength: 40, size: 'max' }),
      fc.constantFrom(true, false, null),
      async (all, without) => {
        const results = all.map(({ result }) => result).join('');
        const recorded = all.flatMap(({ known }, index) => (known ? index : []));
        const { answer, runs } = await searched(
          all.slice(1).map(({ kind }) => kind),
          results,
          { recorded, without },
        );
        const lastPass = Math.max(-1, ...[...recorded, ...runs].filter((index) => results[index] === 'p'));
        expect(new Set(runs).size).toBe(runs.length);
        const failure = lastPass < 0 ? { kind: 'never-passed' } : { kind: 'since', step: lastPass + 1 };
        expect(answer).toMatchObject(results.endsWith('p') ? { kind: 'passes-now' } : failure);
        expect(results[lastPass + 1]).not.toBe('p');
      },
    ),
    seeded,
  );
});

test('with every result recorded, only the two sides and the state without the turn are run', async () => {
  const { answer, runs } = await searched('ttttt', 'pfppff', { recorded: [0, 1, 2, 3, 4, 5] });
  expect([answer, runs]).toEqual([{ kind: 'since', step: 4, without: 'passes' }, ['4', '3', 'without']]);
});

test('looks past a failure that was mended, and past a start that failed', async () => {
  expect((await searched('ttttttt', 'pfffffpf', { without: false })).answer.step).toBe(7);
  expect((await searched('ttttttt', 'ffffffpf')).answer.step).toBe(7);
  const undone = `p${'f'.repeat(60)}pfff`;
  expect((await searched(`${'t'.repeat(60)}rttt`, undone, { without: false, reversals: [61] })).answer.step).toBe(62);
});

test('blames no turn on the word of a scratch folder in which nothing passes', async () => {
  const broken = (recorded) => searched('ttttt', 'ppppff', { recorded, scratchWorks: false });
  expect((await broken([1, 5])).answer).toEqual({ kind: 'scratch', control: '1' });
  expect((await broken([3, 4, 5])).answer).toEqual({ kind: 'scratch', control: '3' });
});
