import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Draft } from '../../agents';
import { visiblePaste } from '../../terminal';
import { withoutSpaces } from '../../turns';

/** Each key for a letter, and for a word. Agents differ in what a word is, but none takes in more than one. */
const LEFT = { letter: '\x1b[D', word: '\x1b[1;5D' };
const RIGHT = { letter: '\x1b[C', word: '\x1b[1;5C' };
const DELETE = { letter: '\x1b[3~', word: '\x1b[3;5~' };

const POLL_MS = 10;
/** How long a key may take to show, how much longer each further key, and how long an input must then stay the same. */
const ECHO_MS = 1500;
const KEY_MS = 150;
const STILL_MS = 80;
const MAX_STEPS = 16;
/** Some agents are slow over each key, so the first steps go by words. */
const WORD_STEPS = 2;
/** The last letters of a stretch are deleted one by one. */
const SPARED = 3;

const graphemes = new Intl.Segmenter();

/** Where a text's characters are, other than its spaces and line breaks, which wrapping changes. */
const inkOf = (text: string) => [...text.matchAll(/\S/g)].map(({ index }) => index);

/** Too few keys rather than too many, since the end of a row may stand for a space, a line break or nothing. */
function keysOver(text: string, key: typeof LEFT, byWords: boolean): string[] {
  const joined = text.replaceAll('\n', '');
  const words = joined.split(' ').filter((word) => /[a-z]/i.test(word)).length - 1;
  const [each, length] = byWords && words > 1 ? [key.word, words] : [key.letter, [...graphemes.segment(joined)].length];
  return Array.from({ length }, () => each);
}

/**
 * Edits what an agent's input holds, with keys that mean the same in each of its modes. It reads the screen after each
 * step, and gives up once a key has no effect. A place in the text is the number of characters before it that
 * are not spaces.
 */
export class DraftEditor {
  /** Codex has no such keys in Vim's normal mode. */
  #movesByWords = true;

  constructor(
    private readonly read: () => Draft | null,
    private readonly write: (keys: string) => void,
  ) {}

  /** Pastes `text` behind the draft, or else in front: in Vim's normal mode the cursor cannot pass the last letter. */
  async add(text: string): Promise<void> {
    if (await this.#moveTo(Infinity)) this.write(visiblePaste(` ${text}`));
    else if (await this.#moveTo(0)) this.write(visiblePaste(`${text} `));
  }

  async insert(place: number, text: string): Promise<void> {
    if (await this.#moveTo(place)) await this.#press([visiblePaste(text)]);
  }

  /** `text` has no spaces. */
  holds(text: string): boolean {
    return this.#text().includes(text);
  }

  /** Deletes from one place up to another, and says whether all of that is gone. */
  async remove(from: number, to: number): Promise<boolean> {
    const whole = this.#text();
    const kept = whole.slice(0, from) + whole.slice(to);
    if (!(await this.#moveTo(from))) return false;
    for (let step = 0; step < MAX_STEPS; step++) {
      const [draft, text] = [this.read(), this.#text()];
      if (text === kept) return true;
      const left = text.length - kept.length;
      const asPlanned = left > 0 && text === whole.slice(0, from) + whole.slice(to - left);
      if (!draft || !asPlanned || inkOf(draft.before).length !== from) return false;
      const ink = inkOf(draft.after);
      const keys = keysOver(draft.after.slice(0, ink[Math.max(left - SPARED, 0)]), DELETE, step < WORD_STEPS);
      // Steps to the right show only after all of the deletions, any of which would be too many if pressed twice.
      const hasMoved = ({ before }: Draft) => inkOf(before).length > from;
      const done =
        left > SPARED
          ? (await this.#press([...keys, RIGHT.letter, RIGHT.letter], hasMoved)) && (await this.#moveTo(from))
          : await this.#press([DELETE.letter]);
      if (!done) return false;
    }
    return false;
  }

  #text() {
    const draft = this.read();
    return draft ? withoutSpaces(draft.before + draft.after) : '';
  }

  async #moveTo(place: number) {
    for (let step = 0; step < MAX_STEPS; step++) {
      const draft = this.read();
      if (!draft) return false;
      const [behind, ahead] = [inkOf(draft.before), inkOf(draft.after)];
      const distance = Math.min(place - behind.length, ahead.length);
      if (distance === 0) return true;
      const way = distance < 0 ? draft.before.slice(behind[place]) : draft.after.slice(0, ahead[distance - 1]! + 1);
      const key = distance < 0 ? LEFT : RIGHT;
      const keys = keysOver(way, key, this.#movesByWords && step < WORD_STEPS);
      if (await this.#press(keys)) continue;
      if (keys[0] === key.letter) return false;
      this.#movesByWords = false;
    }
    return false;
  }

  /** Resolves once the keys have shown, or to false if they do not. */
  async #press(keys: string[], isDone: (draft: Draft) => boolean = () => true) {
    let shown = this.read();
    let changedAt = Infinity;
    this.write(keys.join(''));
    for (const deadline = Date.now() + ECHO_MS + keys.length * KEY_MS; Date.now() < deadline; await delay(POLL_MS)) {
      const draft = this.read();
      if (!isDeepStrictEqual(draft, shown)) [shown, changedAt] = [draft, Date.now()];
      else if (draft && isDone(draft) && Date.now() - changedAt >= STILL_MS) return true;
    }
    return false;
  }
}
