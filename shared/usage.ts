import type { Tokens, Turn } from './turns';

/** What some turns took, undone ones too, as their agents reported it. */
export interface Usage extends Tokens {
  /** The time of the turns that have ended. */
  workedMs: number;
  /** How many turns have ended or have reported tokens, and how many of those lack tokens, or a cost. */
  turns: number;
  withoutTokens: number;
  withoutCost: number;
}

export function usageOf({ tokens, startedAt, endedAt }: Pick<Turn, 'tokens' | 'startedAt' | 'endedAt'>): Usage {
  const turns = endedAt !== null || tokens ? 1 : 0;
  return {
    ...(tokens ?? { input: 0, cached: 0, output: 0 }),
    workedMs: endedAt === null ? 0 : Math.max(0, endedAt - startedAt),
    turns,
    withoutTokens: tokens ? 0 : turns,
    withoutCost: tokens?.cost ? 0 : turns,
  };
}

export function sumUsage(parts: Usage[]): Usage {
  const sum = (field: keyof Usage) => parts.reduce((total, part) => total + (part[field] ?? 0), 0);
  const cost = sum('cost');
  return {
    input: sum('input'),
    cached: sum('cached'),
    output: sum('output'),
    ...(cost > 0 && { cost }),
    workedMs: sum('workedMs'),
    turns: sum('turns'),
    withoutTokens: sum('withoutTokens'),
    withoutCost: sum('withoutCost'),
  };
}

export const hasTokens = ({ turns, withoutTokens }: Usage) => turns > withoutTokens;

/** The one figure that stands for a count. Reads from a cache would drown the rest. */
export const freshTokens = ({ input, output }: Tokens) => input + output;

/** A total that lacks some turns ends in a plus. */
export const markPartial = (figure: string, missing: number) => (missing > 0 ? `${figure}+` : figure);

export function costText({ cost, withoutCost }: Usage): string | null {
  if (!cost) return null;
  return markPartial(`$${cost.toFixed(cost < 0.01 ? 4 : 2)}`, withoutCost);
}

/** What a total leaves out, in sentences. */
export function usageGaps(usage: Usage): string[] {
  const lack = (missing: number, what: string) =>
    missing > 0 ? [`${missing} of ${usage.turns} turns reported no ${what}.`] : [];
  if (!hasTokens(usage)) return [];
  return [...lack(usage.withoutTokens, 'tokens'), ...(usage.cost ? lack(usage.withoutCost, 'cost') : [])];
}
