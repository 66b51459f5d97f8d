import { Serial } from '../base/serial';

/** One key, or a run of plain text. Bytes are read as Latin-1, so that they pass through unchanged. */
const KEY = /\x1b\[M[^]{3}|\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|\x1b[^\x1b]?|[\0-\x1f\x7f]|[^\0-\x1f\x7f]+/g;
/** Also in the kitty protocol, pressed or repeated, with or without Caps Lock and Num Lock, and on the keypad. */
const ENTER = /^(\r|\x1bOM|\x1b\[(13|57414)(;(1|65|129|193)(:[12])?)?u)$/;
const INTERRUPT = /^(\x03|\x1b|\x1b\[27(;1(:1)?)?u)$/;
/** Focus and mouse reports, which the terminal sends by itself. */
const REPORT = /^\x1b\[([IO]$|M|<)/;
const PASTE_START = '\x1b[200~';
const PASTE_END = '\x1b[201~';
const MAX_LINE_BYTES = 400_000;

/** In short pieces, since agents fold a long paste into a placeholder that can be neither read nor edited. */
export const visiblePaste = (line: string) => line.replace(/.{1,100} |.{1,100}/gsu, `${PASTE_START}$&${PASTE_END}`);

export interface KeyboardOptions {
  write(bytes: Buffer): void;
  /** Keys other than Enter that can submit a prompt. */
  submitKeys: string[];
  /** The key is held until this resolves, and later keys wait behind it. */
  beforeSubmit(line: string): Promise<void>;
  onInterrupt(): void;
  /** Sees the text with which a line begins, and can return text to paste in front of it. */
  beforeLine?(typed: string): string | null;
}

/** The one path by which keys reach an agent. */
export class Keyboard {
  readonly #order = new Serial();
  #pasting = false;
  #line = '';
  #lastKeyAt = 0;

  constructor(private readonly options: KeyboardOptions) {}

  /** What was typed since the last submit. A guess: it knows nothing of cursor keys, history or completion. */
  get line(): string {
    return Buffer.from(this.#line, 'latin1').toString();
  }

  get lastKeyAt(): number {
    return this.#lastKeyAt;
  }

  /** Resolves once the last of the keys has been written. */
  press(bytes: Buffer): Promise<void> {
    return this.#order.run(async () => {
      let ready = '';
      const flush = () => ready && this.options.write(Buffer.from(ready, 'latin1'));
      const keys = bytes.toString('latin1').match(KEY) ?? [];
      for (const [index, key] of keys.entries()) {
        const sent = this.#line || this.#pasting ? key : this.#withLead(key, keys[index + 1]);
        if (!REPORT.test(key)) this.#lastKeyAt = Date.now();
        if (!this.#pasting && (ENTER.test(key) || this.options.submitKeys.includes(key))) {
          flush();
          ready = '';
          const { line } = this;
          this.#line = '';
          await this.options.beforeSubmit(line);
        } else {
          this.#follow(key);
        }
        ready += sent;
      }
      flush();
    });
  }

  /** Lets `submit` use the terminal with no key of the user's coming in between. It says whether it did. */
  borrow(submit: () => Promise<boolean>): Promise<boolean> {
    return this.#order.run(async () => {
      const submitted = await submit();
      if (submitted) this.#line = '';
      return submitted;
    });
  }

  /** A typed key goes inside the paste, since an agent may handle it sooner than a paste that came first. */
  #withLead(key: string, next = '') {
    const typed = Buffer.from(key === PASTE_START ? next : key, 'latin1').toString();
    const lead = this.options.beforeLine?.(typed);
    if (!lead) return key;
    const keys = key === PASTE_START ? visiblePaste(lead) + key : visiblePaste(lead + typed);
    return Buffer.from(keys).toString('latin1');
  }

  #follow(key: string) {
    if (key === PASTE_START || key === PASTE_END) this.#pasting = key === PASTE_START;
    else if (/^(\x1b?\r|\n)$/.test(key)) this.#type('\n');
    else if (!/^[\0-\x1f\x7f]/.test(key) || key === '\t') this.#type(key);
    else if (key === '\x7f' || key === '\b') this.#line = this.#line.replace(/[^\x80-\xbf][\x80-\xbf]*$/, '');
    else if (key === '\x15' || key === '\x03') this.#line = '';
    if (!this.#pasting && INTERRUPT.test(key)) this.options.onInterrupt();
  }

  #type(text: string) {
    if (this.#line.length < MAX_LINE_BYTES) this.#line += text;
  }
}
