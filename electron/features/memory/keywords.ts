import type { Chart } from '../../../shared/memory';
import type { ChartIndex, IndexedFile } from './chart-index';
import { evidenceOf, frequencyOf, postingsOf, rowOf } from './postings';
import { termsOf, wordsOf } from './terms';
import { isGeneral, synonymsOf } from './vocabulary';

const CANDIDATES = 30;
/** The share of a question's weight that a chart must have. It grows with the charts, as matches by chance do. */
const minCoverage = (charts: number) => 0.5 + 0.06 * Math.log10(Math.max(1, charts / 100));
/** A chart that scores less than this share of the best one is not read. */
const WORTH_READING = 0.6;
/** Weighs words as if there were this many more charts, since a few say little about which words are rare. */
const PRIOR_CHARTS = 50;
const SYNONYM = 0.65;
/** What a longer or shorter form of the word counts for. */
const VARIANT = 0.75;
/** Shorter beginnings are too often words of their own, as "data" is in "database". */
const MIN_PREFIX = 5;
const GENERAL_WEIGHT = 0.4;
/** A question names its subject in about this many words at its start, and what merely comes with it later. */
const OPENING = 3;
/**
 * What a word weighs besides, against a chart that lacks it. A name has no synonyms, so that chart is likely about something
 * else. A word of other charts names another subject of the project, while one that none has may be only the asker's way to put it.
 */
const MISSING = { name: 1.5, known: 0.5, unknown: 0.25 };

