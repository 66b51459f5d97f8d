import type { Hit, StoredChart } from '../../../shared/memory';
import { cleanQuestion } from './chart';
import type { IndexedFile } from './chart-index';
import type { ChartStore } from './chart-store';
import type { Checkout } from './checkout';
import { matchKeywords, type Match } from './keywords';

const MAX_HITS = 5;
const MAX_NAMED = 3;
/** A chart that scores less than this share of the best one is about something else. */
const NEAR_BEST = 0.85;
/** Scores this close to each other are a tie. */
const TIE = 0.97;

export interface Recall {
  hits: Hit[];
  /** What the asker should know besides, in sentences. */
  notices: string[];
}

export interface Fused {
  matches: Match[];
  notices: string[];
  /** Charts that may answer. Unless a match is sure, their questions are named for the asker to judge. */
  candidates?: IndexedFile[];
}

/** Adds meaning to the keyword matches. */
export interface Meaning {
  fuse(chartStore: ChartStore, question: string, keywords: Match[]): Promise<Fused>;
}

export async function recall(
  chartStore: ChartStore,
  checkout: Checkout,
  asked: string,
  semantic?: Meaning,
): Promise<Recall> {
  const question = cleanQuestion(asked);
  const search = async (thorough: boolean): Promise<Fused> => {
    const matches = await chartStore.read((index) => matchKeywords(index, question), thorough);
    return semantic ? semantic.fuse(chartStore, question, matches) : { matches, notices: [] };
  };
  let { matches, notices, candidates } = await search(false);
  // A file that is edited in place, or mended, leaves its folder's stamp as it was.
  const known = [...matches, ...(candidates ?? []), ...(await chartStore.read((index) => index.damaged()))];
  if (!known.every((file) => chartStore.unchanged(file))) ({ matches, notices, candidates } = await search(true));

  const fresh = answering(matches, (chart) => chartStore.answers(checkout, chart));
  const newest = fresh.filter(({ chart }, place) => {
    const supersedes = ({ chart: other }: Match, otherPlace: number) =>
      other.question === chart.question && (other.at > chart.at || (other.at === chart.at && otherPlace < place));
    return !fresh.some(supersedes);
  });
  const hits = newest.slice(0, MAX_HITS).map(({ chart: { key, id, question, files, details }, score }) => {
    chartStore.countRecall(key);
    return { id, question, files: Object.keys(files), details, score: Math.ceil(score * 1000) / 1000 };
  });
  const others = (candidates ?? []).filter(
    ({ chart }) => !hits.some(({ id }) => id === chart.id) && chartStore.answers(checkout, chart),
  );
  const named = [...new Set(others.map(({ chart }) => `- ${chart.question}`))].slice(0, MAX_NAMED);
  if (candidates && hits.length > 0)
    notices.push('That chart matches by meaning alone, so check that its question is yours.');
  if (named.length > 0)
    notices.push(['If one of these charted questions is yours, ask it in these words:', ...named].join('\n'));
  return { hits, notices };
}

/** The keys of the charts that keywords would give for a question if all were fresh. It counts no recall. */
export async function keysMatching(chartStore: ChartStore, asked: string): Promise<string[]> {
  const matches = await chartStore.read((index) => matchKeywords(index, cleanQuestion(asked)));
  return answering(matches, () => true).map(({ chart }) => chart.key);
}

/** Where the best chart is stale, the runner-up is no answer, unless it is as good or charts the same thing anew. */
function answering(matches: Match[], answers: (chart: StoredChart) => boolean): Match[] {
  const [best] = matches;
  if (!best) return [];
  const near = (one: Match) => one.score >= best.score * NEAR_BEST;
  const standsIn = (one: Match) =>
    one.chart.question === best.chart.question ||
    one.score >= best.score * TIE ||
    (one.chart.at > best.chart.at && (one.coverage >= best.coverage * TIE || sharesFiles(one.chart, best.chart)));
  return matches.filter(answers(best.chart) ? near : standsIn).filter(({ chart }) => answers(chart));
}

function sharesFiles(one: StoredChart, other: StoredChart) {
  const shared = Object.keys(one.files).filter((file) => Object.hasOwn(other.files, file));
  return shared.length * 2 > Object.keys({ ...one.files, ...other.files }).length;
}
