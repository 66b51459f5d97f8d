/** A stretch of a line that may name a file. */
export interface Mention {
  path: string;
  line?: number;
  start: number;
  end: number;
}

const NAME = String.raw`[\p{L}\p{M}\p{N}_.~@+$/\\-]`;
/** Brackets count only inside a path, as in `app/(shop)/[id].tsx`. */
const BARE = String.raw`(?:\b[A-Za-z]:(?=[\\/]))?(?:${NAME}|(?<=[\\/])(?:\[+${NAME}+\]+|\(${NAME}+\)))+`;
/** `:12:5`, `(12,5)`, `#L12`, and Python's `, line 12`. */
const LINE = String.raw`(?::(\d+)(?::\d+)?|\((\d+)(?:, ?\d+)?\)|#L(\d+)|, line (\d+))?`;
const PATTERNS = [new RegExp(`["'\`]([^"'\`]+)["'\`]${LINE}`, 'gu'), new RegExp(`(${BARE})${LINE}`, 'gu')];

/** Quoted paths come first, as they can hold spaces. Only the disk can tell which of these are files. */
export const mentionsIn = (text: string): Mention[] =>
  PATTERNS.flatMap((pattern) =>
    Array.from(text.matchAll(pattern), ({ 0: whole, 1: word = '', index, ...groups }) => {
      const line = Number(groups[2] ?? groups[3] ?? groups[4] ?? groups[5]) || undefined;
      // A full stop after a path ends the sentence.
      const stops = whole === word ? word.length - word.replace(/(?<!\.)\.+$/, '').length : 0;
      return { path: word.slice(0, word.length - stops), line, start: index, end: index + whole.length - stops };
    }),
  ).filter(({ path }) => /\p{L}/u.test(path));
