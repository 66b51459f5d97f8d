// A line's last comma and its ending depend on what follows it, so they are settled after the lines are chosen.
import { isContested, type Cell, type Choice } from './cells';
import { isInList, View, type Sides } from './dependencies';
import { joinParts, partsOf, type LineParts } from './line-parts';
import { isComment } from './outline';

export function withLineEnds(sides: Sides, chosen: Choice): Choice {
  const texts = [...chosen];
  const result = new View(sides.cells, chosen, sides.style);
  const change = ({ index }: Cell, parts: Partial<LineParts>) =>
    (texts[index] = joinParts({ ...partsOf(texts[index]!), ...parts }));

  // A list's last line may have changed in a contested run, or just above one.
  const near = result.cells.filter((cell) => {
    const next = following(cell, result)?.index ?? Infinity;
    return sides.cells.slice(cell.index, next + 1).some(({ run }) => isContested(run));
  });
  for (const cell of near) {
    const comma = commaOf(cell, sides, result);
    if (comma !== undefined) change(cell, { comma });
  }

  const endingIn = (side: 'base' | 'now') => partsOf(sides.cells.find((cell) => cell[side])?.[side] ?? '').ending;
  const [before, ending] = [endingIn('base'), endingIn('now')];
  for (const cell of result.cells) {
    const own = partsOf(texts[cell.index]!).ending;
    // Lines come back into a file whose endings were all converted since.
    const isConverted = before && ending && own === before && !sides.now.has(cell);
    if (cell !== result.cells.at(-1) ? !own || isConverted : own && isConverted)
      change(cell, { ending: ending || before || '\n' });
  }
  const [last, lastNow] = [result.cells.at(-1), sides.now.cells.at(-1)];
  if (last && lastNow && last !== lastNow && last !== sides.target.cells.at(-1) && !partsOf(lastNow.now!).ending) {
    change(last, { ending: '' });
  }
  return texts;
}

/** The next line that is no comment. */
function following(cell: Cell, view: View, direction: 1 | -1 = 1): Cell | undefined {
  let next = view.beside(cell, direction);
  while (next && isComment(view.texts[next.index]!)) next = view.beside(next, direction);
  return next;
}

function endsList(cell: Cell, view: View): boolean {
  const next = following(cell, view);
  return !!next && /^\s*[)\]}]/.test(view.texts[next.index]!) && view.indentOf(next) < view.indentOf(cell);
}

/** Undefined where the merged line is right as it is. */
function commaOf(cell: Cell, { now, target }: Sides, result: View): string | undefined {
  const text = result.texts[cell.index]!;
  if (!text.trim() || isComment(text) || /[[{(;:]\s*$/.test(text)) return undefined;
  const isLast = endsList(cell, result);
  const seenIn = [now, target].filter((view) => view.has(cell));
  const alike = seenIn.filter((view) => endsList(cell, view) === isLast);
  if (alike.length === seenIn.length || !isInList(cell, result)) return undefined;
  if (alike[0]) return partsOf(alike[0].texts[cell.index]!).comma;
  if (!isLast) return ',';
  const closer = following(cell, result)!;
  const lastNow = now.has(closer) ? following(closer, now, -1) : undefined;
  return lastNow && partsOf(lastNow.now!).comma;
}
