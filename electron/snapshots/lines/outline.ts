// The structure of a file as its indentation, brackets and headings show it, with no grammar.
import { isBlank, partsOf } from './line-parts';

export type Style = 'code' | 'prose' | 'sections';

export const styleOf = (path: string): Style =>
  /(\.(md|mdx|markdown|rst|adoc)|(^|\/)(changelog|changes|history|news|readme)(\.txt)?)$/i.test(path)
    ? 'prose'
    : /\.(toml|ini|cfg|conf|editorconfig|gitmodules|service)$/i.test(path)
      ? 'sections'
      : 'code';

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
const DECORATOR = /^\s*(@\w.*[^;{,\s]|#\[.*)\s*$/;
const BULLET = /^\s*([-*+]|\d+[.)])\s/;
const UNDERLINE = /^([=\-~^])\1{2,}\s*$/;
const QUOTES = { prose: /^\s*(```|~~~)/g, code: /"""|(?<!\\)`/g, sections: /"""/g };
/** Puts the lines of a fenced block or a long string deeper than any indentation. */
const QUOTED_DEPTH = 1000;

export const startsContinuation = (line: string) => CONTINUATION.test(line);
export const isComment = (line: string) => COMMENT.test(line);

/** A line that stands by itself among its like, so that their order does not matter. */
export const isListItem = (line: string) =>
  BULLET.test(line) || /^\s*(\||(import|use|using|require|#include)\b|(from|export) .*\b(import|from)\b)/.test(line);

export const indentOf = (line: string) => partsOf(line).indent.length;

/** Negative for a heading, which holds what follows it with no indentation. */
function depthOf(line: string, next: string, style: Style): number {
  if (style === 'sections' && /^\[.*]\s*$/.test(line)) return -1;
  if (style === 'prose') {
    const level = /^#{1,6}(?=\s)/.exec(line)?.[0].length ?? '=-~^'.indexOf(UNDERLINE.exec(next)?.[1] ?? '.') + 1;
    if (level > 0) return level - 7;
  }
  // YAML and prose let a list stand as far left as the line that it is under.
  return indentOf(line) + (/^\s*-\s/.test(line) || (style === 'prose' && BULLET.test(line)) ? 0.5 : 0);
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
        if (UNDERLINE.test(line) ? !isBlank(previous) : !inside && inParagraph(index) && inParagraph(index - 1)) {
          anchors.above = index - 1;
        }
        // A label or an anchor stands right above its heading.
        const isLabel = !inside && isBlank(previous) && !isListItem(line) && depth >= 0;
        if (isLabel && !isBlank(next) && depthOf(next, lines[index + 2] ?? '', style) < 0) anchors.below = index + 1;
        continue;
      }
      if (startsContinuation(line) || (line.trim() === '{' && /[\w)]\s*$/.test(previous))) anchors.above = sibling;
      else if ((isComment(line) && isComment(previous)) || /(\\|&&|\|\||[+=|])\s*$/.test(previous))
        anchors.above = index - 1;
      if ((isComment(line) || DECORATOR.test(line)) && !isBlank(next) && !startsContinuation(next))
        anchors.below = index + 1;
    }
  }

  /** The first and last line of what makes no sense without this line. A heading holds only itself. */
  blockOf(index: number): [first: number, last: number] {
    const { anchors, depths, lines } = this;
    if (!anchors[index]) return [index, index];
    let [first, last] = [index, index];
    for (;;) {
      if (anchors[first]!.above >= 0) first = anchors[first]!.above;
      else if (anchors[first - 1]?.below === first) first--;
      else break;
    }
    const depth = depths[index]!;
    for (let at = index + 1; at < lines.length; at++) {
      const one = anchors[at];
      if (!one) continue;
      if (!(depth >= 0 && depths[at]! > depth) && one.above < first && anchors[last]!.below !== at) break;
      last = at;
    }
    return [first, last];
  }
}
