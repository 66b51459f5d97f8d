import type { TerminalMessage } from '../../shared/transport';
import { windowsPty, type Screen } from './screen';

const MAX_UNDRAWN_BYTES = 512 * 1024;
const STALL_MS = 2000;

/**
 * One view of a terminal. While it draws more slowly than the program prints, it is `behind` and the program waits.
 * One that stops drawing, like a hidden tab, must not stop the agent: it is skipped, and later sent the screen afresh.
 */
export class Viewer {
  #undrawn = 0;
  #skipped = false;
  #stall: NodeJS.Timeout | undefined;

  constructor(
    private readonly screen: Screen,
    private readonly send: (message: TerminalMessage | Buffer) => void,
    private readonly onPace: () => void,
  ) {}

  get behind(): boolean {
    return !this.#skipped && this.#undrawn > MAX_UNDRAWN_BYTES;
  }

  redraw(): void {
    this.#skipped = false;
    this.send({ type: 'screen', ...this.screen.size, windowsPty: windowsPty() });
    this.output(Buffer.from(this.screen.serialize()));
  }

  output(bytes: Buffer): void {
    if (this.#skipped || bytes.length === 0) return;
    this.#undrawn += bytes.length;
    this.send(bytes);
    this.#watchForStall();
  }

  resized(): void {
    if (!this.#skipped) this.send({ type: 'size', ...this.screen.size });
  }

  acknowledge(bytes: number): void {
    this.#undrawn = Math.max(0, this.#undrawn - bytes);
    this.dispose();
    if (this.#skipped && this.#undrawn === 0) this.redraw();
    this.#watchForStall();
    this.onPace();
  }

  dispose(): void {
    clearTimeout(this.#stall);
    this.#stall = undefined;
  }

  #watchForStall() {
    if (!this.behind) return;
    this.#stall ??= setTimeout(() => {
      this.#skipped = true;
      this.onPace();
    }, STALL_MS);
  }
}
