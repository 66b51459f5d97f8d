/** The parts of a line that are merged apart from each other. */
export interface LineParts {
  indent: string;
  body: string;
  /** What tells a list's last line from the others: a comma, a semicolon, a backslash, or brackets that close it. */
  mark: string;
  comment: string;
  ending: string;
}

/** Longer lines are generated, and taking them apart costs more than it helps. */
const MAX_PARSED_LENGTH = 2000;
const STRING_OR_COMMENT = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`|(?<=\S)\s+(?:#\s|\/\/|\/\*|--\s)/g;

export function partsOf(line: string): LineParts {
  const ending = line.endsWith('\r\n') ? '\r\n' : line.endsWith('\n') ? '\n' : '';
  const indent = /^[ \t]*/.exec(line)![0];
  const rest = line.slice(indent.length, line.length - ending.length);
  const code = rest.slice(0, commentStart(rest));
  const body = code.slice(0, markStart(code));
  return { indent, body, mark: code.slice(body.length), comment: rest.slice(code.length), ending };
}

function commentStart(text: string): number | undefined {
  if (text.length > MAX_PARSED_LENGTH || !/\s[#/-]/.test(text)) return undefined;
  return [...text.matchAll(STRING_OR_COMMENT)].find(([found]) => /^\s/.test(found))?.index;
}

function markStart(code: string): number {
  let end = code.length - (code.endsWith(' \\') ? 2 : Number(code.endsWith(',') || code.endsWith(';')));
  const isClosed = () => end > 0 && ')]}'.includes(code[end - 1]!);
  if (!isClosed() || code.length > MAX_PARSED_LENGTH || !hasWords(code)) return end;
  for (let unopened = -bracketBalance(code); unopened > 0 && isClosed(); unopened--) end--;
  return end;
}

/** How many more brackets open than close. */
export const bracketBalance = (text: string) =>
  (text.match(/[([{]/g)?.length ?? 0) - (text.match(/[)\]}]/g)?.length ?? 0);

export const joinParts = ({ indent, body, mark, comment, ending }: LineParts) =>
  indent + body + mark + comment + ending;

/** A line without what it gets from its place in a list or in the file: its mark and its ending. */
export function keyOf(line: string): string {
  const { indent, body, comment } = partsOf(line);
  return indent + body + comment;
}

export const isBlank = (line: string) => !/[^ \t\r\n]/.test(line);

/** Lines are read one character a byte, so every byte above ASCII counts as a letter. */
export const hasWords = (line: string) => /[\w\x80-\xff]/.test(line);

// The first choice is the full stops and commas of Chinese and Japanese, which set no spaces between words.
const TOKEN =
  /\xe3\x80[\x81\x82]|\xef\xbc\x8c|(?:(?!\xe3\x80[\x81\x82]|\xef\xbc\x8c)[\w$\x80-\xff]){1,500}(?:[.-]\d\w*)*|[ \t]+|[^]/g;

/** Words, runs of spaces and single signs. A version or a date is one word. */
export const tokensOf = (text: string): string[] => text.match(TOKEN) ?? [];

export const threeWay = <T>(base: T, target: T, now: T): T => (target === base ? now : target);
