// The structure of a file as its indentation, delimiters and headings show it, with no grammar.
import { delimitedBlocks } from './delimiters';
import { isBlank } from './line-parts';

export type Style = 'code' | 'prose' | 'sections' | 'list';

const STYLES: [RegExp, Style][] = [
  [/(\.(md|mdx|markdown|rst|adoc)|(^|\/)(changelog|changes|history|news|readme)(\.txt)?)$/i, 'prose'],
  [/(\.(toml|ini|cfg|conf|editorconfig|gitmodules|service)|(^|\/)(config|(docker|container)file[^/]*))$/i, 'sections'],
  [/(\.(txt|\w*ignore|gitattributes|csv|tsv)|(^|\/)(\.env[^/]*|authors|codeowners))$/i, 'list'],
];

export const styleOf = (path: string): Style => STYLES.find(([pattern]) => pattern.test(path))?.[1] ?? 'code';

/** What a line belongs to, as indexes of other lines or -1. */
export interface Anchors {
  /** The block, list or section that it is in. */
  parent: number;
  /** What it continues, as `else` does an `if`, or a closing bracket its opening line. */
  above: number;
  /** What it introduces, as a comment or a decorator does. */
  below: number;
}

const CONTINUATION =
  /^\s*([)\]}]|<\/|(else|elif|elsif|except|catch|finally|rescue|ensure|fi|done|esac|end)\b(?!\s*[=.,])|#\s*(else|elif|endif)\b)/;
const COMMENT = /^(\s*(\/\/|\/\*|#(?![a-z[])|<!--|--\s)|\s+\*)/;
/** Decorators, attributes, template heads and the labels of a switch. */
const LEADING = /^\s*(@\w.*[^;{,\s]|#\[.*|\[[A-Z].*]|template\s*<.*>|(case\b.*|default):)\s*$/;
const SECTION = /^(\[.*]\s*$|(FROM|Host|Match)\s)/;
const BULLET = /^\s*([-*+]|\d+[.)])\s/;
const UNDERLINE = /^([=\-~^])\1{2,}\s*$/;
const TABLE_RULE = /^\s*\|?\s*:?-+:?\s*\|[-:|\s]*$/;
const QUOTES = { prose: /^\s*(```|~~~)/g, code: /"""|(?<!\\)`/g, sections: /"""/g, list: /"""/g };
/** Puts the lines of a fenced block or a long string deeper than any indentation. */
const QUOTED_DEPTH = 1000;

export const startsContinuation = (line: string) => CONTINUATION.test(line);
export const isComment = (line: string) => COMMENT.test(line);
export const isImport = (line: string) =>
  /^\s*((import|use|using|require|#include)\s|(from|export) .*\b(import|from)\b)/.test(line);

/** A line that stands by itself among its like, so that their order does not matter. */
export const isListItem = (line: string) => BULLET.test(line) || /^\s*\|/.test(line) || isImport(line);

export const indentOf = (line: string) => /^[ \t]*/.exec(line)![0].length;

/** Negative for a heading, which holds what follows it with no indentation. */
function depthOf(line: string, next: string, style: Style): number {
  if (style === 'sections' && SECTION.test(line)) return -1;
  if (style === 'prose') {
    const level = /^#{1,6}(?=\s)/.exec(line)?.[0].length ?? '=-~^'.indexOf(UNDERLINE.exec(next)?.[1] ?? '.') + 1;
    if (level > 0) return level - 7;
  }
  // A list may stand as far left as the line that it is under, and a table's rows as its head.
  const isUnder =
    style === 'prose' ? BULLET.test(line) || (/^\s*\|/.test(line) && !TABLE_RULE.test(next)) : /^\s*-\s/.test(line);
  return indentOf(line) + (isUnder ? 0.5 : 0);
}

export class Outline {
  /** Undefined for a blank line. */
  readonly anchors: (Anchors | undefined)[] = [];
  private readonly depths: number[] = [];

  constructor(
    private readonly lines: string[],
    style: Style,
  ) {
    const open: number[] = [];
    let quoted = false;
    /** The first line of a statement that runs over several. */
    let head = -1;
    for (const [index, line] of lines.entries()) {
      if (isBlank(line)) continue;
      const [previous = '', next = ''] = [lines[index - 1], lines[index + 1]];
      const inside = quoted;
      if ((style === 'prose' || !isComment(line)) && (line.match(QUOTES[style])?.length ?? 0) % 2 === 1)
        quoted = !quoted;
      const depth = (this.depths[index] = inside ? QUOTED_DEPTH + indentOf(line) : depthOf(line, next, style));
      let sibling = -1;
      while (open.length > 0 && this.depths[open.at(-1)!]! >= depth) sibling = open.pop()!;
      const anchors = (this.anchors[index] = { parent: open.at(-1) ?? -1, above: -1, below: -1 });
      open.push(index);

      if (style === 'prose') {
        const inParagraph = (at: number) => this.depths[at] === depth && depth >= 0 && !isListItem(lines[at]!);
        const isRule = UNDERLINE.test(line) || TABLE_RULE.test(line);
        if (isRule ? !isBlank(previous) : !inside && inParagraph(index) && inParagraph(index - 1))
          anchors.above = index - 1;
        // A label or an anchor stands right above its heading.
        const isLabel = !inside && isBlank(previous) && !isListItem(line) && depth >= 0;
        if (isLabel && !isBlank(next) && depthOf(next, lines[index + 2] ?? '', style) < 0) anchors.below = index + 1;
        continue;
      }
      const goesOn = /(\\|&&|[+=|])$/.test(previous.trimEnd().slice(-2)) || /^\s*(AND|OR)\s/.test(line);
      if (!goesOn) head = index;
      if (startsContinuation(line) || (line.trim() === '{' && /[\w)]$/.test(previous.trimEnd().slice(-1))))
        anchors.above = sibling;
      else if (isComment(line) && isComment(previous)) anchors.above = index - 1;
      else if (goesOn) anchors.above = head;
      if ((isComment(line) || LEADING.test(line)) && !isBlank(next) && !startsContinuation(next)) {
        anchors.below = index + 1;
      }
    }
    for (const [first, last] of delimitedBlocks(lines)) this.enclose(first, last);
  }

  /** Whether a line is a heading, which makes sense without what is under it. */
  isHeading(index: number): boolean {
    return this.depths[index]! < 0;
  }

  /** The first and last line of what makes no sense without this line. */
  blockOf(index: number): [first: number, last: number] {
    const { anchors, lines } = this;
    if (!anchors[index]) return [index, index];
    let [first, last] = [index, index];
    for (;;) {
      if (anchors[first]!.above >= 0) first = anchors[first]!.above;
      else if (anchors[first - 1]?.below === first) first--;
      else break;
    }
    for (let at = index + 1; at < lines.length; at++) {
      const one = anchors[at];
      if (!one) continue;
      const isInside = one.parent >= first && !this.isHeading(one.parent);
      if (!isInside && one.above < first && anchors[last]!.below !== at) break;
      last = at;
    }
    return [first, last];
  }

  private enclose(first: number, last: number): void {
    // A block that is indented is known already.
    const inner =
      this.lines.slice(first + 1, Math.min(last, first + 4)).findIndex((line) => !isBlank(line)) + first + 1;
    if (inner === first || this.anchors[inner]!.parent >= first) return;
    for (const anchors of this.anchors.slice(first + 1, last))
      if (anchors && anchors.parent < first) anchors.parent = first;
    this.anchors[last]!.above = first;
  }
}
