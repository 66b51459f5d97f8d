// Where later work builds on what a restore changes, although no line has two edits that clash.
import { isContested, type Cell, type Choice } from './cells';
import { hasWords, isBlank, keyOf, partsOf } from './line-parts';
import { nameDependencies } from './names';
import { isComment, isListItem } from './outline';
import { isPositional, opensCall } from './related-words';
import { View, type Sides } from './view';
import type { Row } from './weave';

const EXIT = /^\s*(return|throw|raise|break|continue|exit)\b/;

/** Each dependency in a merged file, as the cells that take part in it. `forced` cells were not merged, but chosen. */
export function findDependencies(sides: Sides, merged: Choice, forced: Set<Cell>): Cell[][] {
  const result = new View(sides.cells, merged, sides.style);
  return [
    ...outOfPlace(sides.now, sides.target, result, (cell) =>
      forced.has(cell) || isContested(cell.run) ? 'all' : 'blocks',
    ),
    ...outOfPlace(sides.target, sides.now, result, (cell) =>
      forced.has(cell) || isContested(cell.run) ? 'all' : 'none',
    ),
    ...sides.contested.flatMap((run) => [
      ...unordered(run, sides, result),
      ...setTwice(run, result),
      ...unreachable(run, result),
      ...shiftedArguments(run, sides, result),
    ]),
    ...nameDependencies(sides, result),
  ];
}

/**
 * The lines of one side that would belong to other lines than they did, with those. Away from the other side's edits,
 * only `blocks` that go are sure to matter.
 */
function outOfPlace(
  source: View,
  other: View,
  result: View,
  concern: (cell: Cell) => 'all' | 'blocks' | 'none',
): Cell[][] {
  const moveOf = (cell: Cell) =>
    [
      source.anchor(cell, 'parent')?.index,
      result.anchor(cell, 'parent')?.index,
      result.indentOf(cell),
      isListItem(source.text(cell)),
    ].join();
  let commonMoves: Set<string> | undefined;
  // A line that goes to another parent along with unchanged lines like it is as much in place as they are.
  const movesWithOthers = (cell: Cell) =>
    (commonMoves ??= new Set(
      source.cells.filter(({ run, now }) => run.length === 0 && !isBlank(now!)).map(moveOf),
    )).has(moveOf(cell));

  const lostAnchors = (cell: Cell, kind: 'parent' | 'above' | 'below'): Cell[] => {
    const [was, is] = [source.anchor(cell, kind), result.anchor(cell, kind)];
    if (concern(cell) === 'blocks' && (kind !== 'parent' || !was || result.has(was))) return [];
    if (was === is) return was && kind === 'parent' && source.indentOf(was) !== result.indentOf(was) ? [was] : [];
    if (kind !== 'parent') return was ? [was, is ?? was] : [];
    const isReplaced = was && is && !result.has(was) && !source.has(is) && was.run === is.run;
    if (isReplaced && source.indentOf(was) === result.indentOf(is)) return [];
    return movesWithOthers(cell) ? [] : [was, is].filter((one) => one !== undefined);
  };

  return source.cells.flatMap((cell) => {
    if (cell.run.length === 0 || isBlank(result.text(cell)) || concern(cell) === 'none') return [];
    // Only a line whose place in the structure is this side's alone can be put out of place by the other.
    const isOwn = !other.has(cell) || other.indentOf(cell) !== source.indentOf(cell);
    if (!isOwn || result.indentOf(cell) !== source.indentOf(cell)) return [];
    const lost = (['parent', 'above', 'below'] as const).flatMap((kind) => lostAnchors(cell, kind));
    return lost.length > 0 ? [[cell, ...lost]] : [];
  });
}

const isAliveAt = ({ edits }: Row, step: number) => {
  const last = edits.findLast((edit) => edit.step <= step);
  return !!(last ? last.to : !edits[0] || edits[0].from);
};

const isReturning = (cell: Cell, result: View) => cell.own && cell.now === undefined && !isBlank(result.text(cell));
const isAdded = (cell: Cell) => cell.later && cell.base === undefined;

