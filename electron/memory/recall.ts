import type { Hit } from '../../shared/memory';
import { cleanQuestion } from './chart';
import type { Checkout } from './checkout';
import { matchKeywords } from './keywords';
import type { Shelf } from './shelf';

const MAX_HITS = 5;
/** A chart that scores less than this share of the best one is about something else. */
const NEAR_BEST = 0.75;

export interface Recall {
  hits: Hit[];
  /** What the asker should know besides, in sentences. */
  notices: string[];
}

export async function recall(shelf: Shelf, checkout: Checkout, asked: string): Promise<Recall> {
  const question = cleanQuestion(asked);
  let matches = await shelf.read((index) => matchKeywords(index, question));
  if (!matches.every((match) => shelf.unchanged(match))) {
    matches = await shelf.read((index) => matchKeywords(index, question), true);
  }

  // Stale charts set the bar too: where the true answer is stale, the runner-up is no answer.
  const strong = matches.filter((match) => match.strong);
  const near = strong.filter(({ score }) => score >= (strong[0]?.score ?? 0) * NEAR_BEST);
  const fresh = near.filter(({ chart }) => checkout.holds(chart));
  const newest = fresh.filter(({ chart }, place) => {
    const supersedes = ({ chart: other }: (typeof fresh)[number], otherPlace: number) =>
      other.question === chart.question && (other.at > chart.at || (other.at === chart.at && otherPlace < place));
    return !fresh.some(supersedes);
  });
  const hits = newest.slice(0, MAX_HITS).map(({ chart: { key, id, question, files, details }, score }) => {
    shelf.countRecall(key);
    return { id, question, files: Object.keys(files), details, score: Math.ceil(score * 1000) / 1000 };
  });
  return { hits, notices: [] };
}
