import { isDeepStrictEqual } from 'node:util';
import { diffArrays } from 'diff';
import { hasWords, joinParts, partsOf, threeWay, tokensOf } from './line-parts';
import { areRelated, type WordEdit } from './related-words';

const MAX_EDITED_TOKENS = 100;
const MAX_LINE_LENGTH = 20_000;

/** One line with the edits from `base` to both sides. Undefined if they meet in one word, or one builds on the other. */
export function mergeWords(base: string, target: string, now: string): string | undefined {
  const [from, ours, theirs] = [partsOf(base), partsOf(target), partsOf(now)];
  const [body, comment] = (['body', 'comment'] as const).map((part) =>
    mergeBodies(from[part], ours[part], theirs[part]),
  );
  const differs = (part: 'indent' | 'mark') => new Set([from[part], ours[part], theirs[part]]).size === 3;
  if (body === undefined || comment === undefined || differs('indent') || differs('mark')) return undefined;
  const merged = (part: 'indent' | 'mark' | 'ending') => threeWay(from[part], ours[part], theirs[part]);
  return joinParts({ indent: merged('indent'), body, mark: merged('mark'), comment, ending: merged('ending') });
}

function mergeBodies(base: string, target: string, now: string): string | undefined {
  if (base === target || base === now || target === now) return threeWay(base, target, now);
  if (base.length > MAX_LINE_LENGTH) return undefined;
  const tokens = tokensOf(base);
  const [ours, theirs] = [editsOf(tokens, target), editsOf(tokens, now)];
  if (!ours || !theirs) return undefined;
  // Both sides must cut a list at the same places. Its first item has its comma on the right, and its last on the left.
  return (
    combine(tokens, leftmost(tokens, ours), leftmost(tokens, theirs)) ??
    combine(tokens, rightmost(tokens, ours), rightmost(tokens, theirs))
  );
}

function combine(tokens: string[], ours: WordEdit[], theirs: WordEdit[]): string | undefined {
  const own = ours.filter((one) => !theirs.some((other) => isDeepStrictEqual(one, other)));
  const later = theirs.filter((one) => !ours.some((other) => isDeepStrictEqual(one, other)));
  if (own.some((one) => theirs.some((other) => clash(tokens, one, other)))) return undefined;
  if (own.some((one) => later.some((other) => areRelated(tokens, one, other)))) return undefined;
  if (own.some((edit) => changesMeaning(tokens, edit) || repeats(edit, theirs))) return undefined;
  // An edit to one half of a pair of brackets changes what everything between them means.
  const all = [...own, ...theirs].sort((a, b) => a.start - b.start || a.end - b.end);
  if (all.some(({ start, end, tokens: added }) => unpaired(tokens.slice(start, end)) !== unpaired(added))) return;
  let [merged, at] = ['', 0];
  for (const edit of all) {
    merged += tokens.slice(at, edit.start).join('') + edit.tokens.join('');
    at = edit.end;
  }
  return merged + tokens.slice(at).join('');
}

/** What is put in front of a line or of a string, such as a comment sign or `echo`, decides what all the rest does. */
function changesMeaning(base: string[], { start, end, tokens }: WordEdit): boolean {
  const moved = [...base.slice(start, end), ...tokens].join('');
  if (start < end && tokens.length > 0) return false;
  return start === 0 ? !moved.includes(',') : /^[a-z]{1,2}$/i.test(moved) && /^["']/.test(base[end] ?? '');
}

/** An item that comes back into a list to which later work has added it again. */
function repeats({ start, end, tokens }: WordEdit, others: WordEdit[]): boolean {
  const name = start === end ? tokens.find((token) => /^[a-z_$]/i.test(token)) : undefined;
  return !!name && others.some((other) => other.tokens.includes(name));
}

function editsOf(base: string[], text: string): WordEdit[] | undefined {
  const changes = diffArrays(base, tokensOf(text), { maxEditLength: MAX_EDITED_TOKENS });
  if (!changes) return undefined;
  const edits: WordEdit[] = [];
  let at = 0;
  for (const { added, removed, value } of changes) {
    const [start, last] = [at, edits.at(-1)];
    if (!added) at += value.length;
    if (!added && !removed) continue;
    const tokens = added ? value : [];
    const between = base.slice(last?.end, start);
    // Edits with only spaces between them are one phrase.
    if (last && !between.join('').trim())
      Object.assign(last, { end: at, tokens: [...last.tokens, ...between, ...tokens] });
    else edits.push({ start, end: at, tokens });
  }
  return edits.map((edit) => trimmed(base, edit));
}

function trimmed(base: string[], { start, end, tokens }: WordEdit): WordEdit {
  for (; start < end && base[end - 1] === tokens.at(-1); end--) tokens = tokens.slice(0, -1);
  for (; start < end && base[start] === tokens[0]; start++) tokens = tokens.slice(1);
  return { start, end, tokens };
}

/** Each insertion and deletion as far left as it can stand. */
function leftmost(base: string[], edits: WordEdit[]): WordEdit[] {
  return edits.map(({ start, end, tokens }, index) => {
    const limit = edits[index - 1]?.end ?? 0;
    for (; start > limit && start === end && base[start - 1] === tokens.at(-1); start--, end--) {
      tokens = [tokens.at(-1)!, ...tokens.slice(0, -1)];
    }
    for (; start > limit && tokens.length === 0 && base[start - 1] === base[end - 1]; start--) end--;
    return { start, end, tokens };
  });
}

function rightmost(base: string[], edits: WordEdit[]): WordEdit[] {
  const mirrored = (some: WordEdit[]) =>
    some.toReversed().map(({ start, end, tokens }) => ({
      start: base.length - end,
      end: base.length - start,
      tokens: tokens.toReversed(),
    }));
  return mirrored(leftmost(base.toReversed(), mirrored(edits)));
}

/** Edits may touch only where they add or remove whole items of a list, or where one does and the other changes a word. */
function clash(base: string[], one: WordEdit, other: WordEdit): boolean {
  if (one.end < other.start || other.end < one.start) return false;
  if (one.start === other.start && one.end === other.end) return true;
  if (one.end > other.start && other.end > one.start) return true;
  const kindOf = ({ start, end, tokens }: WordEdit) => {
    if (start < end && tokens.length > 0) return 'change';
    const moved = [...base.slice(start, end), ...tokens];
    if (/^ ?,|, ?$/.test(moved.join(''))) return 'item';
    return moved[0] === ' ' && moved.every((token) => hasWords(token) || ' -'.includes(token)) ? 'word' : 'other';
  };
  return !['item item', 'change item', 'word word'].includes([kindOf(one), kindOf(other)].sort().join(' '));
}

/** The brackets and quotes that have no partner among the tokens. */
function unpaired(tokens: string[]): string {
  let signs = tokens.filter((token) => '()[]{}"`'.includes(token)).join('');
  for (let before = ''; before !== signs;) [before, signs] = [signs, signs.replace(/\(\)|\[]|\{}|""|``/g, '')];
  return signs;
}
