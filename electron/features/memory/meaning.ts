// Decides which charts answer a question, from its keyword matches and from what the local model finds similar.
// The limits were tuned on the sets A to F in `bench/memory/`.
import type { Neighbours } from '../../../shared/memory';
import type { ChartIndex } from './chart-index';
import { overlapWith, type Match } from './keywords';
import type { Fused } from './recall';

/** What a question about a project gets from some chart by chance. It stands in for the runner-up of a small memory. */
const CHANCE = 0.79;
/** A chart's strength is its similarity plus its lead. A keyword match needs this much, with a little for its coverage. */
const CONFIRMED = 0.905;
const PER_COVERAGE = 0.05;
/** With this strength a chart needs no keyword match. */
const REWORDED = 0.935;
/**
 * A question in other words is far less similar, so its chart must stand out from the next few. The more of its words the
 * charts have, the more it needs, since a question in the project's words is also similar to charts about something else.
 */
const OTHER_WORDS = { least: 0.935, rivals: 3, perLead: 5, perKnown: 0.3 };
/** A question that shares more with a chart, and is no keyword match, asks the same of something else. */
const MOST_SHARED = 0.3;
/** A question in another language is alike only by its names, and those must single a chart out. */
const OTHER_LANGUAGE = { lead: 0.03 };
/** What a chart scores at most without a keyword match. */
const SCORE = { reworded: 0.8, unsure: 0.4 };
/** A less similar chart is not worth naming, and a lead over it counts only from here. */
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
    overlapWith(index, question, [chart]).shared > overlapWith(index, question, [{ ...chart, details: '' }]).shared;
  const confirmed = keywords.filter((match) => {
    const own = similar.find((one) => one.question === match.chart.question);
    if (own && own.similarity + leadOf(own) + PER_COVERAGE * match.coverage >= CONFIRMED) return true;
    return isLookup || !canJudge(match.chart.question) || (!!match.chart.details && restsOnDetails(match));
  });
  if (confirmed.length > 0) return { matches: confirmed };

  const versions = index.chartsAsking(best.question).map(({ chart }) => chart);
  const { shared, elsewhere, lacksName } = overlapWith(index, question, versions);
  const lead = leadOf(best);
  // The more charts there are, the nearer the nearest is by chance.
  const similarity = best.similarity - 0.015 * Math.log10(Math.max(1, index.size().charts / 100));
  const isReworded = !lacksName && similarity + lead >= REWORDED;
  const next = Array.from({ length: OTHER_WORDS.rivals }, (_, place) => Math.max(CANDIDATE, rivals[place] ?? 0));
  const leadOverNext = best.similarity - next.reduce((sum, one) => sum + one) / next.length;
  const isHit = isOtherLanguage(question)
    ? lead >= OTHER_LANGUAGE.lead
    : isEnglish(best.question) &&
      shared <= MOST_SHARED &&
      similarity + OTHER_WORDS.perLead * leadOverNext - OTHER_WORDS.perKnown * (shared + elsewhere) >=
        OTHER_WORDS.least;
  const candidates = similar
    .filter((one) => one.similarity >= CANDIDATE)
    .flatMap((one) => index.chartsAsking(one.question));
  if (!isReworded && !isHit) return { matches: [], candidates };
  // Twins come along, since the nearest may be stale and one of them the same thing charted anew.
  const matches = similar
    .filter(({ isTwin }) => isTwin)
    .flatMap((one) => {
      const score =
        SCORE[isReworded ? 'reworded' : 'unsure'] * Math.exp(10 * (one.similarity - best.similarity)) * one.similarity;
      return index.chartsAsking(one.question).map((file) => ({ ...file, score, coverage: score }));
    });
  return isReworded ? { matches } : { matches, candidates };
}
