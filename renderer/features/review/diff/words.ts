import { diffArrays } from 'diff';
import { BYTE_LABEL } from '../../../../shared/encodings';
import type { Hunk } from '../../../../shared/snapshots';
import { runOf, withoutEnding, type Side, type TextDiff } from '../../diffs';

export type Range = [start: number, end: number];

const LONGEST_LINE = 1000;
const MOST_EDITS = 60;
/** In a hunk up to this long, a line's older or newer self is looked for everywhere, and not only across from it. */
const SHORT_HUNK = 8;
/** Lines that share less than this are different lines, and marking their words would be noise. */
const LEAST_SHARED = 0.5;

const WORD = new RegExp(`${BYTE_LABEL.source}|${/[\p{L}\p{M}\p{N}_]+|\s+|[^]/u.source}`, 'gu');

const wordsOf = (line: string) => withoutEnding(line).match(WORD) ?? [];

/** The line on the other side that a changed line most resembles, with the parts in which it differs from it. */
export function compareLine(
  diff: TextDiff,
  hunk: Hunk,
  side: Side,
  line: number,
): { twin: string; marks: Range[] } | null {
  const otherSide = side === 'before' ? 'after' : 'before';
  const { start, lines } = runOf(hunk, otherSide);
  const across = line - runOf(hunk, side).start;
  const text = diff[side][line]!;
  const offsets = lines <= SHORT_HUNK ? Array.from({ length: lines }, (_, offset) => offset) : [across];
  let best = null;
  for (const offset of offsets.filter((each) => each < lines)) {
    const twin = diff[otherSide][start + offset]!;
    const found = Math.max(text.length, twin.length) <= LONGEST_LINE && compareWords(text, twin, side);
    if (found && found.shared >= (best?.shared ?? LEAST_SHARED)) best = { twin, ...found };
  }
  return best;
}

function compareWords(text: string, twin: string, side: Side) {
  // Always from old to new, so that both lines of a pair get the same alignment.
  const [before, after] = side === 'before' ? [text, twin] : [twin, text];
  const parts = diffArrays(wordsOf(before), wordsOf(after), { maxEditLength: MOST_EDITS });
  if (!parts) return null;
  const marks: Range[] = [];
  let [at, same, all] = [0, 0, 0];
  for (const { value, added, removed } of parts) {
    const part = value.join('');
    const weight = part.trim().length * (added || removed ? 1 : 2);
    all += weight;
    if (side === 'before' ? added : removed) continue;
    const last = marks.at(-1);
    if (!added && !removed) same += weight;
    else if (last && !text.slice(last[1], at).trim()) last[1] = at + part.length;
    else marks.push([at, at + part.length]);
    at += part.length;
  }
  return { marks, shared: all === 0 ? 1 : same / all };
}
