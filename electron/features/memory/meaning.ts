// Decides which charts answer a question, from its keyword matches and from what the local model finds similar.
// The limits and weights were fitted to the sets A to H and `short` in `bench/memory/`.
import type { Neighbours } from '../../../shared/memory';
import type { ChartIndex } from './chart-index';
import { overlapWith, type Match } from './keywords';
import type { Fused } from './recall';

/** What a question about a project gets from some chart by chance. It stands in for the runner-up of a small memory. */
const CHANCE = 0.79;
/** A logistic regression for whether a keyword match answers. It does if the sum is positive. */
const CONFIRMING = {
  base: -7.8,
  /** Over the next chart that asks something else. */
  lead: 38.5,
  score: 7.3,
  /** A neighbour tends to mention the subject in passing, where the right chart begins with it. */
  openings: 4.9,
};
/** The same for the nearest chart, if no keyword match answers. */
const REWORDING = {
  base: -5.25,
  /** Over the mean of the next few charts. */
  lead: 73,
  /** The same words make two questions similar also where they ask about different things. */
  same: -7.3,
  synonyms: 3.8,
  /** A word that only other charts have names another subject of the project. */
  elsewhere: -0.85,
  /** By the logarithm of its words, since a longer question is less often alike by chance. */
  length: 1.15,
};
/** How many charts a lead is over, and what stands in for one that is missing or less similar. */
const RIVALS = { count: 5, least: 0.78 };
/** A chart this similar needs only a small lead. Its keywords then fail by the words around the question, such as a preamble. */
const VERY_SIMILAR = { similarity: 0.92, lead: 0.03 };
/** Length counts only within these, or a long enough question would match anything. */
const WORDS = { least: 3, most: 12 };
/** A question that has more of a chart's words or their synonyms, and a name that it lacks, asks the same of something else. */
const SHARED_WITH_OTHER_NAME = 0.15;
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
    if (own && isConfirmed(index, question, match, leadOf(own))) return true;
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

function isConfirmed(index: ChartIndex, question: string, { chart, score }: Match, lead: number) {
  const { openings } = overlapWith(index, question, [chart]);
  return CONFIRMING.base + CONFIRMING.lead * lead + CONFIRMING.score * score + CONFIRMING.openings * openings > 0;
}

/** Whether the question asks in other words what its nearest chart does. `rivals` are the similarities of the next. */
function isReworded(index: ChartIndex, question: string, best: Neighbours['nearest'][number], rivals: number[]) {
  const versions = index.chartsAsking(best.question).map(({ chart }) => chart);
  const { same, synonyms, elsewhere, lacksName } = overlapWith(index, question, versions);
  if (lacksName && same + synonyms > SHARED_WITH_OTHER_NAME) return false;
  const next = Array.from({ length: RIVALS.count }, (_, place) => Math.max(RIVALS.least, rivals[place] ?? 0));
  if (best.similarity >= VERY_SIMILAR.similarity && best.similarity - next[0]! >= VERY_SIMILAR.lead) return true;
  const words = Math.min(WORDS.most, Math.max(WORDS.least, question.split(/\s+/).length));
  const sum =
    REWORDING.base +
    REWORDING.lead * (best.similarity - next.reduce((total, one) => total + one) / next.length) +
    REWORDING.same * same +
    REWORDING.synonyms * synonyms +
    REWORDING.elsewhere * elsewhere +
    REWORDING.length * Math.log(words);
  return sum > 0;
}
