import { sha256 } from './chart';
import type { ChartIndex, Indexed } from './chart-index';
import { evidenceOf, frequencyOf, rowOf } from './postings';
import { wordsOf } from './terms';
import { isGeneral, synonymsOf } from './vocabulary';

const CANDIDATES = 30;
/** The share of a question's weight that a chart must have. It grows with the charts, as matches by chance do. */
const minCoverage = (charts: number) => 0.5 + 0.06 * Math.log10(Math.max(1, charts / 100));
/** A chart that scores less than this share of the best one is not read. */
const WORTH_READING = 0.6;
/** Weighs words as if there were this many more charts, since a few say little about which words are rare. */
const PRIOR_CHARTS = 50;
/** What a synonym counts for, or a longer or shorter form of the word. */
const RELATED = 0.75;
/** Shorter beginnings are too often words of their own, as "data" is in "database". */
const MIN_PREFIX = 5;
const GENERAL_WEIGHT = 0.4;
/** A name has no synonyms, so a chart that lacks it is likely about something else. */
const MISSING_NAME_WEIGHT = 2.5;

export interface Match extends Indexed {
  /** From 0 to 1. The very question gets 1. */
  score: number;
  /** How much of what was asked the chart has, from 0 to 1. */
  coverage: number;
}

/** One word of the question, and the terms that stand for it, each with what it counts for. */
interface Concept {
  term: string;
  isName: boolean;
  forms: Map<string, number>;
}

/** The charts that match the question well, best first, whether or not they are fresh. */
export function matchKeywords(index: ChartIndex, question: string): Match[] {
  const same = index.charts(sha256(question).slice(0, 8)).filter(({ chart }) => chart.question === question);
  const ranked = rank(index, conceptsOf(index, question));
  const charts = index.chartsAt(ranked.map(({ row }) => row));
  const others = ranked.map(({ row, score, coverage }) => ({ ...charts.get(row)!, score, coverage }));
  return [
    ...same.map((one) => ({ ...one, score: 1, coverage: 1 })),
    ...others
      .filter(({ chart }) => chart.question !== question)
      .sort((a, b) => b.score - a.score || (a.name < b.name ? -1 : 1)),
  ];
}

function conceptsOf(index: ChartIndex, question: string): Concept[] {
  const words = wordsOf(question);
  const known = index.postings(words.flatMap(({ whole, parts }) => (parts.length > 0 ? whole : [])));
  // In Title Case or capitals, a capital marks no name.
  const hasNames = /(^|\s)[a-z]{2}/.test(question);
  const concepts = new Map<string, Concept>();
  for (const { whole, parts, joined, capital } of words) {
    // An identifier that no chart has whole counts by its parts.
    for (const term of parts.length === 0 || known.has(whole) ? [whole] : parts) {
      const related = [...synonymsOf(term), ...joined.flatMap(synonymsOf), ...beginningsOf(term)];
      const forms = new Map(related.map((form) => [form, RELATED]));
      for (const form of [term, ...joined]) forms.set(form, 1);
      concepts.set(term, { term, forms, isName: hasNames && capital && synonymsOf(term).length === 0 });
    }
  }
  for (const [term, longer] of index.completions([...concepts.keys()].filter(({ length }) => length >= MIN_PREFIX))) {
    const { forms } = concepts.get(term)!;
    if (!forms.has(longer)) forms.set(longer, RELATED);
  }
  return [...concepts.values()];
}

const beginningsOf = (term: string) =>
  Array.from({ length: Math.min(4, term.length - MIN_PREFIX) }, (_, cut) => term.slice(0, -cut - 1));

/** BM25 over all charts at once, in arrays by row, so that even a word of every chart costs microseconds. */
function rank(index: ChartIndex, concepts: Concept[]) {
  const postings = index.postings(concepts.flatMap(({ forms }) => [...forms.keys()]));
  const { charts, rows } = index.size();
  const { scores, covered, named, shared, seenBy, lastCredit, lastScore, touched } = talliesFor(rows);
  const rarity = (having: number) => Math.log(1 + (charts + PRIOR_CHARTS - having + 0.5) / (having + 0.5));
  const weighed = concepts.map(({ term, forms, isName }) => {
    const own = rarity(postings.get(term)?.length ?? 1);
    const weight = own * (isGeneral(term) ? GENERAL_WEIGHT : 1);
    return { forms, own, weight, penalty: isName ? weight * (MISSING_NAME_WEIGHT - 1) : 0 };
  });
  const total = weighed.reduce((sum, { weight }) => sum + weight, 0);
  const nameWeight = weighed.reduce((sum, { penalty }) => sum + penalty, 0);
  const floor = minCoverage(charts);
  let [rest, count] = [total, 0];

  weighed.sort((a, b) => b.weight - a.weight);
  weighed.forEach(({ forms, own, weight, penalty }, place) => {
    // A chart that has less than this by now cannot reach the floor with the words that are left.
    const needed = total * floor - rest;
    rest -= weight;
    for (const [form, factor] of forms) {
      const list = postings.get(form);
      if (!list) continue;
      const worth = weight * factor;
      // A common synonym of a rare word tells charts apart no better than any common word.
      const telling = worth * Math.min(1, rarity(list.length) / own);
      for (let at = 0; at < list.length; at++) {
        const posting = list[at]!;
        const row = rowOf(posting);
        if (covered[row]! < needed) continue;
        if (seenBy[row] !== place + 1) {
          if (shared[row]!++ === 0) touched[count++] = row;
          seenBy[row] = place + 1;
          lastCredit[row] = lastScore[row] = 0;
          named[row]! += penalty;
        }
        // Only the best of a word's forms counts.
        const credit = Math.max(0, worth * evidenceOf(posting) - lastCredit[row]!);
        const score = Math.max(0, telling * frequencyOf(posting) - lastScore[row]!);
        covered[row]! += credit;
        lastCredit[row]! += credit;
        scores[row]! += score;
        lastScore[row]! += score;
      }
    }
  });

  const strong: { row: number; coverage: number; score: number }[] = [];
  const least = Math.min(2, concepts.length);
  for (let at = 0; at < count; at++) {
    const row = touched[at]!;
    if (shared[row]! < least) continue;
    const coverage = covered[row]! / (total + nameWeight - named[row]!);
    if (coverage >= floor) strong.push({ row, coverage, score: (coverage + scores[row]! / total) / 2 });
  }
  strong.sort((a, b) => b.score - a.score || a.row - b.row);
  return strong.slice(0, CANDIDATES).filter(({ score }) => score >= strong[0]!.score * WORTH_READING);
}

let scratch = new Float32Array();

/** Zeroed arrays. Their memory is kept between questions, since getting it anew takes longer than the sums. */
function talliesFor(rows: number) {
  const names = ['scores', 'covered', 'named', 'shared', 'seenBy', 'lastCredit', 'lastScore', 'touched'] as const;
  if (scratch.length < rows * names.length) scratch = new Float32Array(rows * names.length * 2);
  scratch.fill(0, 0, rows * names.length);
  const arrays = names.map((name, place) => [name, scratch.subarray(place * rows, (place + 1) * rows)]);
  return Object.fromEntries(arrays) as Record<(typeof names)[number], Float32Array>;
}
