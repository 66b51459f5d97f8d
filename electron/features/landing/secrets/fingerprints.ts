// Tells an ignored file's content again, in another file and after edits, without keeping any of it.
import { hash } from 'node:crypto';
import { unescape } from 'node:querystring';
import { keysIn } from '../../../base/keys';

export const READ_BYTES = 64 * 1024;
const LEAST_BYTES = 6;
const LEAST_LINE_LENGTH = 24;

const ASSIGNED =
  /(?:key|secret|token|pass(?:word|wd)?|pwd|_pw|credentials?)([\w.-]{0,40})["']?[ \t]*(?:=>?|:)[ \t]*["']?([^\s"',;]{6,200})/gi;
/** A password that repeats its user, as in `postgres:postgres`, is a default. */
const IN_URL = /:\/\/(?!([^\s:/@]{1,100}):\1@)[^\s:/@]{0,100}:([^\s/@]{6,200})@/g;
/** In quotes or as a variable's value, since a bare word in code is a name. */
const PASSWORD =
  /(?:secret(?:\w{0,20}key)?|pass(?:word|wd)?|pwd)(?:["']?[ \t]*(?:=>?|:)[ \t]*["']|=)([^\s"',;]{6,200})/gi;
/** A shorter one turns up in long data by chance. */
export const LEAST_SEARCHED = 8;
/** In a short file, a word with a line to itself, as in a Docker secret. */
const BARE = /^([^\s=]{6,})\r?$/gm;
const SHORT_FILE = 200;
/** As Windows PowerShell saves text. */
const UTF_16 = '\xff\xfe';
/** A row's UUID or a pinned commit, with the character before it, which logs and databases repeat all the time. */
const ID = /^(.[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[@#/][0-9a-f]{40})$/is;
const NAMED_AS_KEY = /key|secret|token|pass|pwd|credential|auth|bearer/i;
const NAME_LENGTH = 60;
const PLACEHOLDER =
  /your|change.?me|example|xxx|placeholder|^(true|false|null|undefined|none|v?\d+(\.\d+)+)$|^[<$.~/]|[({]|:\/\//i;

const ENCODINGS: [pattern: RegExp, decode: (encoded: string) => string][] = [
  [/(?:[\w+/-]{60,76}\r?\n[ \t]*)*[\w+/-]{8,}/g, (run) => Buffer.from(run, 'base64').toString('latin1')],
  [/\b(?:[0-9a-f]{2}){6,}\b/gi, (run) => Buffer.from(run, 'hex').toString('latin1')],
  [/(?<![\w.~-])[\w.~-]*(?:%[0-9a-f]{2}[\w.~-]*)+/gi, (run) => unescape(run)],
];

/** Short, so that it cannot confirm a guess at a long secret for certain. */
export const fingerprint = (text: string): string =>
  hash('sha256', Buffer.from(text, 'latin1'), 'base64url').slice(0, 8);

/** As much of an ignored file as counts, which is the same whatever its line ends. */
export const startOf = (text: string): string =>
  text
    .slice(0, READ_BYTES)
    .replaceAll('\r', '')
    .slice(0, READ_BYTES / 2);

/** Of a file's start. Undefined if that is too short to tell. */
export function headOf(text: string): string | undefined {
  const head = startOf(text);
  return head.length >= LEAST_BYTES ? fingerprint(head) : undefined;
}

export const isBinary = (text: string) => text.slice(0, 8000).includes('\0');

export const isMixed = (word: string) => /\d/.test(word) && /[a-z]/i.test(word);

/** As in `POSTGRES_PASSWORD=postgres`, which is a default. The name ends at `at` with a word for a secret. */
const repeatsName = (text: string, at: number, value: string) =>
  text.slice(Math.max(0, at - value.length - 1), at - 1).toLowerCase() === value.toLowerCase();

/** What looks like a key, a token or a password. A name such as `TOKEN_TYPE` holds one only if its value is no plain word. */
export function valuesIn(text: string): string[] {
  if (text.startsWith(UTF_16)) return valuesIn(text.slice(UTF_16.length).replaceAll('\0', ''));
  if (isBinary(text)) return [];
  const assigned = [...text.matchAll(ASSIGNED)].flatMap((match) => {
    const [, suffix, value] = match;
    return (!suffix || isMixed(value!)) && !repeatsName(text, match.index, value!) ? value! : [];
  });
  const placed = [IN_URL, ...(text.length < SHORT_FILE ? [BARE] : [])].flatMap((pattern) =>
    Array.from(text.matchAll(pattern), (match) => match.at(-1)!),
  );
  return [...new Set([...keysIn(text), ...assigned, ...placed])].filter((one) => !PLACEHOLDER.test(one));
}

/** The random tokens of a text. One that has the form of an id counts only behind a name for a key. */
function tokensIn(text: string): string[] {
  let at = 0;
  return keysIn(text).filter((key) => {
    const start = text.indexOf(key, at);
    at = start + key.length;
    const isId = ID.test((text[start - 1] ?? ' ') + key);
    return !isId || NAMED_AS_KEY.test(text.slice(Math.max(0, start - NAME_LENGTH), start));
  });
}

/** The passwords that a text sets, as far as they are distinct enough to be searched for in any other. */
const passwordsIn = (text: string): string[] =>
  [IN_URL, PASSWORD]
    .flatMap((pattern) => Array.from(text.matchAll(pattern), (match) => match.at(-1)!))
    .filter((one) => one.length >= LEAST_SEARCHED && isMixed(one) && !PLACEHOLDER.test(one));

export const allKeysIn = (text: string) => [...tokensIn(text), ...passwordsIn(text)];

/** Where such a value may stand in code or prose: in quotes, in a URL, as a default, or behind an option as in `-pVALUE`. */
export function candidatesIn(text: string): string[] {
  if (isBinary(text)) return [];
  const words = [...new Set(text.match(/[^\s"'`,;(){}<>]{6,200}/g))].filter(isMixed);
  const parts = words.flatMap((word) => [word, ...word.split(/:-|[=:/?&]/), word.replace(/^-\w|\.$/, '')]);
  return [...new Set([...valuesIn(text), ...parts.filter((part) => part.length >= LEAST_BYTES)])];
}

/** Text in base64, which may be wrapped, in hexadecimal or with percent escapes, and what it stands for. */
export function encodedIn(text: string): [encoded: string, plain: string][] {
  return ENCODINGS.flatMap(([pattern, decode]) =>
    [...new Set(text.match(pattern))].flatMap((encoded): [string, string][] => {
      const plain = decode(encoded);
      return /^[\s -~]+$/.test(plain) ? [[encoded, plain]] : [];
    }),
  );
}

export function linesIn(text: string): string[] {
  const lines = isBinary(text) ? [] : text.slice(0, READ_BYTES).split('\n');
  return [...new Set(lines.map((line) => line.trim()).filter((line) => line.length >= LEAST_LINE_LENGTH))];
}
