import { holdsAny, without } from '../repository/text-cache';

/** Words and operators. What a formatter adds, drops or swaps is left out: space, quotes, separators and brackets. */
const tokensOf = (lines: string[]): string[] => lines.join('\n').match(/[\w\x80-\xff]+|[^\s'"`;,(){}]/g) ?? [];

const RUN = 3;
const runsOf = (tokens: string[]) => tokens.slice(RUN - 1).map((_, at) => tokens.slice(at, at + RUN).join(' '));

/** A move of this many tokens may change a few of them, such as the paths of its imports. */
const LONG = 40;
const SHARE_KEPT = 0.9;

/** So many tokens in a row do not come together by chance. Half of them is the context on each side of a change. */
const TELLING = 8;

const runOf = (tokens: string[]) => ` ${tokens.join(' ')} `;

/** As many whole lines as have `least` tokens, since neighbours often start alike. */
const nearest = (lines: string[], least: number) =>
  lines.filter((_, at) => tokensOf(lines.slice(0, at)).length < least);

interface Change {
  removed: string[];
  added: string[];
  context: Record<'above' | 'below', string[]>;
}

/** Tells whether `added` has a place as it was before a change, and not as it is since: a stale copy under another name. */
export function staleTest(added: string[]): (change: Change) => boolean {
  const text = runOf(tokensOf(added));
  return ({ context, ...change }) => {
    const above = (least: number) => tokensOf(nearest(context.above.toReversed(), least).toReversed());
    const below = (least: number) => tokensOf(nearest(context.below, least));
    const [old, now] = [tokensOf(change.removed), tokensOf(change.added)];
    const sides: [string[], string[]][] = [[above(TELLING / 2), below(TELLING / 2)]];
    // A file can be split right beside the change. A mere addition shows only in its two neighbours.
    if (old.length > 0) sides.push([above(TELLING), []], [[], below(TELLING)]);
    else if (sides[0]!.some((side) => side.length === 0)) return false;
    const has = (middle: string[], [before, after]: [string[], string[]]) =>
      text.includes(runOf([...before, ...middle, ...after]));
    const isTelling = (side: string[][]) => old.length + side.flat().length >= TELLING;
    const livesOn = now.length > 0 ? sides.some((side) => has(now, side)) : has(now, sides[0]!);
    return !livesOn && sides.some((side) => isTelling(side) && has(old, side));
  };
}

const SHARE_GONE = 0.75;
const SHARE_REWORDED = 0.5;
const LEAST_PAIRS = 3;

/** Each token with the one before it in its line. */
const pairsOf = (lines: string[]) =>
  lines.flatMap((line) => tokensOf([line]).map((token, at, all) => `${all[at - 1] ?? ''} ${token}`));

/**
 * As `staleTest`, for code that was also restyled as it moved, so that only pairs of tokens are left to go by: of those that
 * left a file as `removed`, the change's own arrive nowhere in `added`, while its neighbours' and those that it replaced do.
 */
export function restyledTest(removed: string[], added: string[]): (change: Change) => boolean {
  const [left, arrived] = [pairsOf(removed), pairsOf(added)];
  const [lost, gained] = [without(left, arrived), without(arrived, left)];
  const shareIn = (pairs: string[], among: string[]) => 1 - without(pairs, among).length / (pairs.length || 1);
  return ({ context, ...change }) => {
    const [old, now] = [pairsOf(change.removed), pairsOf(change.added)];
    const [brought, taken] = [without(now, old), without(old, now)];
    // The two pairs of one token may be gone since that was renamed, and those of a deletion may be other code's.
    if (brought.length < (taken.length > 0 ? 1 : LEAST_PAIRS)) return false;
    if (shareIn(brought, lost) < SHARE_GONE) return false;
    if (taken.length > 0 && shareIn(taken, gained) < SHARE_GONE) return false;
    const sides = [nearest(context.above.toReversed(), TELLING), nearest(context.below, TELLING)];
    const survives = (side: string[]) =>
      side.length === 0 || shareIn(pairsOf(side), without(lost, brought)) <= SHARE_REWORDED;
    return holdsAny(removed, sides.flat()) && sides.every(survives);
  };
}

/** Tells whether some lines are among `added`, as they were or reformatted, and so have only moved. */
export function movedTest(added: string[]): (lines: string[]) => boolean {
  const trimmed = new Set(added.map((line) => line.trim()));
  const all = tokensOf(added);
  const [text, runs] = [runOf(all), new Set(runsOf(all))];
  return (lines) => {
    if (lines.every((line) => trimmed.has(line.trim()))) return true;
    const tokens = tokensOf(lines);
    if (tokens.length < LONG) return tokens.length > RUN && text.includes(runOf(tokens));
    const own = [...new Set(runsOf(tokens))];
    return own.filter((run) => runs.has(run)).length >= own.length * SHARE_KEPT;
  };
}
