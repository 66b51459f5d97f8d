import type { Screen } from '../../terminal';
import type { Draft } from '../common/adapter';
import { aroundCursor } from '../signals/cursor';
import { draftIn, lastRow } from '../signals/draft';

export function showsEmptyInput(screen: Screen): boolean {
  const { before, typedAfter, row } = aroundCursor(screen);
  return /^[❯>]\s$/.test(before) && !typedAfter && row(-1).startsWith('─') && row(1).startsWith('─');
}

/** The input lies between two rules. In shell mode it starts with `!`. */
export function readDraft(screen: Screen): Draft | null {
  const { row } = aroundCursor(screen);
  const inside = (offset: number) => /^[❯> ]\s/.test(row(offset));
  const [top, bottom] = [lastRow(screen, -1, inside), lastRow(screen, 1, inside)];
  const framed = row(top - 1).startsWith('─') && /^[❯>]/.test(row(top)) && row(bottom + 1).startsWith('─');
  return framed ? draftIn(screen, { top, bottom, left: 2 }) : null;
}
