import { spawn, type IPty } from 'node-pty';
import type { Theme } from '../../shared/theme';
import type { TerminalMessage } from '../../shared/transport';
import { within } from '../base/deadline';
import type { Environment } from '../base/variables';
import { ptyCommand } from './command-line';
import { closeWithProgram, CONPTY_OPTIONS } from './conpty';
import { Screen, type Size } from './screen';
import { hasForegroundJob, isAtPrompt } from './shell-state';
import { Viewer } from './viewer';

const MAX_UNPARSED_CHARS = 1024 * 1024;
/** How long ConPTY may take to connect, or to close. */
const CONPTY_MS = 5000;

/** In a small pane an agent's input can be off its screen, and prompts would wait for it long after the pane has gone. */
const CRAMPED = { cols: 50, rows: 15 };
const UNSEEN = { cols: 80, rows: 24 };

export interface TerminalOptions {
  command: string;
  args: string[];
  cwd: string;
  env: Environment;
  size: Size;
  theme: () => Theme;
  onOutput: () => void;
}

/** A program in a PTY, the screen that it has drawn, and the views that show that screen. */
export class Terminal {
  readonly screen: Screen;
  /** Resolves to the exit code once the program's last output is on the screen. */
  readonly exited: Promise<number>;
  outputAt = 0;
  readonly #pty: IPty;
  readonly #program: string;
  readonly #viewers = new Set<Viewer>();
  /** ConPTY connects in the background. Until its first output it may have no process id, and cannot be resized. */
  #connecting: Promise<void> | null = null;
  #running = true;
  #paused = false;
  #unparsed = 0;
  #unsent = '';

  constructor({ command, args, cwd, env, size, theme, onOutput }: TerminalOptions) {
    this.screen = new Screen(size, (answer) => this.write(answer), theme);
    this.#program = command;
    this.#pty = spawn(...ptyCommand(command, args), {
      ...size,
      ...CONPTY_OPTIONS,
      cwd,
      name: 'xterm-256color',
      env: { ...env, TERM: 'xterm-256color', COLORTERM: 'truecolor' },
    });
    this.#pty.onData((data) => {
      this.outputAt = Date.now();
      onOutput();
      this.#show(data);
    });
    this.exited = new Promise((resolve) => {
      const exit = (code: number) => {
        this.#running = false;
        resolve(this.screen.settled().then(() => code));
      };
      this.#pty.onExit(({ exitCode, signal }) => exit(signal ? 128 + signal : exitCode));
      if (process.platform !== 'win32') return;
      this.#connecting = this.#connect();
      closeWithProgram(this.#pty, () => {
        // Its id may now go to another process. The exit is reported once the last output is read, if the host leaves.
        this.#running = false;
        this.#pty.resume();
        setTimeout(() => exit(1), CONPTY_MS).unref();
      });
    });
  }

  get pid(): number {
    return this.#pty.pid;
  }

  /** The id from which to end the program and what it started. Null once it has exited. */
  async root(): Promise<number | null> {
    if (this.#connecting) await within(CONPTY_MS, Promise.race([this.#connecting, this.exited]));
    return this.#running ? this.pid : null;
  }

  get running(): boolean {
    return this.#running;
  }

  /** Whether its shell has handed the keyboard to another program. Windows cannot tell, and says yes. */
  get runsOther(): boolean {
    // macOS gives no name for a program that has just ended.
    return this.#running && !isAtPrompt(this.#program, this.#pty.process ?? '', hasForegroundJob(this.pid));
  }

  write(data: string | Buffer): void {
    if (this.#running) this.#pty.write(data);
  }

  resize({ cols, rows }: Size): void {
    if (cols === this.screen.size.cols && rows === this.screen.size.rows) return;
    // This first draws the output that was meant for the old size. Views get that before the size, to wrap it alike.
    this.screen.xterm.resize(cols, rows);
    this.#flush();
    for (const viewer of this.#viewers) viewer.resized();
    // node-pty would put it off, and then throw where nothing catches it if the program had exited by then.
    if (!this.#connecting) this.#resizePty();
  }

  attach(send: (message: TerminalMessage | Buffer) => void): Viewer {
    const viewer = new Viewer(this.screen, send, () => this.#pace());
    this.#flush();
    this.#viewers.add(viewer);
    viewer.redraw();
    return viewer;
  }

  detach(viewer: Viewer): void {
    viewer.dispose();
    this.#viewers.delete(viewer);
    const { cols, rows } = this.screen.size;
    if (this.#viewers.size === 0 && (cols < CRAMPED.cols || rows < CRAMPED.rows)) this.resize(UNSEEN);
    this.#pace();
  }

  async #connect() {
    await new Promise<void>((resolve) => {
      const listener = this.#pty.onData(() => resolve(listener.dispose()));
    });
    this.#connecting = null;
    const { cols, rows } = this.screen.size;
    if (cols !== this.#pty.cols || rows !== this.#pty.rows) this.#resizePty();
  }

  #resizePty() {
    try {
      if (this.#running) this.#pty.resize(this.screen.size.cols, this.screen.size.rows);
    } catch {
      // The program has closed its terminal, and its exit is on the way.
    }
  }

  /** Views get output only once the screen has it, so one that attaches neither misses nor repeats any. */
  #show(data: string) {
    this.#unparsed += data.length;
    this.#pace();
    this.screen.xterm.write(data, () => {
      this.#unparsed -= data.length;
      if (!this.#unsent) queueMicrotask(() => this.#flush());
      this.#unsent += data;
    });
  }

  #flush() {
    const bytes = Buffer.from(this.#viewers.size > 0 ? this.#unsent : '');
    this.#unsent = '';
    for (const viewer of this.#viewers) viewer.output(bytes);
    this.#pace();
  }

  #pace() {
    const pause = this.#unparsed > MAX_UNPARSED_CHARS || [...this.#viewers].some((viewer) => viewer.behind);
    if (pause === this.#paused || !this.#running) return;
    this.#paused = pause;
    if (pause) this.#pty.pause();
    else this.#pty.resume();
  }
}
