export const count = (n: number, noun: string) => `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`;

/** "a, b and c". */
export const listAll = (items: string[]) => new Intl.ListFormat('en-GB').format(items);

/** "a, b and 3 more". */
export const listSome = (items: string[], most: number) =>
  items.slice(0, most).join(', ') + (items.length > most ? ` and ${items.length - most} more` : '');

/** "turn 9", or "turns 10 and 11". */
export const turnList = (turns: number[]) => `${turns.length === 1 ? 'turn' : 'turns'} ${listAll(turns.map(String))}`;

export const shortened = (text: string, length: number) => (text.length > length ? `${text.slice(0, length)}…` : text);

export const codePointName = (character: string) =>
  `U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}`;

/** A path for a sentence, the rest of which a direction mark would turn round. */
export const inSentence = (path: string) => path.replace(/\p{Bidi_Control}/gu, (mark) => `[${codePointName(mark)}]`);
