import { diffArrays } from 'diff';
import { keyOf, tokensOf } from './line-parts';

/** From this share of common text on, a line counts as an edit of another. */
const SIMILAR = 0.5;
const MAX_COMPARISONS = 40_000;
const MAX_EDIT_LENGTH = 2000;

export type Pair = [before: number, after: number];

/** The longest run of equal items in both lists. Lists that differ by too much have none. */
export function commonItems<A, B>(before: A[], after: B[], equal: (one: A, other: B) => boolean): Pair[] {
  if (before.length === 0 || after.length === 0) return [];
  const comparator = (one: number, other: number) => equal(before[one]!, after[other]!);
  const changes = diffArrays([...before.keys()], [...after.keys()], { comparator, maxEditLength: MAX_EDIT_LENGTH });
  const pairs: Pair[] = [];
  let [one, other] = [0, 0];
  for (const { added, removed, count } of changes ?? []) {
    if (!added && !removed) for (let index = 0; index < count; index++) pairs.push([one + index, other + index]);
    if (!added) one += count;
    if (!removed) other += count;
  }
  return pairs;
}

/** Which of a hunk's new lines are edits of which of its old ones. */
export function pairLines(before: string[], after: string[]): Pair[] {
  if (before.length === 0 || after.length === 0) return [];
  if (before.length * after.length > MAX_COMPARISONS) {
    const bare = (line: string) => keyOf(line).trim();
    return commonItems(before.map(bare), after.map(bare), (one, other) => one === other);
  }
  const [olds, news] = [before.map(bagOf), after.map(bagOf)];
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
