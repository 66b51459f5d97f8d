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
}

export function aroundCursor({ xterm }: Screen): CursorView {
  const buffer = xterm.buffer.active;
  const line = (offset: number) => buffer.getLine(buffer.baseY + buffer.cursorY + offset);
  const row = (offset: number, from?: number, to?: number) => line(offset)?.translateToString(false, from, to) ?? '';
  const cells = Array.from({ length: xterm.cols - buffer.cursorX }, (_, x) => line(0)?.getCell(buffer.cursorX + x));
  // An agent that draws its own cursor shows the placeholder's first letter inverted, not dim.
  if (cells[0]?.isInverse() && cells[1]?.isDim()) cells.shift();
  return {
    visible: xterm.modes.showCursor,
    column: buffer.cursorX,
    before: row(0, 0, buffer.cursorX),
    typedAfter: cells
      .map((cell) => (cell?.isDim() ? '' : cell?.getChars()))
      .join('')
      .trim(),
    row,
  };
}
