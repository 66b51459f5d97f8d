import type { Screen } from '../../terminal';

/** What surrounds the cursor, which every agent keeps in its input while that has the focus. */
export interface CursorView {
  visible: boolean;
  column: number;
  /** The row's text up to the cursor. */
  before: string;
  /** The row's text from the cursor on, without the dim text of a placeholder. */
  typedAfter: string;
  /** The text of the row that lies `offset` rows below, from one column up to another. */
  row: (offset: number, from?: number, to?: number) => string;
  /** The same, with spaces for the dim text of a placeholder or a suggestion. */
  typed: (offset: number, from: number, to?: number) => string;
  /** The colour behind the start of that row. Null for the terminal's own. */
  background: (offset: number) => number | null;
}

export function aroundCursor({ xterm }: Screen): CursorView {
  const buffer = xterm.buffer.active;
  const line = (offset: number) => buffer.getLine(buffer.baseY + buffer.cursorY + offset);
  const row = (offset: number, from?: number, to?: number) => line(offset)?.translateToString(false, from, to) ?? '';
  const typed = (offset: number, from: number, to = xterm.cols) => {
    const cells = Array.from({ length: Math.max(to - from, 0) }, (_, x) => line(offset)?.getCell(from + x));
    // An agent that draws its own cursor shows the placeholder's first letter inverted, not dim.
    const isHint = (x: number) => cells[x]?.isDim() || (cells[x]?.isInverse() && cells[x + 1]?.isDim());
    return cells.map((cell, x) => (cell?.getWidth() === 0 ? '' : (!isHint(x) && cell?.getChars()) || ' ')).join('');
  };
  return {
    visible: xterm.modes.showCursor,
    column: buffer.cursorX,
    before: row(0, 0, buffer.cursorX),
    typedAfter: typed(0, buffer.cursorX).trim(),
    row,
    typed,
    background(offset) {
      const cell = line(offset)?.getCell(0);
      return !cell || cell.isBgDefault() ? null : cell.getBgColor();
    },
  };
}
