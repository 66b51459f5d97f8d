// Decides which charts answer a question, from its keyword matches and from what the local model finds similar.
// The limits and weights were fitted to the sets A to G and `short` in `bench/memory/`.
import type { Neighbours } from '../../../shared/memory';
import type { ChartIndex } from './chart-index';
import { overlapWith, type Match } from './keywords';
import type { Fused } from './recall';

/** What a question about a project gets from some chart by chance. It stands in for the runner-up of a small memory. */
const CHANCE = 0.79;
/** A chart's strength is its similarity plus its lead. A keyword match needs this much, with a little for its coverage. */
const CONFIRMED = 0.905;
const PER_COVERAGE = 0.05;
/** A logistic regression for whether the nearest chart answers with no keyword match. It does if the sum is positive. */
const WEIGHTS = {
  base: -20,
  similarity: 19,
  /** Over the mean of the next few charts. */
  lead: 54,
  /** The same words make two questions similar also where they ask about different things. */
  same: -5.6,
  synonyms: 4,
  /** A word that only other charts have names another subject of the project. */
  elsewhere: -1.5,
  /** By the logarithm of its words, since a longer question is less often alike by chance. */
  length: 1.3,
  /** For each tenfold from 100 charts. Among few a lead comes cheap, and among many some chart is near by chance. */
  size: -0.65,
};
/** How many charts a lead is over, and what stands in for one that is missing or less similar. */
const RIVALS = { count: 3, least: 0.76 };
/** Length counts only within these, or a long enough question would match anything. */
const WORDS = { least: 3, most: 12 };
/** A question that has more of a chart's words, and a name that it lacks, asks the same of something else. */
const SAME_WITH_OTHER_NAME = 0.15;
/** A question in another language is alike only by its names, and those must single a chart out. */
const OTHER_LANGUAGE = { lead: 0.03 };
/** What a chart scores at most without a keyword match. */
const UNSURE = 0.4;
/** A less similar chart is not worth naming. */
const CANDIDATE = 0.78;

const ENGLISH = /\b(the|how|where|what|which|when|who|why|are|does|and|with|from|that)\b/i;
const isEnglish = (text: string) => ENGLISH.test(text);
const isOtherLanguage = (text: string) => !isEnglish(text) && /[^\P{L}a-z]/iu.test(text);

/** The matches and the candidates, best first, whether or not they are fresh. */
export function fuse(
  index: ChartIndex,
  question: string,
  keywords: Match[],
  { nearest }: Neighbours,
): Omit<Fused, 'notices'> {
  // Any two texts in another language look alike to the model.
  const canJudge = (other: string) => isEnglish(other) || isEnglish(question);
  const similar = nearest.filter((one) => canJudge(one.question));
  const [best] = similar;
  if (!best) return { matches: keywords };
  const rivals = similar.filter(({ isTwin }) => !isTwin).map((one) => one.similarity);
  const runnerUp = Math.max(CHANCE, rivals[0] ?? 0);
  const leadOf = (one: typeof best) => one.similarity - (one.isTwin ? runnerUp : best.similarity);

  // The model reads neither paths nor details, and cannot judge a match that rests on those.
  const isLookup = !/\S\s+\S+\s+\S/.test(question);
  const restsOnDetails = ({ chart }: Match) =>
    overlapWith(index, question, [chart]).anywhere > overlapWith(index, question, [{ ...chart, details: '' }]).anywhere;
  const confirmed = keywords.filter((match) => {
    const own = similar.find((one) => one.question === match.chart.question);
    if (own && own.similarity + leadOf(own) + PER_COVERAGE * match.coverage >= CONFIRMED) return true;
    return isLookup || !canJudge(match.chart.question) || (!!match.chart.details && restsOnDetails(match));
  });
  if (confirmed.length > 0) return { matches: confirmed };

  const isHit = isOtherLanguage(question)
    ? leadOf(best) >= OTHER_LANGUAGE.lead
    : !isOtherLanguage(best.question) && isReworded(index, question, best, rivals);
  const candidates = similar
    .filter((one) => one.similarity >= CANDIDATE)
    .flatMap((one) => index.chartsAsking(one.question));
  if (!isHit) return { matches: [], candidates };
  // Twins come along, since the nearest may be stale and one of them the same thing charted anew.
  const matches = similar
    .filter(({ isTwin }) => isTwin)
    .flatMap((one) => {
      const score = UNSURE * Math.exp(10 * (one.similarity - best.similarity)) * one.similarity;
      return index.chartsAsking(one.question).map((file) => ({ ...file, score, coverage: score }));
    });
  return { matches, candidates };
}

/** Whether the question asks in other words what its nearest chart does. `rivals` are the similarities of the next. */
function isReworded(index: ChartIndex, question: string, best: Neighbours['nearest'][number], rivals: number[]) {
  const versions = index.chartsAsking(best.question).map(({ chart }) => chart);
  const { same, synonyms, elsewhere, lacksName } = overlapWith(index, question, versions);
  if (lacksName && same > SAME_WITH_OTHER_NAME) return false;
  const next = Array.from({ length: RIVALS.count }, (_, place) => Math.max(RIVALS.least, rivals[place] ?? 0));
  const words = Math.min(WORDS.most, Math.max(WORDS.least, question.split(/\s+/).length));
  const sum =
    WEIGHTS.base +
    WEIGHTS.similarity * best.similarity +
    WEIGHTS.lead * (best.similarity - next.reduce((total, one) => total + one) / next.length) +
    WEIGHTS.same * same +
    WEIGHTS.synonyms * synonyms +
    WEIGHTS.elsewhere * elsewhere +
    WEIGHTS.length * Math.log(words) +
    WEIGHTS.size * Math.abs(Math.log10(index.size().charts / 100));
  return sum > 0;
}
