import type { IBuffer, Terminal } from '@xterm/xterm';

const ERASE_SCROLLBACK = 3;
/** Enough rows to tell one position from another. */
const ROWS_KEPT = 6;
/** How long after its first output a redraw may take to bring the position back. */
const REDRAW_MS = 3000;

/** Where the user was reading. Line numbers shift as output is dropped or redrawn, so the text decides. */
interface ScrollPosition {
  line: number;
  rows: string[];
}

/** The scroll positions of terminals that are off screen. */
const left = new Map<string, ScrollPosition>();

const textAt = (buffer: IBuffer, line: number) => buffer.getLine(line)?.translateToString().trimEnd();

/** The position, or null while the view follows the output. */
function positionIn(buffer: IBuffer): ScrollPosition | null {
  const { viewportY: line, baseY } = buffer;
  if (line >= baseY) return null;
  return { line, rows: Array.from({ length: Math.min(ROWS_KEPT, baseY - line) }, (_, y) => textAt(buffer, line + y)!) };
}

/** The nearest line at which the position's text stands. */
function lineOf({ line, rows }: ScrollPosition, buffer: IBuffer): number | undefined {
  const matches = (at: number) =>
    at >= 0 && at <= buffer.baseY && rows.every((row, y) => textAt(buffer, at + y) === row);
  for (let distance = 0; distance <= Math.max(line, buffer.baseY); distance++) {
    if (matches(line - distance)) return line - distance;
    if (matches(line + distance)) return line + distance;
  }
  return undefined;
}

/**
 * Keeps a scrolled-up view on the same text when the screen is wiped and drawn again: by an agent, which would leave
 * it at the top, or by the engine, for a terminal that comes back on screen under the same `key`.
 */
export function holdScroll(terminal: Terminal, key: string) {
  let wanted = left.get(key) ?? null;
  let deadline: number | undefined;
  let frame = 0;
  left.delete(key);

  const forget = () => {
    wanted = null;
    clearTimeout(deadline);
    cancelAnimationFrame(frame);
    deadline = undefined;
  };
  const remember = () => {
    const position = wanted ?? positionIn(terminal.buffer.normal);
    forget();
    wanted = position;
  };
  const seek = () => {
    const buffer = terminal.buffer.active;
    if (!wanted || buffer.type !== 'normal') return;
    const found = lineOf(wanted, buffer);
    const line = found ?? Math.min(wanted.line, buffer.baseY);
    terminal.scrollToLine(line);
    cancelAnimationFrame(frame);
    // The scroll bar learns of new rows only with the next frame, and will not go past the old ones.
    if (buffer.viewportY !== line) frame = requestAnimationFrame(seek);
    else if (found !== undefined) forget();
  };

  terminal.parser.registerCsiHandler({ final: 'J' }, ([part]) => {
    if (part === ERASE_SCROLLBACK) remember();
    return false;
  });
  terminal.parser.registerEscHandler({ final: 'c' }, () => (remember(), false));
  terminal.onWriteParsed(() => {
    if (wanted && terminal.buffer.normal.baseY > 0) deadline ??= window.setTimeout(forget, REDRAW_MS);
    seek();
  });
  terminal.onKey(forget);
  for (const type of ['wheel', 'pointerdown']) {
    terminal.element!.addEventListener(type, forget, { capture: true, passive: true });
  }

  return {
    remember,
    leave() {
      remember();
      if (wanted) left.set(key, wanted);
      forget();
    },
  };
}
