// Edits to different words of a line that make sense only together.
import { bracketBalance, hasWords } from './line-parts';

/** Puts `tokens` in the place of those from `start` to `end`. */
export interface WordEdit {
  start: number;
  end: number;
  tokens: string[];
}

/** An edit as text, with the rest of its line. */
interface EditText {
  before: string;
  removed: string;
  added: string;
  after: string;
}

const MAX_TOKENS_APART = 100;
const CLAUSE_END = /[,;{}]|\.\s|&&|\|\||\b(?:and|or)\b/;
const NEGATION = /!(?=[\w$(=])|\b(not|never|unless)\b|n't\b/gi;
const UNIT =
  /^(ms|millis|(nano|micro|milli)?sec(ond)?s?|s|min(ute)?s|minute|hours?|days?|weeks?|months?|years?|bits?|(kilo|mega|giga)?bytes?|[kmgt]i?b|px|r?em|percent|pct|cents|deg(rees)?|rad(ians)?)$/i;
/** What stands between a key and its value, or a package and its version. */
const AFTER_KEY = /^["']?(:(?!:)|=(?![=>])|[=~>]=\d|@[\d^~])/;
const DEFINITION = /\b(def|function|fn|func|fun|class|constructor)\b[^()]*$/;

/** Whether the text ends in the opening bracket of a call's arguments. */
export const opensCall = (text: string) => /\w\($/.test(text) && !DEFINITION.test(text.slice(0, -1));

export const isPositional = (argument: string) => hasWords(argument) && !/^[\s,]*[\w$]+\s*(=(?![=>])|:)/.test(argument);

/** Whether either of two edits that do not overlap changes what the other means. */
export function areRelated(base: string[], one: WordEdit, other: WordEdit): boolean {
  const [left, right] = one.start + one.end <= other.start + other.end ? [one, other] : [other, one];
  if (right.start - left.end > MAX_TOKENS_APART) return false;
  const [first, second] = [textOf(base, left), textOf(base, right)];
  const between = base.slice(left.end, right.start).join('');
  // What follows a condition's closing bracket is what it decides about.
  if (leavesBrackets(between)) return negates(first);
  if (shiftsArgument(first, second) && bracketBalance(between) === 0) return true;
  const inOneClause =
    !CLAUSE_END.test(between) &&
    !/,\s*$/.test(first.removed + first.added) &&
    !/^\s*,/.test(second.removed + second.added);
  const isUnitOf = (unit: EditText, number: EditText) =>
    changesUnit(unit) && changesNumber(number) && (inOneClause || !hasOwnNumber(unit));
  if (isUnitOf(first, second) || isUnitOf(second, first)) return true;
  return inOneClause && (negates(first) || negates(second) || (replacesKey(first) && !hasWords(between)));
}

function textOf(base: string[], { start, end, tokens }: WordEdit): EditText {
  const text = (from: number, to?: number) => base.slice(from, to).join('');
  return { before: text(0, start), removed: text(start, end), added: tokens.join(''), after: text(end) };
}

function leavesBrackets(text: string): boolean {
  let depth = 0;
  return (text.match(/[()[\]{}]/g) ?? []).some((bracket) => (depth += bracketBalance(bracket)) < 0);
}

function negates({ before, removed, added, after }: EditText): boolean {
  const count = (text: string) => (before + text + after).match(NEGATION)?.length ?? 0;
  const direction = (text: string) => Number(text.includes('>')) - Number(text.includes('<'));
  return count(removed) !== count(added) || direction(removed) * direction(added) < 0;
}

function changesUnit({ removed, added }: EditText): boolean {
  const unitsIn = (text: string) => (text.match(/[A-Z]?[a-z]+|[A-Z]+/g) ?? []).filter((word) => UNIT.test(word)).join();
  return unitsIn(removed) !== unitsIn(added);
}

const changesNumber = ({ removed, added }: EditText) => /\b\d/.test(`${removed} ${added}`);

/** As `ms=5` has, unlike the second argument of `wait(5, MS)`. */
const hasOwnNumber = ({ before, after }: EditText) =>
  /\b\d/.test(`${before.split(CLAUSE_END).at(-1)} ${after.split(CLAUSE_END)[0]}`);

/** A variable's name is free to choose, while a key says what its value stands for. */
const replacesKey = ({ before, removed, added, after }: EditText) =>
  hasWords(removed) && hasWords(added) && AFTER_KEY.test(after) && !/\b(const|let|var|val)\s+$/.test(before);

/** An argument that comes or goes moves one that was added after it to another parameter. */
function shiftsArgument(first: EditText, second: EditText): boolean {
  const isArgument = ({ removed, added }: EditText) =>
    !(removed && added) && /^\s*,|,\s*$/.test(removed + added) && isPositional(removed + added);
  if (!isArgument(first) || !isArgument(second)) return false;
  let opening = first.before.length;
  for (let depth = 0; opening > 0 && depth < 1; opening--) depth += bracketBalance(first.before[opening - 1]!);
  return opensCall(first.before.slice(0, opening + 1));
}
