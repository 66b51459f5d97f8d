// Where later work builds on what a restore changes, although no line has two edits that clash.
import { isContested, type Cell, type Choice } from './cells';
import { hasWords, isBlank, keyOf, partsOf } from './line-parts';
import { indentOf, isListItem, Outline, type Style } from './outline';
import type { Row } from './weave';

const DECLARATIONS = [
  /\b(?:const|let|var|function|class|def|fn|func|type|interface|enum|struct)\s+(?:mut\s+)?([\w$]+)/,
  /^\s*(?:const|let|var|import(?:\s+type)?)\s+[{[]([^}\]]+)/,
  /^\s*(?:from \S+ )?import\s+(?:\*\s+as\s+)?([\w$, ]+?)\s*(?:from\b|$)/,
  /^\s*([\w$]+)\s*(?::=|=(?![=>]))/,
];

const wordsIn = (text = ''): string[] => text.match(/[\w$]+/g) ?? [];
const declaredIn = (line = '') => DECLARATIONS.flatMap((pattern) => wordsIn(pattern.exec(line)?.[1]));

/** Two lines that share this set the same thing. */
const subjectOf = (line: string) => /^\s*["']?[\w$./@-]+["']?\s*(?::(?!:)|=(?![=>]))/.exec(line)?.[0] ?? keyOf(line);

/** One version of the file, with its outline in terms of cells. */
export class View {
  readonly cells: Cell[];
  private readonly places = new Map<Cell, number>();
  private readonly outline: Outline;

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

  indentOf(cell: Cell): number {
    return indentOf(this.texts[cell.index] ?? '');
  }

  anchor(cell: Cell, kind: 'parent' | 'above' | 'below'): Cell | undefined {
    return this.cells[this.outline.anchors[this.places.get(cell) ?? -1]?.[kind] ?? -1];
  }

  /** The nearest line above or below that is not blank. */
  beside(cell: Cell, direction: 1 | -1): Cell | undefined {
    let place = this.places.get(cell)! + direction;
    while (this.cells[place] && isBlank(this.texts[this.cells[place]!.index]!)) place += direction;
    return this.cells[place];
  }

  blockOf(cell: Cell): Cell[] {
    const [first, last] = this.outline.blockOf(this.places.get(cell)!);
    return this.cells.slice(first, last + 1);
  }
}

export interface Sides {
  cells: Cell[];
  style: Style;
  now: View;
  target: View;
}

/** Each dependency in a merged file, as the cells that take part in it. `forced` cells were not merged, but chosen. */
export function findDependencies(sides: Sides, merged: Choice, forced: Set<Cell>): Cell[][] {
  const result = new View(sides.cells, merged, sides.style);
  const found: Cell[][] = [];
  for (const [source, other] of [
    [sides.now, sides.target],
    [sides.target, sides.now],
  ] as const) {
    for (const cell of source.cells) {
      if (cell.run.length === 0 || !result.has(cell) || isBlank(merged[cell.index]!)) continue;
      // Only a line whose place in the structure is this side's alone can be put out of place by the other.
      const isOwn = !other.has(cell) || other.indentOf(cell) !== source.indentOf(cell);
      if (!isOwn || result.indentOf(cell) !== source.indentOf(cell)) continue;
      const strict = forced.has(cell) || isContested(cell.run);
      const lost = lostAnchors(cell, source, result, strict);
      if (lost.length > 0 && (strict || source === sides.now)) found.push([cell, ...lost]);
    }
  }
  const runs = [...new Set(sides.cells.map(({ run }) => run))].filter(isContested);
  return [
    ...found,
    ...runs.flatMap((run) => [...unordered(run, sides, result), ...usedNames(run, sides, result)]),
    ...duplicates(sides, result, forced),
  ];
}

/** The lines that `cell` belonged to and no longer does, and those that it would belong to instead. */
function lostAnchors(cell: Cell, source: View, result: View, strict: boolean): Cell[] {
  return (['parent', 'above', 'below'] as const).flatMap((kind) => {
    const [was, is] = [source.anchor(cell, kind), result.anchor(cell, kind)];
    // Away from the restore's own lines, only a block that goes is sure to matter.
    if (!strict && (kind !== 'parent' || !was || result.has(was))) return [];
    if (was === is) return was && kind === 'parent' && source.indentOf(was) !== result.indentOf(was) ? was : [];
    if (kind !== 'parent') return was ? [was, is ?? was] : [];
    const isReplaced = was && is && !result.has(was) && !source.has(is) && was.run === is.run;
    if (isReplaced && source.indentOf(was) === result.indentOf(is)) return [];
    const movesWith = (one: Cell) =>
      one.run.length === 0 &&
      isListItem(one.now!) === isListItem(source.texts[cell.index]!) &&
      source.anchor(one, kind) === was &&
      result.anchor(one, kind) === is &&
      result.indentOf(one) === result.indentOf(cell);
    return source.cells.some(movesWith) ? [] : [was, is].filter((one) => one !== undefined);
  });
}

const isAliveAt = ({ edits }: Row, step: number) => {
  const last = edits.findLast((edit) => edit.step <= step);
  return !!(last ? last.to : !edits[0] || edits[0].from);
};

/** Lines that come back where later lines were added, in an order that nobody ever saw, or where nothing is left around them. */
function unordered(run: Cell[], { cells, now }: Sides, result: View): Cell[][] {
  const isWritten = (cell: Cell) => result.has(cell) && !isBlank(result.texts[cell.index]!);
  const returning = run.filter((cell) => cell.own && !now.has(cell) && isWritten(cell));
  const added = run.filter((cell) => cell.later && cell.base === undefined && isWritten(cell));
  const isItem = (cell: Cell) => isListItem(result.texts[cell.index]!) || isInList(cell, result);
  const places = new Map(run.map(({ row, index }) => [row, index]));

  return returning.flatMap((back) => {
    const neighbours = [
      cells.findLast(({ index, base }) => index < back.index && base !== undefined),
      cells.find(({ index, base }) => index > back.index && base !== undefined),
    ];
    if (neighbours.every((one) => one?.later && !now.has(one))) return [[back, ...(neighbours as Cell[])]];
    const rewrite = back.row.edits.flatMap((edit) => edit.rewrite.flatMap((row) => places.get(row) ?? []));
    const isOrdered = ({ row, index }: Cell) =>
      [...row.edits, ...back.row.edits].some(({ step }) => isAliveAt(row, step) && isAliveAt(back.row, step)) ||
      (rewrite.length > 0 && (rewrite.every((place) => place < index) || rewrite.every((place) => place > index)));
    const meets = (one: Cell) => [result.beside(back, -1), result.beside(back, 1)].includes(one);
    return added
      .filter((one) => meets(one) && !isOrdered(one) && !(isItem(one) && isItem(back)))
      .map((one) => [back, one]);
  });
}

/** Whether a line stands between brackets, among lines that end in commas. */
export function isInList(cell: Cell, view: View): boolean {
  const parent = view.anchor(cell, 'parent');
  if (!parent || !/[[{(]\s*$/.test(view.texts[parent.index]!)) return false;
  const hasComma = (one: Cell) => [one.base, one.target, one.now].some((text) => text && partsOf(text).comma);
  return view.blockOf(parent).some((one) => view.anchor(one, 'parent') === parent && hasComma(one));
}

/** Later lines that use a name which the lines beside them declare, and which the restore takes out of the file. */
function usedNames(run: Cell[], { style, target }: Sides, result: View): Cell[][] {
  if (style !== 'code') return [];
  return run.flatMap((cell) => {
    const kept = wordsIn(result.texts[cell.index]);
    const names = cell.own ? declaredIn(cell.base).filter((name) => !kept.includes(name)) : [];
    return names.flatMap((name) => {
      const users = run.filter((one) => one.later && wordsIn(result.texts[one.index]).includes(name));
      const isGone =
        users.length > 0 &&
        !users.some(({ now }) => declaredIn(now).includes(name)) &&
        !target.texts.some((text) => text?.includes(name) && wordsIn(text).includes(name));
      return isGone ? users.map((user) => [cell, user]) : [];
    });
  });
}

/** Lines that would be there twice, or stay although the restore removes them, because one side moved them. */
function duplicates({ cells, now }: Sides, result: View, forced: Set<Cell>): Cell[][] {
  const added = cells.filter((cell) => cell.target === undefined && result.has(cell) && hasWords(cell.now ?? ''));
  const bySubject = new Map<string, Cell[]>();
  for (const cell of added) {
    const subject = subjectOf(cell.now!).trim();
    (bySubject.get(subject) ?? bySubject.set(subject, []).get(subject))!.push(cell);
  }
  return cells.flatMap((cell) => {
    const text = cell.target ?? cell.base;
    if (now.has(cell) || cell.base === cell.target || !text || !hasWords(text)) return [];
    const twins = (bySubject.get(subjectOf(text).trim()) ?? []).filter((twin) => {
      const isSame = keyOf(twin.now!).trim() === keyOf(text).trim();
      if (cell.target === undefined) return isSame && cell.run.some(({ own }) => own) && wasMoved(cell.row, twin.row);
      if (!result.has(cell)) return false;
      return twin.later
        ? twin.run === cell.run && result.anchor(twin, 'parent') === result.anchor(cell, 'parent')
        : isSame && forced.has(twin);
    });
    return twins.map((twin) => [cell, twin]);
  });
}

const wasMoved = (from: Row, to: Row) => from.edits.at(-1)?.step === to.edits[0]?.step;
