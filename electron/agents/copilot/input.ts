import type { Screen } from '../../terminal';
import type { Draft } from '../common/adapter';
import { aroundCursor } from '../signals/cursor';
import { draftIn, lastRow } from '../signals/draft';

/** The input is a shaded box in true colour, and lies between two rules otherwise. In shell mode it shows a hint. */
export function showsEmptyInput(screen: Screen): boolean {
  const { visible, column, row } = aroundCursor(screen);
  return visible && column === 2 && /^[╻─]/.test(row(-1)) && /^[┃❯]\s*$/.test(row(0)) && /^[╹─]/.test(row(1));
}

/** Once the input holds text, only the row under it tells of shell mode. */
export function readDraft(screen: Screen): Draft | null {
  const { visible, row } = aroundCursor(screen);
  const inside = (offset: number) => /^[┃❯ ] /.test(row(offset));
  const [top, bottom] = [lastRow(screen, -1, inside), lastRow(screen, 1, inside)];
  const framed = /^[╻─]/.test(row(top - 1)) && /^[┃❯]/.test(row(top)) && /^[╹─]/.test(row(bottom + 1));
  const isShell = /\bshell\b/i.test(row(bottom + 2));
  return visible && framed && !isShell ? draftIn(screen, { top, bottom, left: 2 }) : null;
}
