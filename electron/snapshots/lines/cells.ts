import type { Line, Row, Weave } from './weave';

/** A merge takes a file from `now` as far as `target` is from `base`. */
export type Versions<T> = Record<'base' | 'target' | 'now', T>;

/** One row in the three versions of a merge. A text is undefined where the version lacks the row. */
export interface Cell extends Versions<string | undefined> {
  index: number;
  row: Row;
  /** The restore has yet to change it. */
  own: boolean;
  /** Later work has changed it, other than as the restore would. */
  later: boolean;
  /** The neighbouring cells that differ between the versions, itself included. Empty if it does not. */
  run: Cell[];
}

/** A text for each cell. */
export type Choice = (string | undefined)[];

export function cellsOf(weave: Weave, versions: Versions<Line[]>): Cell[] {
  const cells: Cell[] = [];
  const at = { base: 0, target: 0, now: 0 };
  let run: Cell[] = [];
  for (const row of weave.rows()) {
    const take = (side: keyof typeof at) =>
      versions[side][at[side]]?.row === row ? versions[side][at[side]++]!.text : undefined;
    const [base, target, now] = [take('base'), take('target'), take('now')];
    if ((base ?? target ?? now) === undefined) continue;
    const differs = base !== target || base !== now;
    if (!differs && run.length > 0) run = [];
    const [own, later] = [base !== target && target !== now, base !== now && target !== now];
    const cell = { index: cells.length, row, base, target, now, own, later, run: differs ? run : [] };
    cells.push(cell);
    if (differs) run.push(cell);
  }
  return cells;
}

const contested = new WeakMap<Cell[], boolean>();

/** Git calls such a run a conflict: both sides have changed it, and not in the same way. */
export function isContested(run: Cell[]): boolean {
  if (run.length === 0) return false;
  if (!contested.has(run)) contested.set(run, run.some(({ own }) => own) && run.some(({ base, now }) => base !== now));
  return contested.get(run)!;
}
