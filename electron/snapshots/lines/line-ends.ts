// A line's mark, its ending and the blank line below it depend on what follows, so they are settled last.
import { isContested, type Cell, type Choice } from './cells';
import { isBlank, joinParts, partsOf, type LineParts } from './line-parts';
import { isComment, isListItem } from './outline';
import { View, type Sides } from './view';

const markOf = (text = '') => partsOf(text).mark;

export function withLineEnds(sides: Sides, chosen: Choice): Choice {
  const texts = [...chosen];
  const result = new View(sides.cells, chosen, sides.style);
  const change = ({ index }: Cell, parts: Partial<LineParts>) =>
    (texts[index] = joinParts({ ...partsOf(texts[index]!), ...parts }));

  for (const run of sides.contested) for (const [cell, parts] of appendedMarks(run, sides, result)) change(cell, parts);
  for (const [place, cell] of result.cells.entries()) {
    // A list's last line may have changed in a contested run, or just above one.
    const isNear = [cell, sides.cells[cell.index + 1]].some((one) => one && isContested(one.run));
    const comma = isNear ? commaOf(cell, sides, result) : undefined;
    if (comma !== undefined) change(cell, { mark: comma });

    // A blank line that goes with the restore's lines may be all that sets the next paragraph off from later ones.
    const [above, blank] = [result.cells[place - 1], sides.cells[cell.index - 1]];
    if (sides.style !== 'prose' || !above?.later || !blank?.now || !isBlank(blank.now) || result.has(blank)) continue;
    if (![above, cell].some((one) => isBlank(result.text(one))) && !isListItem(result.text(cell)))
      texts[blank.index] = blank.now;
  }

  const endingIn = (side: 'base' | 'now') => partsOf(sides.cells.find((cell) => cell[side])?.[side] ?? '').ending;
  const [before, ending] = [endingIn('base'), endingIn('now')];
  const [last, lastNow] = [result.cells.at(-1), sides.now.cells.at(-1)];
  for (const cell of result.cells) {
    const isOpen = !result.text(cell).endsWith('\n');
    // Lines come back into a file whose endings were all converted since.
    const isConverted =
      ending && before !== ending && !sides.now.has(cell) && partsOf(result.text(cell)).ending === before;
    if (isOpen ? cell !== last : isConverted) change(cell, { ending: ending || before || '\n' });
  }
  if (last && lastNow && last !== lastNow && last !== sides.target.cells.at(-1) && !lastNow.now!.endsWith('\n')) {
    change(last, { ending: '' });
  }
  return texts;
}

/** The next line that is no comment. */
function following(cell: Cell, view: View, direction: 1 | -1 = 1): Cell | undefined {
  let next = view.beside(cell, direction);
  while (next && isComment(view.text(next))) next = view.beside(next, direction);
  return next;
}

/**
 * A turn that appends to a list changes the mark of what was its last line. If later items follow, that line keeps its
 * mark, and the last of them that stays gets the mark that ends the list.
 */
function appendedMarks(run: Cell[], { now, target }: Sides, result: View): [Cell, Partial<LineParts>][] {
  const isCode = (text: string) => !isBlank(text) && !isComment(text);
  const [end, lastKept] = [now, result].map((view) => run.findLast((cell) => isCode(view.text(cell))));
  return run.flatMap((cell): [Cell, Partial<LineParts>][] => {
    if (!cell.own || !cell.base || !now.has(cell) || !target.has(cell)) return [];
    const [base, wanted, next] = [partsOf(cell.base), partsOf(cell.target!), following(cell, result)];
    if (base.mark === wanted.mark || next?.run !== run || !next.later || target.has(next)) return [];
    // A list that was all on this line closed there, with brackets that are then part of its body.
    const closed = wanted.body.startsWith(base.body) ? wanted.body.slice(base.body.length) : '';
    const brackets = /^[)\]}]+$/.test(closed) ? closed : '';
    const { body, mark } = partsOf(cell.now!);
    const isEndGone = end && lastKept?.later && !result.has(end) && markOf(end.now) === brackets + wanted.mark;
    const own: [Cell, Partial<LineParts>] = [cell, brackets ? { body, mark } : { mark }];
    return isEndGone ? [own, [lastKept, { mark: markOf(end.now) }]] : [own];
  });
}

function endsList(cell: Cell, view: View): boolean {
  const next = following(cell, view);
  return !!next && /^\s*[)\]}]/.test(view.text(next)) && view.indentOf(next) < view.indentOf(cell);
}

/** The comma of a line that has become, or has ceased to be, the last between two brackets. */
function commaOf(cell: Cell, { now, target }: Sides, result: View): string | undefined {
  const { body, mark } = partsOf(result.text(cell));
  if (!body || isComment(result.text(cell)) || '[{(:'.includes(body.at(-1)!) || !','.includes(mark)) return undefined;
  const isLast = endsList(cell, result);
  const seenIn = [now, target].filter((view) => view.has(cell));
  const alike = seenIn.filter((view) => endsList(cell, view) === isLast);
  if (alike.length === seenIn.length || !result.isInList(cell)) return undefined;
  if (alike[0]) return markOf(alike[0].text(cell));
  if (!isLast) return ',';
  const closer = following(cell, result)!;
  const lastNow = now.has(closer) ? following(closer, now, -1) : undefined;
  return lastNow && markOf(lastNow.now);
}
