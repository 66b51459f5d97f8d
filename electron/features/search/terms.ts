// SQLite's own tokenizers either need spaces between words or miss words of two letters, and its prefix queries read
// every match. So the index is given each start of a word, and each letter and pair in a script without spaces.

const LONGEST_TERM = 12;
const UNSPACED =
  '\\p{scx=Han}\\p{scx=Hira}\\p{scx=Kana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}\\p{sc=Tibetan}';
const LETTER = '[\\p{L}\\p{N}\\p{M}\\p{Extended_Pictographic}]';
const RUNS = new RegExp(`((?:(?=[${UNSPACED}])${LETTER})+)|(?:(?![${UNSPACED}])${LETTER})+`, 'gu');
/** Those that people leave out when they type: accents, and the vowel points of Hebrew and Arabic. */
const OPTIONAL_MARKS = /[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u0652\ufe0f]/g;

export const folded = (text: string) =>
  text.normalize('NFKD').replace(OPTIONAL_MARKS, '').normalize('NFC').toLowerCase().replaceAll('ς', 'σ');

function runsOf(text: string) {
  return Array.from(folded(text).matchAll(RUNS), ([run, unspaced]) => ({ run, letters: Array.from(run), unspaced }));
}

const pairsOf = (letters: string[]) => letters.slice(1).map((letter, index) => letters[index]! + letter);

/** What a text is found by. `parseHttpHeader` is also found by its parts. */
export function termsOf(text: string): string[] {
  const terms = new Set<string>();
  const parts = text.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ');
  const runs = new Map(runsOf(parts === text ? text : `${text} ${parts}`).map((one) => [one.run, one]));
  for (const { letters, unspaced } of runs.values()) {
    if (unspaced) for (const term of [...letters, ...pairsOf(letters)]) terms.add(term);
    let start = '';
    for (const letter of unspaced ? [] : letters.slice(0, LONGEST_TERM)) terms.add((start += letter));
  }
  return [...terms];
}

/** A text with all of `terms` is a match if it also holds each of `words`, which the terms only sample. */
export function parseQuery(text: string): { terms: string[]; words: string[] } {
  const runs = runsOf(text);
  const terms = runs.flatMap(({ letters, unspaced }) =>
    unspaced && letters.length > 1 ? pairsOf(letters) : letters.slice(0, LONGEST_TERM).join(''),
  );
  // Marks within a word count, as in `c++` or `a.ts`. Those of a sentence around it do not.
  const words = folded(text)
    .split(/\s+/)
    .map((word) => word.replace(/^["'(]+|["'),.:;!?]+$/g, ''))
    .filter(Boolean);
  return { terms: [...new Set(terms)], words };
}
