import { nextSlice, sliceIsOver } from '../../base/scheduling';
import { isContested, type Cell, type Choice } from './cells';
import { findDependencies } from './dependencies';
import { withLineEnds } from './line-ends';
import { isBlank, keyOf } from './line-parts';
import { isListItem, type Style } from './outline';
import { View, type Sides } from './view';
import type { Row } from './weave';
import { mergeWords } from './words';

/** Where later work builds on the change, either it stays with what it needs, or it goes. */
export type Winner = 'now' | 'target';

/** Each round reads the whole file. After this many, the runs that are still in doubt go to the winner whole. */
const FINE_ROUNDS = 8;

export interface Change {
  /** The step that is taken back or replayed. */
  step: number;
  /** Set for a replay. It tells the steps that are restores. */
  isRestore?: (step: number) => boolean;
}

/** Merges the rows of one file. It has a result for each winner, and the two differ only where there is a conflict. */
export class LineMerge {
  /** Some of a replayed change stays out, since later work has carried it on and nobody undid that. */
  skipsLines = false;
  private readonly byRow: Map<Row, Cell>;
  private readonly rewrites = { now: new Map<Row, Cell[]>(), target: new Map<Row, Cell[]>() };
  private readonly withHeirs = new Map<Cell[], boolean>();
  private readonly merged: Choice = [];
  private readonly clashing: Cell[] = [];
  private sides!: Sides;

  private constructor(
    readonly cells: Cell[],
    private readonly change: Change,
  ) {
    this.byRow = new Map(cells.map((cell) => [cell.row, cell]));
  }

  static async of(cells: Cell[], style: Style, change: Change): Promise<LineMerge> {
    const merge = new LineMerge(cells, change);
    for (const cell of cells) {
      if (merge.isCarriedOn(cell)) {
        Object.assign(cell, { base: cell.target, own: false, later: true });
        merge.skipsLines = true;
      }
      merge.merged.push(merge.mergeCell(cell));
      if (sliceIsOver()) await nextSlice();
    }
    const viewOf = (side: Winner) =>
      new View(
        cells,
        cells.map((cell) => cell[side]),
        style,
      );
    const contested = [...new Set(cells.map(({ run }) => run))].filter(isContested);
    merge.sides = { cells, contested, style, now: viewOf('now'), target: viewOf('target') };
    return merge;
  }

  /** With `coarse`, every run of lines that both sides have changed goes to the winner whole. */
  async result(winner: Winner, coarse = false): Promise<Choice> {
    const forced = new Set<Cell>();
    const inseparableFrom = this.inseparables(winner);
    const force = (seeds: Cell[]) => {
      for (const cell of seeds) {
        if (forced.has(cell) || !(winner === 'now' ? cell.own : cell.later)) continue;
        forced.add(cell);
        for (const other of inseparableFrom(cell)) seeds.push(other);
      }
    };
    force(coarse ? this.sides.contested.flat() : []);
    force([...this.clashing, ...[...new Set(this.clashing.map((cell) => this.rewrittenWith(cell, winner)))].flat()]);
    for (let round = 0; ; round++) {
      if (sliceIsOver()) await nextSlice();
      const chosen = withLineEnds(
        this.sides,
        this.cells.map((cell) => (forced.has(cell) ? cell[winner] : this.merged[cell.index])),
      );
      if (sliceIsOver()) await nextSlice();
      const count = forced.size;
      const involved = findDependencies(this.sides, chosen, forced).flat();
      force([...involved]);
      if (forced.size === count || round >= FINE_ROUNDS) force([...new Set(involved.map(({ run }) => run))].flat());
      if (forced.size === count) return chosen;
    }
  }

  private isCarriedOn(cell: Cell): boolean {
    const { step, isRestore } = this.change;
    const { base, target, now, row } = cell;
    if (!isRestore || !cell.own || target === undefined) return false;
    if (now === undefined) return this.hasHeirs(cell);
    const written = row.edits.find((edit) => edit.step > step && edit.to?.text === now)?.step ?? Infinity;
    const wasRestored = row.edits.some((edit) => edit.step > step && edit.step <= written && isRestore(edit.step));
    return cell.later && !wasRestored && (base === undefined || mergeWords(base, target, now) === undefined);
  }

