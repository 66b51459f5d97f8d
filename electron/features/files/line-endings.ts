import { diffArrays } from 'diff';
import type { TextStyle } from '../../../shared/files';

const BOM = '\ufeff';
/** Bounds the time of a comparison, which grows with the square of this. */
const MAX_CHANGED_LINES = 1000;

/** Separates a file's text from the way that it is stored. A lone CR is no line ending, and stays in the text. */
export function toEditable(stored: string): { text: string; style: TextStyle; mixed: boolean } {
  const bom = stored.startsWith(BOM);
  const text = stored.slice(Number(bom)).replaceAll('\r\n', '\n');
  const crlf = stored.length - Number(bom) - text.length;
  const lf = text.split('\n').length - 1 - crlf;
  return { text, style: { bom, eol: crlf > lf ? '\r\n' : '\n' }, mixed: crlf > 0 && lf > 0 };
}

export const inStyle = (text: string, { bom, eol }: TextStyle) => (bom ? BOM : '') + text.replaceAll('\n', eol);

/** Stores `text` as `stored` was stored: each line keeps its ending, and a new one gets the commonest. */
export function toStored(text: string, stored: string): string {
  const { text: before, style, mixed } = toEditable(stored);
  if (!mixed) return inStyle(text, style);
  const lines = text.split('\n');
  const last = lines.pop()!;
  const oldEndings = stored.match(/\r?\n/g)!;
  const origins = originsOf(lines, before.split('\n').slice(0, -1));
  const ended = lines.map((line, at) => line + (oldEndings[origins[at]!] ?? style.eol));
  return inStyle('', style) + ended.join('') + last;
}

/** For each line, the old line that it is or replaces, or -1. */
function originsOf(lines: string[], old: string[]): number[] {
  const changes = diffArrays(old, lines, { maxEditLength: MAX_CHANGED_LINES });
  if (!changes) return originsByText(lines, old);
  const origins: number[] = [];
  let [next, replaceable] = [0, 0];
  for (const { added, removed, count } of changes) {
    for (let at = 0; at < count && !removed; at++) {
      origins.push(added ? (at < replaceable ? next - replaceable + at : -1) : next + at);
    }
    if (!added) next += count;
    replaceable = removed ? count : 0;
  }
  return origins;
}

/** Pairs the nth line of some text with the nth old line of that text. */
function originsByText(lines: string[], old: string[]): number[] {
  const places = new Map<string, number[]>();
  for (let at = old.length - 1; at >= 0; at--) {
    if (!places.get(old[at]!)?.push(at)) places.set(old[at]!, [at]);
  }
  return lines.map((line) => places.get(line)?.pop() ?? -1);
}
