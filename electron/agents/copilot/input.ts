import type { Screen } from '../../terminal';
import { aroundCursor } from '../signals/cursor';

/** The input is a shaded box in true colour, and lies between two rules otherwise. In shell mode it shows a hint. */
export function showsEmptyInput(screen: Screen): boolean {
  const { visible, column, row } = aroundCursor(screen);
  return visible && column === 2 && /^[╻─]/.test(row(-1)) && /^[┃❯]\s*$/.test(row(0)) && /^[╹─]/.test(row(1));
}
