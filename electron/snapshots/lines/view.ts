import type { Cell, Choice } from './cells';
import { isBlank, partsOf } from './line-parts';
import { indentOf, Outline, type Style } from './outline';

export interface Sides {
  cells: Cell[];
  /** The runs that both sides have changed. */
  contested: Cell[][];
  style: Style;
  now: View;
  target: View;
}

/** One version of the file, with its outline in terms of cells. */
export class View {
  readonly cells: Cell[];
  private readonly places = new Map<Cell, number>();
  private readonly outline: Outline;
  /** The lines under which some line has a comma. */
  private withCommas?: Set<Cell | undefined>;

  constructor(
    all: Cell[],
    readonly texts: Choice,
    style: Style,
  ) {
    this.cells = all.filter(({ index }) => texts[index] !== undefined);
    for (const [place, cell] of this.cells.entries()) this.places.set(cell, place);
    this.outline = new Outline(
      texts.filter((text) => text !== undefined),
      style,
    );
  }

  has(cell: Cell): boolean {
    return this.places.has(cell);
  }

  /** Empty for a cell that this version lacks. */
  text(cell: Cell): string {
    return this.texts[cell.index] ?? '';
  }

  indentOf(cell: Cell): number {
    return indentOf(this.text(cell));
  }

  anchor(cell: Cell, kind: 'parent' | 'above' | 'below'): Cell | undefined {
    return this.cells[this.outline.anchors[this.places.get(cell) ?? -1]?.[kind] ?? -1];
  }

  /** The nearest line above or below that is not blank. */
  beside(cell: Cell, direction: 1 | -1): Cell | undefined {
    let place = this.places.get(cell)! + direction;
    while (this.cells[place] && isBlank(this.text(this.cells[place]!))) place += direction;
    return this.cells[place];
  }

  blockOf(cell: Cell): Cell[] {
    const [first, last] = this.outline.blockOf(this.places.get(cell)!);
    return this.cells.slice(first, last + 1);
  }

  /** Whether a line stands between brackets, among lines that end in commas. */
  isInList(cell: Cell): boolean {
    const parent = this.anchor(cell, 'parent');
    if (!parent || !/[[{(]/.test(partsOf(this.text(parent)).body.slice(-1))) return false;
    const hasComma = (one: Cell) => [one.base, one.target, one.now].some((text) => text && partsOf(text).mark === ',');
    return (this.withCommas ??= new Set(this.cells.filter(hasComma).map((one) => this.anchor(one, 'parent')))).has(
      parent,
    );
  }
}
