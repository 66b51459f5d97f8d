import type { Screen } from '../../terminal';
import { aroundCursor } from '../signals/cursor';
import type { CommandList } from '../signals/left-commands';

const FOOTER = /^\s*(\d+) background terminals? running/;
const BUSY = /^\W*\w.* \(\w[\w ]* • esc to interrupt\)/;

/** How many commands Codex says are still running. Undefined unless the screen shows it at its prompt, fully drawn. */
function runningTerminals(screen: Screen): number | undefined {
  if (screen.xterm.modes.synchronizedOutputMode || !aroundCursor(screen).visible) return undefined;
  const lines = screen.lines();
  if (lines.some((line) => BUSY.test(line))) return undefined;
  return Number(lines.flatMap((line) => FOOTER.exec(line)?.[1] ?? []).at(-1) ?? 0);
}

/** How long the screen may stay unreadable, and how long a lower count must stand: `/clear` wipes it before the title changes. */
const PATIENCE_MS = 1000;
/** The count may be drawn a little after the task's end is recorded. */
const FOOTER_MS = 300;

/** Counts running commands where their processes cannot be seen. The screen says how many a task has left, and the records when each ends. */
export class TerminalCounts {
  readonly #counts = new Map<string, number>();
  #shown = '';
  #uncountedSince: number | undefined;
  #lowerSince: number | undefined;
  /** The thread left the screen before its commands were counted. */
  #missed = false;

  constructor(private readonly screen: Screen) {}

  shown(thread: string): void {
    this.#missed ||= this.#uncountedSince !== undefined;
    this.#shown = thread;
    this.#lowerSince = undefined;
  }

  taskEnded(): void {
    this.#uncountedSince = Date.now();
  }

  commandEnded(thread: string): void {
    for (const [prefix, count] of this.#counts)
      if (thread.startsWith(prefix)) this.#counts.set(prefix, Math.max(0, count - 1));
  }

  list(): CommandList | undefined {
    const onScreen = runningTerminals(this.screen);
    const isLower = onScreen !== undefined && onScreen < (this.#counts.get(this.#shown) ?? 0);
    this.#lowerSince = isLower ? (this.#lowerSince ?? Date.now()) : undefined;
    const isDue = this.#uncountedSince !== undefined;
    if (isDue && !onScreen && !isOver(this.#uncountedSince, onScreen === 0 ? FOOTER_MS : PATIENCE_MS)) return undefined;
    if (onScreen !== undefined && (isDue || isOver(this.#lowerSince))) this.#counts.set(this.#shown, onScreen);
    this.#uncountedSince = undefined;
    const commands = [...this.#counts].flatMap(([thread, length]) =>
      Array.from({ length }, (_, n) => ({ id: `${thread} ${n}` })),
    );
    const incomplete = this.#missed || (isDue && onScreen === undefined);
    this.#missed = false;
    return { commands, incomplete };
  }
}

const isOver = (since: number | undefined, ms = PATIENCE_MS) => since !== undefined && Date.now() - since >= ms;