  /** Whether later work put other lines in a removed line's place, or moved it, and those are still there. */
  private hasHeirs(cell: Cell): boolean {
    const group = this.rewrittenWith(cell, 'target');
    if (!this.withHeirs.has(group))
      this.withHeirs.set(
        group,
        group.some(({ later, base }) => later && base === undefined),
      );
    return this.withHeirs.get(group)!;
  }

  private mergeCell(cell: Cell): string | undefined {
    const { base, target, now } = cell;
    if (base !== undefined && (target ?? now) === undefined && !isBlank(base) && this.hasHeirs(cell))
      this.clashing.push(cell);
    if (!cell.own) return now;
    if (!cell.later) return target;
    if (base !== undefined && (target === undefined || now === undefined) && keyOf(base) === keyOf((target ?? now)!))
      return undefined;
    if (base === undefined && keyOf(target!) === keyOf(now!)) return now;
    // A line may have held both edits before one was undone, and so show their order.
    const asItWas = () =>
      cell.row.lines.findLast(({ text }) => text !== now && mergeWords(target!, base!, text) === now)?.text;
    const words = base && target && now && (mergeWords(base, target, now) ?? asItWas());
    if (!words) this.clashing.push(cell);
    return words || now;
  }

  /** Gives what must go to the winner along with a cell, for the result to be something that its writer would know. */
  private inseparables(winner: Winner): (cell: Cell) => Cell[] {
    const { now, target, style } = this.sides;
    const inBlocks = new Map([now, target].map((view) => [view, new Set<Cell>()]));
    const [groups, blanksLead] = [new Set<Cell[]>(), new Map<Cell[], boolean>()];
    const isBlankCell = (one?: Cell) => !!one && isBlank(one.now ?? one.target ?? one.base!);
    return (cell) => {
      const found: Cell[][] = [];
      const isEdit = now.has(cell) && target.has(cell) && now.indentOf(cell) === target.indentOf(cell);
      for (const [view, known] of isEdit ? [] : inBlocks) {
        if (!view.has(cell) || known.has(cell)) continue;
        found.push(view.blockOf(cell));
        for (const one of found.at(-1)!) known.add(one);
      }
      // A turn that edits a statement and adds others beside it has most likely split it.
      const isStatement =
        isEdit && winner === 'now' && style === 'code' && !isListItem(cell.now!) && !now.isInList(cell);
      const additions = isStatement && !groups.has(cell.run) ? cell.run.filter((one) => !target.has(one)) : [];
      if (isStatement) groups.add(cell.run);
      const group = this.rewrittenWith(cell, winner);
      found.push(additions, groups.has(group) ? [] : group);
      groups.add(group);
      // Added blocks are set off by blank lines above each or below each, as the first of them shows.
      if (!blanksLead.has(cell.run)) {
        blanksLead.set(
          cell.run,
          isBlankCell(cell.run.find((one) => (winner === 'now' ? one.own && !target.has(one) : one.later))),
        );
      }
      const next = this.cells[cell.index + (blanksLead.get(cell.run) ? -1 : 1)];
      return [...found.flat(), ...(isBlankCell(next) ? [next!] : [])];
    };
  }

  /** The cells that the loser wrote in the place of this one, or removed for it, through any number of rewrites. */
  private rewrittenWith({ row }: Cell, winner: Winner): Cell[] {
    const known = this.rewrites[winner];
    if (known.has(row)) return known.get(row)!;
    const [rows, seen] = [new Set([row]), new Set<Row[]>()];
    for (const { edits } of rows) {
      for (const { step, rewrite } of edits) {
        if (seen.has(rewrite) || (winner === 'now' ? step !== this.change.step : step <= this.change.step)) continue;
        seen.add(rewrite);
        for (const other of rewrite) rows.add(other);
      }
    }
    const group = [...rows].flatMap((one) => this.byRow.get(one) ?? []);
    for (const one of rows) known.set(one, group);
    return group;
  }
}
