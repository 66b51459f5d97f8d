import { shortened } from '../../../shared/words';

const TROUBLE = /error|fail|panic|exception|traceback|assert|expected|not ok|[✖✗×]/i;
const MAX_LINE = 500;
const LINES_BEFORE = 2;
const LINES_AFTER = 6;

/** About `budget` characters of a failure's output: its end, and the lines around its first errors. */
export function excerpt(output: string, budget: number): string {
  if (output.length <= budget) return output;
  const lines = output.split('\n').map((line) => shortened(line, MAX_LINE));
  const kept = new Set<number>();
  let spent = 0;
  const keep = (index: number, limit: number) => {
    const line = lines[index];
    if (line === undefined || kept.has(index) || spent >= limit) return;
    kept.add(index);
    spent += line.length + 1;
  };
  const keepEnd = (limit: number) => {
    for (let index = lines.length - 1; index >= 0; index--) keep(index, limit);
  };

  keepEnd(budget / 3);
  for (const [index, line] of lines.entries()) {
    if (!TROUBLE.test(line)) continue;
    for (let near = index - LINES_BEFORE; near <= index + LINES_AFTER; near++) keep(near, budget);
  }
  keepEnd(budget);
  return lines
    .flatMap((line, index) => (kept.has(index) ? line : index === 0 || kept.has(index - 1) ? '[…]' : []))
    .join('\n');
}
