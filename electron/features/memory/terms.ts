import { stemmer } from 'stemmer';

const words = (text: string) => new Set(text.split(/\s+/));

/** Words of grammar, and those with which one asks where any code is, as `fold` leaves them. */
const STOP_WORDS = words(`
  a about after all also an and any are as at be been before being between both but by can could did do does doing done
  each for from get gets had has have how i if in including into is it its me my no not of on one or our s should so some
  than that the their them then there these they this those through to us via was we were what when where whether which
  while who whose why will with within would you your
  code codebase file files find found handle handled handles happen happens implement implementation implemented
  implements live lives located logic look show shown shows work works
  از است این ان با برای به تا چه چگونه چطور چیست در را کجا کجاست کدام که می ها های هایی و یا یک شود شوند شده کند
  את איך איפה היכן איזה אילו אם או של על עם מה מי זה זו כל הוא היא כיצד נמצא נמצאת`);

/** Scripts that are written without spaces. Pairs of their characters stand in for words. */
const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}`;
/** Classes of Unicode take milliseconds to compile, which a question in ASCII need not wait for. */
function pattern(ascii: RegExp, unicode: string) {
  let full: RegExp | undefined;
  return (text: string) => (isAscii(text) ? ascii : (full ??= new RegExp(unicode, `${ascii.flags}v`)));
}
const isAscii = (text: string) => Buffer.byteLength(text) === text.length;
/** The signs of `C++` and `C#` belong to the word. */
const runsIn = pattern(
  /[A-Za-z\d]+(?:(?<=\b[A-Za-z])(?:\+\+|#(?![A-Za-z\d])))?/g,
  String.raw`([[${UNSPACED}]&&[\p{L}\p{M}]]+)|[[\p{L}\p{N}\p{M}]--[${UNSPACED}]]+(?:(?<=\b[A-Za-z])(?:\+\+|#(?![A-Za-z\d])))?`,
);
const caseChangeIn = pattern(
  /(?<=[a-z\d])(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/,
  String.raw`(?<=[\p{Ll}\p{N}])(?=\p{Lu}\p{Ll})|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})`,
);
const CHINESE_STOP_WORDS = /在哪里|在哪儿|在哪|哪里|哪个|哪些|如何|怎么|怎样|什么|是否|[的了吗呢是被和]/u;
const HYPHENATED = /(?<![a-z-])([a-z]+)-([a-z]+)(?![a-z-])/gi;

/** One word of a text. An identifier matches as a whole, or by its parts. */
export interface Word {
  whole: string;
  parts: string[];
  /** The word joined with the word before or after, as in "rate limit" and "ratelimit". */
  joined: string[];
  /** The word has a capital that no sentence's start explains. */
  capital: boolean;
}

export function wordsOf(text: string): Word[] {
  const folded = fold(text);
  const runs = [...folded.matchAll(runsIn(folded))];
  const joint = (first?: RegExpExecArray, second?: RegExpExecArray) =>
    first && second && second.index === first.index + first[0].length + 1 ? termOf(first[0] + second[0]) : [];
  return runs.flatMap((match, place) => {
    const [run, unspaced] = match;
    if (unspaced) return pairsOf(run).map((whole) => ({ whole, parts: [], joined: [], capital: false }));
    const [whole] = termOf(run);
    if (!whole) return [];
    const joined = [...joint(runs[place - 1], match), ...joint(match, runs[place + 1])];
    const opens = place === 0 || /[.?!:]\s$/.test(folded.slice(Math.max(0, match.index - 2), match.index));
    return { whole, parts: partsOf(run), joined, capital: hasCapital(opens ? run.slice(1) : run) };
  });
}

/** All that a text is found by. "sign-in" is also "signin". */
export function termsOf(text: string): string[] {
  const folded = fold(text);
  const terms = [...folded.matchAll(runsIn(folded))].flatMap(([run, unspaced]) =>
    unspaced ? pairsOf(run) : [...termOf(run), ...partsOf(run)],
  );
  return [...terms, ...[...folded.matchAll(HYPHENATED)].flatMap(([, first, second]) => termOf(first! + second!))];
}

const hasCapital = (text: string) => text !== text.toLowerCase();

function partsOf(run: string) {
  if (!hasCapital(run.slice(1))) return [];
  const pieces = run.split(caseChangeIn(run));
  return pieces.length > 1 ? pieces.flatMap(termOf) : [];
}

/** Drops accents and vowel points, and gives Arabic letters and digits the form that they have in Persian text. */
const fold = (text: string) =>
  isAscii(text)
    ? text
    : text
        .normalize('NFKD')
        .replace(/[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c2\u05c7\u064b-\u065f\u0640]/g, '')
        .normalize('NFC')
        .replace(/[يى]/g, 'ی')
        .replace(/ك/g, 'ک')
        .replace(/[۰-۹٠-٩]/g, (digit) => String(digit.charCodeAt(0) % 16));

function pairsOf(run: string) {
  return run.split(CHINESE_STOP_WORDS).flatMap((piece) => {
    const characters = Array.from(piece);
    return characters.length > 1 ? characters.slice(1).map((next, index) => characters[index] + next) : characters;
  });
}

const IRREGULAR = new Map(
  `built:build sent:send resent:resend chosen:choose chose:choose written:write wrote:write ran:run made:make kept:keep
  paid:pay sold:sell bought:buy held:hold drawn:draw thrown:throw caught:catch hidden:hide taken:take given:give
  bound:bind began:begin begun:begin children:child indices:index`
    .split(/\s+/)
    .map((pair) => pair.split(':') as [string, string]),
);

export function termOf(written: string): string[] {
  const word = written.toLowerCase();
  if (STOP_WORDS.has(word) || word.length > 100) return [];
  if (word < '\u0590') return [stemEnglish(IRREGULAR.get(word) ?? word)];
  if (/^[\u0590-\u05ff]/.test(word)) return [stemHebrew(word)];
  if (/^[\u0600-\u06ff]/.test(word)) return [word.replace(/(?<=...)(هایی|های|ها)$/u, '')];
  return [word];
}

/** Porter alone would keep "organise" from "organize", and "verification" from "verify". */
const stemEnglish = (word: string) =>
  stemmer(word.replace(/(?<=...)is(e|es|ed|ing|ations?)$/, 'iz$1').replace(/ifications?$/, 'ify'));

/** Takes off the letters that attach as "and", "the", "in" and the like, and the plural. */
const stemHebrew = (word: string) =>
  word
    .replace(/(?<=...)(ים|ות|ה|ת)$/u, '')
    .replace(/^[והבלמשכ]{1,3}(?=...)/u, '')
    .replace(/[ךםןףץ]$/u, (last) => String.fromCharCode(last.charCodeAt(0) + 1));
