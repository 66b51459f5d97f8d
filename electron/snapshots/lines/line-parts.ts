/** The parts of a line that are merged apart from each other. */
export interface LineParts {
  indent: string;
  body: string;
  comma: string;
  ending: string;
}

export function partsOf(line: string): LineParts {
  const ending = line.endsWith('\r\n') ? '\r\n' : line.endsWith('\n') ? '\n' : '';
  const rest = line.slice(0, line.length - ending.length);
  const comma = rest.endsWith(',') ? ',' : '';
  const indent = /^[ \t]*/.exec(rest)![0];
  return { indent, body: rest.slice(indent.length, rest.length - comma.length), comma, ending };
}

export const joinParts = ({ indent, body, comma, ending }: LineParts) => indent + body + comma + ending;

/** A line without what it gets from its place in a list or in the file: a last comma, and its ending. */
export const keyOf = (line: string) => line.replace(/,?(\r?\n)?$/, '');

export const isBlank = (line: string) => !/[^ \t\r\n]/.test(line);

/** Lines are read one character a byte, so every byte above ASCII counts as a letter. */
export const hasWords = (line: string) => /[\w\x80-\xff]/.test(line);

/** Words, runs of spaces and single signs. A version or a date is one word. */
export const tokensOf = (text: string): string[] => text.match(/[\w$\x80-\xff]+(?:[.-]\d\w*)*|[ \t]+|[^]/g) ?? [];

export const threeWay = <T>(base: T, target: T, now: T): T => (target === base ? now : target);
