import { createHash } from 'node:crypto';
import type { Chart, StoredChart } from '../../../shared/memory';
import { Refusal } from '../../base/refusal';

const LIMITS = { question: 2000, details: 20_000, files: 100 };
/** YAML allows a key no more. */
const MAX_PATH = 1000;

export const sha256 = (content: string | Buffer) => createHash('sha256').update(content).digest('hex');

/** A question is a heading, so it is one line. */
export function cleanQuestion(text: string): string {
  if (text.length > LIMITS.question) throw new Refusal(`A question can have at most ${LIMITS.question} characters.`);
  const question = text
    .toWellFormed()
    .split(/[\r\n\0\u2028\u2029]/)
    .map((line) => line.trim())
    .filter(Boolean)
    .join(' ');
  if (!question) throw new Refusal('The question is empty.');
  return question;
}

export function requireFileCount(count: number): void {
  if (count === 0) throw new Refusal('A chart needs at least one file that answers its question.');
  if (count > LIMITS.files) throw new Refusal(`A chart can have at most ${LIMITS.files} files.`);
}

/** Only on Windows does a colon name a drive or a stream, and a backslash part folders. */
function strays(file: string) {
  const [banned, separator] = process.platform === 'win32' ? [/[:\0]/, /[\\/]/] : [/\0/, '/'];
  return banned.test(file) || file.split(separator).some((part) => /^(|\.\.?|\.git)$/i.test(part));
}

/** Checks a chart from any source, and names it. */
export function makeChart(draft: Omit<Chart, 'id'>): StoredChart {
  const question = cleanQuestion(draft.question);
  const details = draft.details.toWellFormed().replace(/\r\n?/g, '\n').replaceAll('\0', '').trim();
  if (details.length > LIMITS.details) throw new Refusal(`Details can have at most ${LIMITS.details} characters.`);
  const files = Object.entries(draft.files);
  requireFileCount(files.length);
  for (const [file, hash] of files) {
    if (strays(file)) throw new Refusal(`${file} is not a path within the checkout's files.`);
    if (JSON.stringify(file).length > MAX_PATH) throw new Refusal(`A path can have at most ${MAX_PATH} characters.`);
    if (!/^[0-9a-f]{64}$/.test(hash)) throw new Refusal(`The fingerprint of ${file} is not a SHA-256.`);
  }
  const id = sha256(question).slice(0, 8);
  const version = sha256(JSON.stringify([question, details, files.map(String).sort()])).slice(0, 8);
  return { ...draft, id, key: `${id}-${version}`, question, details };
}
