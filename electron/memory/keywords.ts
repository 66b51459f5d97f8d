import { sha256 } from './chart';
import type { ChartIndex, Indexed } from './chart-index';
import { termsOf, wordsOf } from './terms';

const CANDIDATES = 30;
/** The share of a question's weight that a chart must have. Under it, a match is weak. */
const MIN_COVERAGE = 0.5;
/** Weighs words as if there were this many more charts, since a few say little about which words are rare. */
const PRIOR_CHARTS = 50;
const [K1, B] = [1.2, 0.5];
/** What a word counts for in each field, and the field's usual length. */
const FIELDS = [
  { weight: 1, length: 14 },
  { weight: 0.6, length: 30 },
  { weight: 0.6, length: 20 },
];

export interface Match extends Indexed {
  /** BM25 as a share of the most that the question allows. The very question gets 1. */
  score: number;
  strong: boolean;
}

/** The charts that share the question's rarer words, best first, whether or not they are fresh. */
export function matchKeywords(index: ChartIndex, question: string): Match[] {
  const weights = weigh(index, question);
  const total = weights.reduce((sum, { weight }) => sum + weight, 0);

  // A chart with none of the rarest words cannot reach the coverage, so the common ones need not be searched for.
  let rest = total;
  const needed = weights.filter(({ weight }) => (rest -= weight) + weight >= total * MIN_COVERAGE);
  const found = index.search(
    needed.map(({ term }) => term),
    CANDIDATES,
  );
  const candidates = new Map([...index.charts(sha256(question).slice(0, 8)), ...found].map((one) => [one.name, one]));

  const matches = [...candidates.values()].map((candidate) => {
    const { chart } = candidate;
    if (chart.question === question) return { ...candidate, score: 1, strong: true };
    const fields = [chart.question, chart.details, Object.keys(chart.files).join(' ')].map(termsOf);
    const shared = weights
      .map((one) => ({ ...one, count: countIn(fields, one.term) }))
      .filter(({ count }) => count > 0);
    const coverage = shared.reduce((sum, { weight }) => sum + weight, 0) / total;
    const score = shared.reduce((sum, { weight, count }) => sum + (weight * count) / (count + K1), 0) / total;
    return { ...candidate, score, strong: coverage >= MIN_COVERAGE && shared.length >= Math.min(2, weights.length) };
  });
  return matches.sort((a, b) => b.score - a.score || (a.name < b.name ? -1 : 1));
}

/** The question's terms, rarest first. An identifier that no chart has whole counts by its parts. */
function weigh(index: ChartIndex, question: string) {
  const { total, of } = index.frequencies(termsOf(question));
  const terms = wordsOf(question).flatMap(({ whole, parts }) => (of.get(whole) || parts.length === 0 ? whole : parts));
  const weights = [...new Set(terms)].map((term) => {
    const charts = Math.max(1, of.get(term) ?? 0);
    return { term, weight: Math.log(1 + (total + PRIOR_CHARTS - charts + 0.5) / (charts + 0.5)) };
  });
  return weights.sort((a, b) => b.weight - a.weight);
}

const countIn = (fields: string[][], term: string) =>
  FIELDS.reduce((sum, { weight, length }, field) => {
    const terms = fields[field] ?? [];
    return sum + (weight * terms.filter((one) => one === term).length) / (1 - B + (B * terms.length) / length);
  }, 0);
