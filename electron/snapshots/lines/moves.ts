// Tells lines that were moved from lines that two places merely have in common.
import { keyOf } from './line-parts';

const IMPORT =
  /^(import\b|from\s+\S+\s+import\b|\}?\s*from\s+['"]|(use|using|package)\s+[\w.:\\]+(::\{.*)?$|require(_relative)?\b|#\s*include\b|#!|['"]use \w+['"])|=\s*require\(/;
const KEYWORD =
  /^(async|await|break|case|catch|class|const|continue|def|default|do|done|elif|else|end|err|error|except|false|fi|finally|fn|for|func|function|if|in|let|new|nil|none|null|of|pass|raise|return|self|then|this|throw|true|try|undefined|var|void|while)$/i;

/** A block with fewer letters of its own could be anybody's. */
const LEAST_LETTERS = 6;
/** This many lines in a row are no coincidence, however much around them was dropped. */
const RUN = 3;

const lettersIn = (lines: string[]) =>
  (lines.join('\n').match(/[\w\x80-\xff]+/g) ?? []).reduce(
    (sum, word) => sum + (KEYWORD.test(word) ? 0 : word.length),
    0,
  );

/** What a move leaves of a line. Undefined for one that any file may have, such as a bracket or an import. */
export function essenceOf(line: string): string | undefined {
  const text = keyOf(line)
    .trim()
    .replace(/^(export( default)?|pub) /, '');
  return lettersIn([text]) > 0 && !IMPORT.test(text) ? text : undefined;
}

export const isTelling = (block: string[]) => lettersIn(block) >= LEAST_LETTERS;

/** Whether most of a block, or a run of its lines, is among those that another file has `gained`. */
export function isMoved(block: string[], gained: Set<string>): boolean {
  const found = block.filter((line) => gained.has(line));
  if (!isTelling(found)) return false;
  let run = 0;
  return lettersIn(found) * 2 > lettersIn(block) || block.some((line) => (run = gained.has(line) ? run + 1 : 0) >= RUN);
}
