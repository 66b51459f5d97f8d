// A commit that only moves a line, as when it puts a check before what that guards, adds and removes nothing.
import { bare } from '../../../snapshots';
import { without } from '../repository/text-cache';

type Rewritten = Record<'from' | 'to', string[]>;

/** A move parts three pairs of neighbours and joins three. To move the same line on restores only one. */
const TELLING_PAIRS = 2;

export const neighbours = (lines: string[]) => [...lines, '\0'].map((line, at) => `${lines[at - 1] ?? '\0'}\n${line}`);

/** The neighbours in each version, among the lines that all of them have equally often. */
function ordersOf(versions: string[][]) {
  const all = versions.map(bare);
  const unequal = new Set(all.flatMap((lines) => [...without(lines, all[0]!), ...without(all[0]!, lines)]));
  return all.map((lines) => neighbours(lines.filter((line) => !unequal.has(line))));
}

/** How much of the order that a `commit` gave its lines an `edit` takes back. */
export function orderTakenBack(commit: Rewritten, edit: Rewritten): 'none' | 'some' | 'all' {
  const [before = [], after = [], from = [], to = []] = ordersOf([commit.from, commit.to, edit.from, edit.to]);
  const [parted, joined] = [without(before, after), without(after, before)];
  const [stillParted, stillJoined] = [without(parted, without(to, from)), without(joined, without(from, to))];
  if (Math.min(parted.length - stillParted.length, joined.length - stillJoined.length) < TELLING_PAIRS) return 'none';
  return stillParted.length + stillJoined.length === 0 ? 'all' : 'some';
}