export interface Match extends IndexedFile {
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
  const same = index.chartsAsking(question);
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

/**
 * The shares of a question's weight that these charts have: in their questions as the `same` words or as `synonyms`, and
 * `anywhere`. Only other charts have what is `elsewhere`. `openings` is the share of each question's first words that
 * the other has. The charts are versions of one question.
 */
export function overlapWith(index: ChartIndex, question: string, charts: Chart[]) {
  const concepts = conceptsOf(index, question);
  const postings = index.postings(concepts.map(({ term }) => term));
  const asked = new Set(charts.flatMap((chart) => termsOf(chart.question)));
  const own = new Set(charts.flatMap((chart) => [...postingsOf(chart, 0).keys()]));
  const all = index.size().charts;
  const weightOf = ({ term }: Concept) =>
    rarityAmong(all, postings.get(term)?.length ?? 1) * (isGeneral(term) ? GENERAL_WEIGHT : 1);
  const weigh = (some: Concept[]) => some.reduce((sum, concept) => sum + weightOf(concept), 0);
  const share = (counts: (concept: Concept) => boolean) => weigh(concepts.filter(counts)) / (weigh(concepts) || 1);
  const isIn = (terms: Set<string>, { forms }: Concept) => [...forms.keys()].some((form) => terms.has(form));
  const opening = <T>(words: T[], isShared: (word: T) => boolean) =>
    words.slice(0, OPENING).filter(isShared).length / (Math.min(OPENING, words.length) || 1);
  const charted = [...new Set(wordsOf(charts[0]?.question ?? '').map(({ whole }) => whole))];
  const ours = opening(concepts, (concept) => isIn(asked, concept));
  const theirs = opening(charted, (term) => concepts.some(({ forms }) => forms.has(term)));
  return {
    openings: (ours + theirs) / 2,
    same: share(({ term }) => asked.has(term)),
    synonyms: share((concept) => !asked.has(concept.term) && isIn(asked, concept)),
    anywhere: share((concept) => isIn(own, concept)),
    elsewhere: share((concept) => !isIn(own, concept) && postings.has(concept.term)),
    lacksName: concepts.some((concept) => concept.isName && !isIn(own, concept)),
  };
}

const rarityAmong = (charts: number, having: number) =>
  Math.log(1 + (charts + PRIOR_CHARTS - having + 0.5) / (having + 0.5));

function conceptsOf(index: ChartIndex, question: string): Concept[] {
  const words = wordsOf(question);
  const known = index.postings(words.flatMap(({ whole, parts }) => (parts.length > 0 ? whole : [])));
  // In Title Case or capitals, a capital marks no name.
  const hasNames = /(^|\s)[a-z]{2}/.test(question);
  const concepts = new Map<string, Concept>();
  for (const { whole, parts, joined, capital } of words) {
    // An identifier that no chart has whole counts by its parts.
    for (const term of parts.length === 0 || known.has(whole) ? [whole] : parts) {
      const forms = new Map([...synonymsOf(term), ...joined.flatMap(synonymsOf)].map((form) => [form, SYNONYM]));
      for (const form of beginningsOf(term)) forms.set(form, VARIANT);
      for (const form of [term, ...joined]) forms.set(form, 1);
      const isName = /[+#]$/.test(term) || (hasNames && capital && synonymsOf(term).length === 0);
      concepts.set(term, { term, forms, isName });
    }
  }
  for (const [term, longer] of index.completions([...concepts.keys()].filter(({ length }) => length >= MIN_PREFIX))) {
    const { forms } = concepts.get(term)!;
    if (!forms.has(longer)) forms.set(longer, VARIANT);
  }
  return [...concepts.values()];
}

const beginningsOf = (term: string) =>
  Array.from({ length: Math.min(4, term.length - MIN_PREFIX) }, (_, cut) => term.slice(0, -cut - 1));

/** BM25 over all charts at once, in arrays by row, so that even a word of every chart costs microseconds. */
function rank(index: ChartIndex, concepts: Concept[]) {
  const postings = index.postings(concepts.flatMap(({ forms }) => [...forms.keys()]));
  const { charts, rows } = index.size();
  const { scores, covered, excused, shared, sharedSpecific, seenBy, lastCredit, lastScore, touched } = talliesFor(rows);
  const rarity = (having: number) => rarityAmong(charts, having);
  const weighed = concepts.map(({ term, forms, isName }) => {
    const own = rarity(postings.get(term)?.length ?? 1);
    const general = isGeneral(term);
    const weight = own * (general ? GENERAL_WEIGHT : 1);
    const known = [...forms.keys()].some((form) => postings.has(form));
    const missing = isName ? MISSING.name : general ? 0 : known ? MISSING.known : MISSING.unknown;
    return { forms, own, weight, general, penalty: weight * missing };
  });
  const total = weighed.reduce((sum, { weight }) => sum + weight, 0);
  const penalties = weighed.reduce((sum, { penalty }) => sum + penalty, 0);
  const floor = minCoverage(charts);
  // General words make up the two that a chart needs only where the question has too few others.
  const specific = weighed.filter(({ general }) => !general).length;
  let [rest, count] = [total, 0];

  weighed.sort((a, b) => b.weight - a.weight);
  weighed.forEach(({ forms, own, weight, general, penalty }, place) => {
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
          if (!general) sharedSpecific[row]!++;
          seenBy[row] = place + 1;
          lastCredit[row] = lastScore[row] = 0;
          excused[row]! += penalty;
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
    if (shared[row]! < least || sharedSpecific[row]! < Math.min(2, specific)) continue;
    const coverage = covered[row]! / (total + penalties - excused[row]!);
    if (coverage >= floor) strong.push({ row, coverage, score: (coverage + scores[row]! / total) / 2 });
  }
  strong.sort((a, b) => b.score - a.score || a.row - b.row);
  return strong.slice(0, CANDIDATES).filter(({ score }) => score >= strong[0]!.score * WORTH_READING);
}

let scratch = new Float32Array();

/** Zeroed arrays. Their memory is kept between questions, since getting it anew takes longer than the sums. */
function talliesFor(rows: number) {
  const names = [
    'scores',
    'covered',
    'excused',
    'shared',
    'sharedSpecific',
    'seenBy',
    'lastCredit',
    'lastScore',
    'touched',
  ] as const;
  if (scratch.length < rows * names.length) scratch = new Float32Array(rows * names.length * 2);
  scratch.fill(0, 0, rows * names.length);
  const arrays = names.map((name, place) => [name, scratch.subarray(place * rows, (place + 1) * rows)]);
  return Object.fromEntries(arrays) as Record<(typeof names)[number], Float32Array>;
}
