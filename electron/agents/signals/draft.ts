import type { Screen } from '../../terminal';
import type { Draft } from '../common/adapter';
import { aroundCursor } from './cursor';

/** Where an input's text lies. Rows count from the cursor's, and `right` is the column after the last. */
interface Box {
  top: number;
  bottom: number;
  left: number;
  right?: number;
}

/** The last row, going from the cursor's by `step`, up to which every row is `inside`. */
export function lastRow({ xterm }: Screen, step: 1 | -1, inside: (offset: number) => boolean): number {
  let offset = 0;
  while (Math.abs(offset) < xterm.rows && inside(offset + step)) offset += step;
  return offset;
}

/** Null if the cursor is outside the box. */
export function draftIn(screen: Screen, { top, bottom, left, right }: Box): Draft | null {
  const { column, typed } = aroundCursor(screen);
  if (top > 0 || bottom < 0 || column < left) return null;
  const rows = (from: number, length: number) =>
    Array.from({ length }, (_, index) => typed(from + index, left, right).trimEnd());
  return {
    before: [...rows(top, -top), typed(0, left, column)].join('\n'),
    after: [typed(0, column, right).trimEnd(), ...rows(1, bottom)].join('\n'),
  };
}
