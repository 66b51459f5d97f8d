import { decodeUtf8 } from '../../base/decoding';
import type { Cell, Choice } from '../lines/cells';
import { splitLines } from '../objects/lines';

const CONTEXT_LINES = 3;
const MAX_LINES = 60;
const MAX_LINE_LENGTH = 500;
const GAP = ' …\n';

const signed = (sign: string, text = '') =>
  splitLines(text).map(
    (line) =>
      `${sign}${decodeUtf8(Buffer.from(line, 'latin1'))
        .text.replace(/\r?\n$/, '')
        .slice(0, MAX_LINE_LENGTH)}\n`,
  );

/** Some cells from now to a result, with a few unchanged lines around each change. */
export function placeDiff(cells: Cell[], result: Choice): string {
  const runs: { same: string[]; removed: string[]; added: string[] }[] = [];
  for (const { now, index } of cells) {
    const open = runs.at(-1);
    if (now === result[index] && now === undefined) continue;
    if (!open || (now === result[index] && open.removed.length + open.added.length > 0))
      runs.push({ same: [], removed: [], added: [] });
    const { same, removed, added } = runs.at(-1)!;
    if (now === result[index]) same.push(...signed(' ', now));
    else {
      removed.push(...signed('-', now));
      for (const line of signed('+', result[index])) added.push(line);
    }
  }
  const lines = runs.flatMap(({ same, removed, added }, index) => {
    if (runs.length === 1 && removed.length + added.length === 0) return same;
    const below = index > 0 ? same.slice(0, CONTEXT_LINES) : [];
    const above = removed.length + added.length > 0 ? same.slice(below.length).slice(-CONTEXT_LINES) : [];
    const gap = below.length > 0 && above.length > 0 && same.length > 2 * CONTEXT_LINES ? [GAP] : [];
    return [...below, ...gap, ...above, ...removed, ...added];
  });
  return lines.slice(0, MAX_LINES).join('') + (lines.length > MAX_LINES ? GAP : '');
}
