// Blocks that need no indentation, since a word or a sign opens them and another closes them.

const PAIRS: [opens: RegExp, closes: RegExp][] = [
  [/[[{(]\s*$/, /^\s*[)\]}]/],
  [/^\s*\/\*(?!.*\*\/)/, /\*\//],
  [/<!--(?!.*-->)/, /-->/],
  [/^\s*<(?!(?:area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)\b)\w[^<>]*(?<!\/)>\s*$/, /^\s*<\/\w/],
  [/^\s*(#\s*if|if(n?eq|n?def)\b)/, /^\s*#?\s*endif\b/],
  [/\{%-?\s*(if|for|block|macro|with|unless)\b(?!.*\{%-?\s*end)/, /^\s*\{%-?\s*end/],
  [/(\b(then|do)|^\s*case\b.*\bin)\s*$/, /^\s*(fi|done|esac|end)\b/],
  [/^\s*\\begin\{(?!.*\\end\{)/, /^\s*\\end\{/],
];
const HERE_DOCUMENT = /<<[-~]?\s?["']?([A-Z_]{2,})["']?/;
const MAX_LINE_LENGTH = 1000;

/** The first and last line of each such block, inner ones first. An opening line that nothing closes makes none. */
export function delimitedBlocks(lines: string[]): [first: number, last: number][] {
  const blocks: [number, number][] = [];
  const open = PAIRS.map((): number[] => []);
  let document = /^(---|\+\+\+)\s*$/.test(lines[0] ?? '') ? { first: 0, end: lines[0]!.trim() } : undefined;
  for (const [index, line] of lines.entries()) {
    if (line.length > MAX_LINE_LENGTH || index === document?.first) continue;
    if (line.trim() === document?.end) {
      blocks.push([document.first, index]);
      document = undefined;
    }
    for (const [kind, [opens, closes]] of PAIRS.entries()) {
      if (open[kind]!.length > 0 && closes.test(line)) blocks.push([open[kind]!.pop()!, index]);
      if (opens.test(line)) open[kind]!.push(index);
    }
    const end = HERE_DOCUMENT.exec(line)?.[1];
    if (end) document = { first: index, end };
  }
  return blocks;
}
