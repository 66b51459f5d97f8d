/** Words and operators. What a formatter adds, drops or swaps is left out: space, quotes, separators and brackets. */
const tokensOf = (lines: string[]): string[] => lines.join('\n').match(/[\w\x80-\xff]+|[^\s'"`;,(){}]/g) ?? [];

const RUN = 3;
const runsOf = (tokens: string[]) => tokens.slice(RUN - 1).map((_, at) => tokens.slice(at, at + RUN).join(' '));

/** A move of this many tokens may change a few of them, such as the paths of its imports. */
const LONG = 40;
const SHARE_KEPT = 0.9;

/** Tells whether some lines are among `added`, as they were or reformatted, and so have only moved. */
export function movedTest(added: string[]): (lines: string[]) => boolean {
  const trimmed = new Set(added.map((line) => line.trim()));
  const all = tokensOf(added);
  const [text, runs] = [` ${all.join(' ')} `, new Set(runsOf(all))];
  return (lines) => {
    if (lines.every((line) => trimmed.has(line.trim()))) return true;
    const tokens = tokensOf(lines);
    if (tokens.length < LONG) return tokens.length > RUN && text.includes(` ${tokens.join(' ')} `);
    const own = [...new Set(runsOf(tokens))];
    return own.filter((run) => runs.has(run)).length >= own.length * SHARE_KEPT;
  };
}
