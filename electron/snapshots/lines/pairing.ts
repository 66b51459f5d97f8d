import { diffArrays } from 'diff';
import { keyOf, tokensOf } from './line-parts';

/** From this share of common text on, a line counts as an edit of another. */
const SIMILAR = 0.5;
const MAX_COMPARISONS = 40_000;
const WINDOW = 24;
const MAX_EDIT_LENGTH = 1000;

export type Pair = [before: number, after: number];

/** The longest run of `after` that is among the keys of `before`. Lists that differ by too much have none. */
export function commonKeys(before: string[][], after: string[]): Pair[] {
  const [known, wanted] = [new Set(before.flat()), new Set(after)];
  // What has no match anywhere would only slow the diff down.
  const olds = [...before.keys()].filter((index) => before[index]!.some((key) => wanted.has(key)));
  const news = [...after.keys()].filter((index) => known.has(after[index]!));
  const comparator = (one: number, other: number) => before[one]!.includes(after[other]!);
  const pairs: Pair[] = [];
  let [one, other] = [0, 0];
  for (const { added, removed, count } of diffArrays(olds, news, { comparator, maxEditLength: MAX_EDIT_LENGTH }) ??
    []) {
    if (!added && !removed)
      for (let index = 0; index < count; index++) pairs.push([olds[one + index]!, news[other + index]!]);
    if (!added) one += count;
    if (!removed) other += count;
  }
  return pairs;
}

/** Which of a hunk's new lines are edits of which of its old ones. */
export function pairLines(before: string[], after: string[]): Pair[] {
  if (before.length === 0 || after.length === 0) return [];
  const [olds, news] = [before.map(bagOf), after.map(bagOf)];
  if (olds.length * news.length <= MAX_COMPARISONS) return bestPairs(olds, news);
  if (olds.length === news.length && olds.every((bag, index) => similarity(bag, news[index]!) >= SIMILAR)) {
    return olds.map((_, index) => [index, index]);
  }
  // A long hunk is cut at its equal lines, and each piece is compared through a window that moves down both sides.
  const bare = (line: string) => keyOf(line).trim();
  const pairs: Pair[] = [];
  let [one, other] = [0, 0];
  for (const equal of [
    ...commonKeys(
      before.map((line) => [bare(line)]),
      after.map(bare),
    ),
    [olds.length, news.length] as Pair,
  ]) {
    while (one < equal[0] && other < equal[1]) {
      const found = bestPairs(
        olds.slice(one, Math.min(equal[0], one + WINDOW)),
        news.slice(other, Math.min(equal[1], other + WINDOW)),
      );
      const taken = found.slice(0, WINDOW / 2);
      for (const [old, added] of taken) pairs.push([one + old, other + added]);
      const [old, added] = taken.at(-1) ?? [WINDOW / 2, WINDOW / 2];
      [one, other] = [one + old + 1, other + added + 1];
    }
    if (equal[0] < olds.length) pairs.push(equal);
    [one, other] = [equal[0] + 1, equal[1] + 1];
  }
  return pairs;
}

function bestPairs(olds: Bag[], news: Bag[]): Pair[] {
  // The best sum of similarities for the lines from each two places on.
  const best = Array.from({ length: olds.length + 1 }, () => new Float64Array(news.length + 1));
  for (let one = olds.length - 1; one >= 0; one--) {
    for (let other = news.length - 1; other >= 0; other--) {
      const share = similarity(olds[one]!, news[other]!);
      const paired = share >= SIMILAR ? share + best[one + 1]![other + 1]! : 0;
      best[one]![other] = Math.max(paired, best[one + 1]![other]!, best[one]![other + 1]!);
    }
  }
  const pairs: Pair[] = [];
  for (let [one, other] = [0, 0]; one < olds.length && other < news.length;) {
    const score = best[one]![other];
    if (score === best[one + 1]![other]) one++;
    else if (score === best[one]![other + 1]) other++;
    else pairs.push([one++, other++]);
  }
  return pairs;
}

type Bag = { lengths: Map<string, number>; total: number };

/** How much of a line each of its tokens makes up. */
function bagOf(line: string): Bag {
  const bag: Bag = { lengths: new Map(), total: 0 };
  for (const token of tokensOf(keyOf(line)).filter((one) => one.trim())) {
    bag.lengths.set(token, (bag.lengths.get(token) ?? 0) + token.length);
    bag.total += token.length;
  }
  return bag;
}

function similarity(one: Bag, other: Bag): number {
  if (one.total + other.total === 0) return SIMILAR;
  let common = 0;
  for (const [token, length] of one.lengths) common += Math.min(length, other.lengths.get(token) ?? 0);
  return (2 * common) / (one.total + other.total);
}
