import { outOfView, type Turn } from '../../../shared/turns';
import { shortNumber } from '../../lib/format';
import { iconsOf, type Marks, type TurnMarks } from '../checks';
import { turnLabels } from './labels';

// Chips are set in a monospaced font, so their widths are known without drawing them.
const CHARACTER = 7.2;
const FRAME = 18;
const ICON = 19;
export const GAP = 6;

/** More than this reads as noise, however wide the window. */
const MOST_CHIPS = 8;

const widthOf = (text: string) => Math.ceil(text.length * CHARACTER) + FRAME;

export const hasStat = (turn: Turn) => turn.files.length > 0 || turn.outcome === 'running';

export const emptySummary = (turn: Turn) =>
  outOfView(turn).length + turn.otherChanges.length > 0 ? 'no diff' : 'no changes';

export function chipWidth(turn: Turn, marks: TurnMarks | undefined): number {
  const summary = hasStat(turn) ? `+${shortNumber(turn.added)} −${shortNumber(turn.removed)}` : emptySummary(turn);
  const icons = Math.min(1, turnLabels(turn).length) + iconsOf(marks).length;
  return widthOf(`${turn.n} ${summary}`) + icons * ICON;
}

/** With nothing folded, the button is a search icon. */
export const earlierWidth = (folded: number) => (folded > 0 ? widthOf(`+${folded} earlier`) : 24);

/** How many of the oldest turns must fold away for the rest to fit beside the button that lists them. It needs only the last few. */
export function foldedCount(turns: Turn[], marks: Marks, room: number): number {
  const unlisted = (turns[0]?.n ?? 1) - 1;
  for (let folded = Math.max(0, turns.length - MOST_CHIPS); folded < turns.length; folded++) {
    const chips = turns.slice(folded).reduce((sum, turn) => sum + GAP + chipWidth(turn, marks.get(turn.n)), 0);
    if (earlierWidth(unlisted + folded) + chips <= room) return unlisted + folded;
  }
  return unlisted + turns.length;
}
