import { randomUUID } from 'node:crypto';
import { styleText } from 'node:util';
import { shellQuote } from '../../../shared/shell-quote';

/** Stands for ESC in Turnwise's own colours until they are printed. No text from elsewhere can hold it. */
const OWN_ESCAPE = randomUUID();

/** Prompts, names and paths come from agents and files. Their escape bytes must not drive the user's terminal. */
export const printable = (text: string) => text.replace(/[\0-\x08\x0b-\x1f\x7f-\x9f]/g, '\ufffd');

/** A name or path in a list. A line break would forge another entry, and an override would show it backwards. */
export const listEntry = (name: string) => printable(name).replace(/[\n\u202d\u202e]/g, '\ufffd');

export const oneLine = (text: string, length = 200) => {
  const line = listEntry(text.trim().replace(/\s+/g, ' '));
  return line.length > length ? `${line.slice(0, length - 1)}…` : line;
};

/** For a command that the user is to copy into a shell. */
export const shellWord = (text: string) => (/^[\w./@+-]+$/.test(text) ? text : shellQuote(text));

/** JSON leaves these bare, and a terminal would act on them. Escaped, they parse to the same value. */
export const toJson = (value: unknown, indent?: number) =>
  JSON.stringify(value ?? null, null, indent).replace(
    /[\x7f-\x9f]/g,
    (byte) => `\\u00${byte.charCodeAt(0).toString(16)}`,
  );

const safeLine = (text: string) => `${printable(text).replaceAll(OWN_ESCAPE, '\x1b')}\n`;

export const say = (message: string): void => void process.stderr.write(safeLine(message));

/** Prints a command's result: as JSON if that was asked for, and else as `text`, if there is any. */
export function print(options: { json?: boolean }, value: unknown, text = ''): void {
  if (options.json) process.stdout.write(`${toJson(value, 2)}\n`);
  else if (text) process.stdout.write(safeLine(text));
}

/** For text that goes to `print` or `say`. */
export const colored = (color: Parameters<typeof styleText>[0], text: string) =>
  process.stdout.isTTY && process.stdout.hasColors()
    ? styleText(color, '\0').replaceAll('\x1b', OWN_ESCAPE).split('\0').join(text)
    : text;
