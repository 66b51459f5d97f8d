import { setTimeout as delay } from 'node:timers/promises';
import { Serial } from '../base/serial';
import { spellKey } from './keys';

/** One key, or a run of plain text. Bytes are read as Latin-1, so that they pass through unchanged. */
const KEY = /\x1b\[M[^]{3}|\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|\x1b[^\x1b]?|[\0-\x1f\x7f]|[^\0-\x1f\x7f]+/g;
const INTERRUPT = /^(\x03|\x1b|\x1b\[27(;1(:1)?)?u)$/;
/** Focus and mouse reports, which the terminal sends by itself. */
const REPORT = /^\x1b\[([IO]$|M|<)/;
const [FOCUS_IN, FOCUS_OUT] = ['\x1b[I', '\x1b[O'];
const NAMED = /\+.|^(enter|tab|escape|f\d+)$/;
const PASTE_START = '\x1b[200~';
const PASTE_END = '\x1b[201~';
/** Keys that piled up behind a held one must not arrive with it, or OpenCode adds them to the prompt that it submits. */
const [LONG_HOLD_MS, AFTER_HOLD_MS] = [50, 200];
const MAX_LINE_BYTES = 400_000;

/** In short pieces, since agents fold a long paste into a placeholder that can be neither read nor edited. */
export const visiblePaste = (line: string) => line.replace(/.{1,100} |.{1,100}/gsu, `${PASTE_START}$&${PASTE_END}`);

export interface KeyboardOptions {
  write(bytes: Buffer): void;
  /** The bindings that submit a prompt, as `spellBinding` spells them. */
  submitKeys(): string[];
  /** The key is held until this resolves, and later keys wait behind it. */
  beforeSubmit(submit: Submit): Promise<void>;
  onInterrupt(): void;
  /** Keys that never reach the program. */
  withheld?: string[];
}

export interface Submit {
  line: string;
  /** The key before it added text to the line. */
  endsInText: boolean;
  /** The key submits by itself. It does not end a chord, or pick from a menu or from what Tab has offered. */
  direct: boolean;
}

/** The one path by which keys reach an agent. */
export class Keyboard {
  readonly #order = new Serial();
  #pasting = false;
  #line = '';
  #endsInText = false;
  #lastKey = '';
  #lastKeyAt = 0;
  /** The last report of the focus, and whether the program has been told otherwise since. */
  #focus: 'in' | 'out' | 'lent' = 'in';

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
      for (const key of bytes.toString('latin1').match(KEY) ?? []) {
        if (key === FOCUS_IN || key === FOCUS_OUT) this.#focus = key === FOCUS_IN ? 'in' : 'out';
        let wasHeld = false;
        if (!REPORT.test(key)) {
          const name = spellKey(key);
          if (!this.#pasting && this.options.withheld?.includes(name)) continue;
          const submit = this.#pasting ? null : this.#submitBy(name);
          if (submit) {
            flush();
            ready = '';
            this.#line = '';
            const heldAt = Date.now();
            await this.options.beforeSubmit(submit);
            wasHeld = Date.now() - heldAt >= LONG_HOLD_MS;
          } else {
            this.#follow(key);
          }
          [this.#lastKey, this.#lastKeyAt] = [name, Date.now()];
        }
        ready += key;
        if (!wasHeld) continue;
        flush();
        ready = '';
        await delay(AFTER_HOLD_MS);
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

  /** Tells a program that has lost the focus that it has it again, until `returnFocus`. Says whether that was news. */
  lendFocus(): boolean {
    if (this.#focus !== 'out') return false;
    this.#focus = 'lent';
    this.options.write(Buffer.from(FOCUS_IN));
    return true;
  }

  returnFocus(): void {
    if (this.#focus !== 'lent') return;
    this.#focus = 'out';
    this.options.write(Buffer.from(FOCUS_OUT));
  }

  #submitBy(name: string): Submit | null {
    const previous = this.#lastKey;
    // Plain typing must not wait for the settings to be read.
    if (!NAMED.test(name) && !NAMED.test(previous)) return null;
    const { line } = this;
    const bindings = this.options.submitKeys();
    const indirect = { line, endsInText: this.#endsInText, direct: false };
    if (bindings.includes(`${previous} ${name}`)) return indirect;
    if (bindings.includes(name)) return { ...indirect, direct: previous !== 'tab' };
    // Whatever it is bound to, Enter picks a command from a menu, and that can start a turn.
    return name === 'enter' && /^(\/|$)/.test(line) ? indirect : null;
  }

  #follow(key: string) {
    this.#endsInText = key === PASTE_END || !/^[\0-\x1f\x7f]/.test(key);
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
