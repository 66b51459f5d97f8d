import { createRequire } from 'node:module';
import type * as Serialize from '@xterm/addon-serialize';
import type * as Unicode11 from '@xterm/addon-unicode11';
import type * as Headless from '@xterm/headless';
import { BASE_COLORS, type Theme } from '../../shared/theme';
import { SCROLLBACK_LINES, type WindowsPty } from '../../shared/transport';

// The xterm packages are CommonJS bundles whose names Node's ES module loader cannot see.
const require = createRequire(import.meta.url);
const { Terminal }: typeof Headless = require('@xterm/headless');
const { SerializeAddon }: typeof Serialize = require('@xterm/addon-serialize');
const { Unicode11Addon }: typeof Unicode11 = require('@xterm/addon-unicode11');

export interface Size {
  cols: number;
  rows: number;
}

const SGR_MOUSE = 1006;
const THEME_REPORTS = 2031;
const THEME_QUERY = 996;
const COLOR_QUERIES = { foreground: 10, background: 11, cursor: 12 };

/**
 * ConPTY has no scrollback, and would overwrite rows that xterm had brought back from it after a resize. A build number
 * would turn on xterm's workarounds for the system's old console host, which is not the one in use.
 */
export const windowsPty = (platform: string = process.platform): WindowsPty =>
  platform === 'win32' ? { backend: 'conpty' } : {};

/** What a terminal shows. It alone answers the program's queries, so they are answered once, with or without a view. */
export class Screen {
  readonly xterm: Headless.Terminal;
  readonly #serializer = new SerializeAddon();
  /** The private modes that the program has set. */
  readonly #modes = new Set<number>();

  constructor(
    size: Size,
    /** Sends an answer to the program. */
    readonly reply: (answer: string) => void,
    private readonly theme: () => Theme = () => 'dark',
    platform: string = process.platform,
  ) {
    this.xterm = new Terminal({
      ...size,
      scrollback: SCROLLBACK_LINES,
      allowProposedApi: true,
      logLevel: 'off',
      windowsPty: windowsPty(platform),
    });
    this.xterm.loadAddon(this.#serializer);
    this.xterm.loadAddon(new Unicode11Addon());
    this.xterm.unicode.activeVersion = '11';
    this.xterm.onData(reply);
    this.#answerThemeQuery();
    // ConPTY turns an answer into key presses, which a program that has stopped waiting for it takes as typed text.
    if (platform !== 'win32') this.#answerColorQueries();
    this.#trackModes();
  }

  get size(): Size {
    return { cols: this.xterm.cols, rows: this.xterm.rows };
  }

  onOsc(code: number, listener: (data: string) => void): Headless.IDisposable {
    return this.xterm.parser.registerOscHandler(code, (data) => {
      listener(data);
      return false;
    });
  }

  /** The visible rows, without trailing spaces. */
  lines(): string[] {
    const buffer = this.xterm.buffer.active;
    return Array.from(
      { length: this.xterm.rows },
      (_, y) =>
        buffer
          .getLine(buffer.baseY + y)
          ?.translateToString()
          .trimEnd() ?? '',
    );
  }

  /** Output that brings a fresh terminal of the same size to this state. */
  serialize(): string {
    const { cursorX, cursorY } = this.xterm.buffer.active;
    // After a last row that is full, the serializer leaves the cursor one column too far left.
    const placeable = cursorX < this.xterm.cols && !this.xterm.modes.originMode;
    const cursor = placeable ? `\x1b[${cursorY + 1};${cursorX + 1}H` : '';
    // The serializer keeps mouse tracking but not its encoding, without which clicks arrive as garbage.
    return this.#serializer.serialize() + cursor + (this.#modes.has(SGR_MOUSE) ? `\x1b[?${SGR_MOUSE}h` : '');
  }

  /** Output that only draws it, for when no program is left to read keys or clicks. */
  picture(scrollback: number): string {
    return this.#serializer.serialize({ scrollback, excludeModes: true });
  }

  /** Resolves once everything written so far is on the screen. */
  settled(): Promise<void> {
    return new Promise((resolve) => this.xterm.write('', resolve));
  }

  /** Tells a program that has asked to hear of it. */
  themeChanged(): void {
    if (this.#modes.has(THEME_REPORTS)) this.#reportTheme();
  }

  #reportTheme() {
    this.reply(`\x1b[?997;${this.theme() === 'dark' ? 1 : 2}n`);
  }

  #answerThemeQuery() {
    this.xterm.parser.registerCsiHandler({ prefix: '?', final: 'n' }, ([query]) => {
      if (query === THEME_QUERY) this.#reportTheme();
      return false;
    });
  }

  #answerColorQueries() {
    for (const [role, code] of Object.entries(COLOR_QUERIES)) {
      this.onOsc(code, (data) => {
        if (data !== '?') return;
        const hex = BASE_COLORS[this.theme()][role === 'background' ? 'background' : 'foreground'];
        const channels = [1, 3, 5].map((at) => hex.slice(at, at + 2).repeat(2));
        this.reply(`\x1b]${code};rgb:${channels.join('/')}\x1b\\`);
      });
    }
  }

  #trackModes() {
    for (const final of ['h', 'l']) {
      this.xterm.parser.registerCsiHandler({ prefix: '?', final }, (modes) => {
        for (const mode of modes.flat()) this.#modes[final === 'h' ? 'add' : 'delete'](mode);
        return false;
      });
    }
  }
}
