// Decides which charts answer a question, from its keyword matches and from what the local model finds similar.
// The limits were tuned on the sets A to E in `bench/memory/`.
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
/** A question in other words is far less similar, so it must not look like one in the project's words about something else. */
const OTHER_WORDS = { similarity: 0.8, lead: 0.006, shared: 0.15, elsewhere: 0.4 };
/** A question in another language is alike only by its names, and those must single a chart out. */
const OTHER_LANGUAGE = { lead: 0.03 };
/** What a chart scores at most without a keyword match. */
const SCORE = { reworded: 0.8, unsure: 0.4 };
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
  const runnerUp = Math.max(CHANCE, similar.find(({ isTwin }) => !isTwin)?.similarity ?? 0);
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
  const isHit = isOtherLanguage(question)
    ? lead >= OTHER_LANGUAGE.lead
    : isEnglish(best.question) &&
      similarity >= OTHER_WORDS.similarity &&
      lead >= OTHER_WORDS.lead &&
      shared <= OTHER_WORDS.shared &&
      elsewhere <= OTHER_WORDS.elsewhere;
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