/** Lines that come back where later lines were added, in an order that nobody ever saw, or where nothing is left around them. */
function unordered(run: Cell[], { style }: Sides, result: View): Cell[][] {
  const isItem = (cell: Cell) => style === 'list' || isListItem(result.text(cell)) || result.isInList(cell);
  const found: Cell[][] = [];
  let [above, waiting] = [undefined as Cell | undefined, [] as Cell[]];
  for (const cell of run) {
    if (cell.base !== undefined) {
      const isRemoved = cell.later && cell.now === undefined;
      if (isRemoved && above && waiting.length > 0) found.push([above, ...waiting, cell]);
      [above, waiting] = [isRemoved ? cell : undefined, []];
    }
    if (!isReturning(cell, result)) continue;
    if (cell.base === undefined) waiting.push(cell);
    for (const one of [result.beside(cell, -1), result.beside(cell, 1)]) {
      if (one?.run === run && isAdded(one) && !(isItem(one) && isItem(cell)) && !isOrdered(cell, one))
        found.push([cell, one]);
    }
  }
  return found;
}

/** Two lines were once in the file together, or the added one lies outside of what had replaced the returning one. */
function isOrdered(back: Cell, added: Cell): boolean {
  const edits = [...added.row.edits, ...back.row.edits];
  if (edits.some(({ step }) => isAliveAt(added.row, step) && isAliveAt(back.row, step))) return true;
  const rewrite = new Set(back.row.edits.flatMap((edit) => edit.rewrite));
  const sides = new Set(back.run.filter(({ row }) => rewrite.has(row)).map(({ index }) => index < added.index));
  return sides.size === 1;
}

/** Two lines that share this set the same thing. */
const subjectOf = (line: string) =>
  (/^\s*["']?[\w$./@-]+["']?\s*(?::(?!:)|=(?![=>]))/.exec(line)?.[0] ?? keyOf(line)).trim();

/** Lines that come back beside a later line which says the same, or sets the same key. */
function setTwice(run: Cell[], result: View): Cell[][] {
  const placeOf = (cell: Cell) => `${result.anchor(cell, 'parent')?.index} ${subjectOf(result.text(cell))}`;
  const added = new Map(
    run.filter((cell) => isAdded(cell) && hasWords(result.text(cell))).map((cell) => [placeOf(cell), cell]),
  );
  return run.flatMap((cell) => {
    const twin = added.size > 0 && isReturning(cell, result) && added.get(placeOf(cell));
    return twin ? [[cell, twin]] : [];
  });
}

/** Later lines that would follow a line which leaves their block. */
function unreachable(run: Cell[], result: View): Cell[][] {
  return run.flatMap((cell) => {
    const leaves = cell.own && EXIT.test(result.text(cell)) && !EXIT.test(cell.now ?? '');
    const next = leaves ? result.beside(cell, 1) : undefined;
    return next && isAdded(next) && result.indentOf(next) === result.indentOf(cell) ? [[cell, next]] : [];
  });
}

/** Later arguments of a call, each on its own line, that would move to another parameter. */
function shiftedArguments(run: Cell[], { now }: Sides, result: View): Cell[][] {
  const shifting = new Map<Cell, { by: number; cells: Cell[] }>();
  return run.flatMap((cell) => {
    const view = now.has(cell) ? now : result;
    const call = view.anchor(cell, 'parent');
    const isArgument = call && opensCall(partsOf(view.text(call)).body) && isPositional(view.text(cell));
    if (!isArgument || isComment(view.text(cell)) || !view.isInList(cell)) return [];
    const shift = shifting.get(call) ?? shifting.set(call, { by: 0, cells: [] }).get(call)!;
    if (isAdded(cell)) return shift.by !== 0 && result.has(cell) ? [[cell, ...shift.cells]] : [];
    const by = Number(result.has(cell)) - Number(now.has(cell));
    if (by !== 0) Object.assign(shift, { by: shift.by + by }).cells.push(cell);
    return [];
  });
}
