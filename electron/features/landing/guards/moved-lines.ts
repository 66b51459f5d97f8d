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
