import type { Chart } from '../../../shared/memory';
import { termsOf } from './terms';

const [K1, B] = [1.2, 0.5];
/** What a word counts for in each field, and the field's usual length. */
const FIELDS = [
  { weight: 1, usual: 14 },
  { weight: 0.5, usual: 30 },
  { weight: 0.5, usual: 30 },
];
/** Details of more terms than this mention much in passing. */
const LONG_DETAILS = 150;
/** How far a term shows what a chart is about: in its question, its paths or its details, or only in long details. */
const EVIDENCE = [1, 0.65, 0.85, 0.55];
const STEPS = 63;

/** A posting is 32 bits: the chart's row, the term's evidence (2 bits), and its saturated frequency in BM25F (6 bits). */
export const rowOf = (posting: number) => posting >>> 8;
export const evidenceOf = (posting: number) => EVIDENCE[(posting >>> 6) & 3]!;
export const frequencyOf = (posting: number) => (posting & STEPS) / STEPS;

export function postingsOf({ question, files, details }: Chart, row: number): Map<string, number> {
  // The folders that all of a chart's files share would otherwise count once for each.
  const paths = [...new Set(Object.keys(files).flatMap((file) => file.split('/')))].join(' ');
  const found = new Map<string, { count: number; evidence: number }>();
  [question, paths, details].map(termsOf).forEach((terms, field) => {
    const { weight, usual } = FIELDS[field]!;
    const evidence = field === 2 && terms.length > LONG_DETAILS ? 3 : field;
    for (const term of terms) {
      const entry = found.get(term) ?? { count: 0, evidence };
      entry.count += weight / (1 - B + (B * terms.length) / usual);
      found.set(term, entry);
    }
  });
  const postings = new Map<string, number>();
  for (const [term, { count, evidence }] of found) {
    postings.set(term, row * 256 + evidence * 64 + Math.ceil((STEPS * count) / (count + K1)));
  }
  return postings;
}
