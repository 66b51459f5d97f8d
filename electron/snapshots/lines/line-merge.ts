import { isContested, type Cell, type Choice } from './cells';
import { findDependencies, View, type Sides } from './dependencies';
import { withLineEnds } from './line-ends';
import { isBlank, keyOf } from './line-parts';
import type { Style } from './outline';
import type { Row } from './weave';
import { mergeWords } from './words';

/** Where later work builds on the change, either it stays with what it needs, or it goes. */
export type Winner = 'now' | 'target';

/** Merges the rows of one file. It has a result for each winner, and the two differ only where there is a conflict. */
export class LineMerge {
  private readonly sides: Sides;
  private readonly byRow: Map<Row, Cell>;
  private readonly merged: Choice;
  private readonly clashing: Cell[] = [];

  /** `since` is the step of the change that is taken back or replayed. */
  constructor(
    readonly cells: Cell[],
    style: Style,
    private readonly since: number,
  ) {
    const viewOf = (side: Winner) =>
      new View(
        cells,
        cells.map((cell) => cell[side]),
        style,
      );
    this.sides = { cells, style, now: viewOf('now'), target: viewOf('target') };
    this.byRow = new Map(cells.map((cell) => [cell.row, cell]));
    this.merged = cells.map((cell) => this.mergeCell(cell));
  }

  /** With `coarse`, every run of lines that both sides have changed goes to the winner whole. */
  result(winner: Winner, coarse = false): Choice {
    const forced = new Set<Cell>();
    const loses = (cell: Cell) => (winner === 'now' ? cell.own : cell.later);
    const force = (seeds: Cell[]) => {
      for (const cell of seeds) {
        if (forced.has(cell) || !loses(cell)) continue;
        forced.add(cell);
        for (const other of this.inseparableFrom(cell, winner)) seeds.push(other);
      }
    };
    force(coarse ? this.cells.filter(({ run }) => isContested(run)) : []);
    force(this.clashing.flatMap((cell) => [cell, ...this.rewrittenWith(cell, winner)]));
    for (;;) {
      const chosen = this.cells.map((cell) => (forced.has(cell) ? cell[winner] : this.merged[cell.index]));
      const count = forced.size;
      const dependencies = findDependencies(this.sides, chosen, forced);
      force(dependencies.flat());
      if (forced.size === count) force([...new Set(dependencies.flat().map(({ run }) => run))].flat());
      if (forced.size === count) return withLineEnds(this.sides, chosen);
    }
  }

  private mergeCell(cell: Cell): string | undefined {
    const { base, target, now } = cell;
    // Both sides remove the line, but later work put others in its place, and those carry on what it did.
    const isRewritten = base !== undefined && (target ?? now) === undefined && !isBlank(base);
    if (isRewritten && this.rewrittenWith(cell, 'target').some(({ later }) => later)) this.clashing.push(cell);
    if (!cell.own) return now;
    if (!cell.later) return target;
    if (base !== undefined && now !== undefined && target === undefined && keyOf(base) === keyOf(now)) return undefined;
    if (base !== undefined && target !== undefined && now === undefined && keyOf(base) === keyOf(target))
      return undefined;
    if (base === undefined && keyOf(target!) === keyOf(now!)) return now;
    // A line may have held both edits before one was undone, and so show their order.
    const asItWas = () =>
      cell.row.lines.findLast(({ text }) => text !== now && mergeWords(target!, base!, text) === now)?.text;
    const words = base && target && now && (mergeWords(base, target, now) ?? asItWas());
    if (!words) this.clashing.push(cell);
    return words || now;
  }

  /** What must go to the winner along with a cell, for the result to be something that its writer would know. */
  private inseparableFrom(cell: Cell, winner: Winner): Cell[] {
    const { now, target } = this.sides;
    const isEdit = now.has(cell) && target.has(cell) && now.indentOf(cell) === target.indentOf(cell);
    const block = isEdit ? [] : [now, target].filter((view) => view.has(cell)).flatMap((view) => view.blockOf(cell));
    return [...block, ...this.blankLinesOf(cell, winner), ...this.rewrittenWith(cell, winner)];
  }

  /** Added blocks are set off by blank lines above each or below each, as the first of them shows. */
  private blankLinesOf(cell: Cell, winner: Winner): Cell[] {
    const isBlankCell = (one?: Cell) => !!one && isBlank(one.now ?? one.target ?? one.base!);
    const first = cell.run.find((one) => (winner === 'now' ? one.own : one.later));
    const next = this.cells[cell.index + (isBlankCell(first) ? -1 : 1)];
    return isBlankCell(next) ? [next!] : [];
  }

  /** The cells that the loser wrote in the place of this one, or removed for it, through any number of rewrites. */
  private rewrittenWith({ row }: Cell, winner: Winner): Cell[] {
    const rows = new Set([row]);
    const seen = new Set<Row[]>();
    for (const { edits } of rows) {
      for (const { step, rewrite } of edits) {
        if (seen.has(rewrite) || (winner === 'now' ? step !== this.since : step <= this.since)) continue;
        seen.add(rewrite);
        for (const other of rewrite) rows.add(other);
      }
    }
    return [...rows].flatMap((one) => this.byRow.get(one) ?? []);
  }
}
