import { candidatesIn, fingerprint, headOf, linesIn } from './fingerprints';
import type { IgnoredContent } from './rows';

const LEAST_LINES = 3;

/** What a file has of the ignored file `from`. It counts if `least` of its `texts` are new to the branch. */
export interface Match {
  from: string;
  texts: string[];
  least: number;
  /** Of a key or a password. */
  line?: number;
}

const lineOf = (value: string, text: string) => text.slice(0, text.indexOf(value)).split('\n').length;

function indexBy(rows: IgnoredContent[], keysOf: (row: IgnoredContent) => string[]) {
  const index = new Map<string, IgnoredContent>();
  for (const row of rows) for (const key of keysOf(row)) if (!index.has(key)) index.set(key, row);
  return index;
}

/** A file that cannot be read whole is given with its `size`, and known by that. */
export function matcherOf(contents: IgnoredContent[]): (text: string, size?: number) => Match[] {
  const rows = contents.toSorted((a, b) => a.path.length - b.path.length);
  const byHead = indexBy(rows, ({ isPrivate, head, size }) => (isPrivate ? [head, String(size)] : []));
  const [byValue, byLine] = [indexBy(rows, ({ secrets }) => secrets), indexBy(rows, ({ lines }) => lines)];
  return (text, size) => {
    const matches: Match[] = [];
    const whole = byHead.get(String(size ?? headOf(text)));
    if (whole) matches.push({ from: whole.path, texts: [], least: 0 });
    for (const value of byValue.size > 0 ? candidatesIn(text) : []) {
      const from = byValue.get(fingerprint(value))?.path;
      if (from) matches.push({ from, texts: [value], least: 1, line: lineOf(value, text) });
    }
    const shared = new Map<IgnoredContent, string[]>();
    for (const line of byLine.size > 0 ? linesIn(text) : []) {
      const row = byLine.get(fingerprint(line));
      if (row) shared.set(row, [...(shared.get(row) ?? []), line]);
    }
    for (const [{ path: from, lines }, texts] of shared) {
      const least = Math.max(LEAST_LINES, Math.floor(lines.length / 2) + 1);
      if (texts.length >= least) matches.push({ from, texts, least });
    }
    return matches;
  };
}
