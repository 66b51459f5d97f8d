import type { Screen } from '../../terminal';
import { aroundCursor } from '../signals/cursor';

const FOOTER = /^\s*(\d+) background terminals? running/;
const BUSY = /^\W*\w.* \(\w[\w ]* • esc to interrupt\)/;

/** How many commands Codex says are still running. Undefined unless the screen shows it at its prompt, fully drawn. */
export function runningTerminals(screen: Screen): number | undefined {
  if (screen.xterm.modes.synchronizedOutputMode || !aroundCursor(screen).visible) return undefined;
  const lines = screen.lines();
  if (lines.some((line) => BUSY.test(line))) return undefined;
  return Number(lines.flatMap((line) => FOOTER.exec(line)?.[1] ?? []).at(-1) ?? 0);
}
