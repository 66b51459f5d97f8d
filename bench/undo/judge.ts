// Judges a restore's result with other means than the merge's own: other parsers, and plain sets of lines.
import { parse as parseJson, type ParseError } from 'jsonc-parser';
import { parseSync } from 'vite';
import { parseAllDocuments } from 'yaml';
import type { FileChange } from '../../shared/snapshots';
import type { Store } from '../../electron/snapshots';

function errorsIn(path: string, text: string): number {
  if (/\.[cm]?[jt]sx?$/.test(path)) return parseSync(path, text).errors.length;
  if (/\.ya?ml$/.test(path)) return parseAllDocuments(text).flatMap(({ errors }) => errors).length;
  const errors: ParseError[] = [];
  if (path.endsWith('.json')) parseJson(text, errors);
  return errors.length;
}

export async function parsesWorse(store: Store, changes: FileChange[]): Promise<string[]> {
  const worse = [];
  for (const { path, before, after } of changes) {
    if (!before || !after) continue;
    const errors = async (blob: string) => errorsIn(path, (await store.bytes(blob)).toString());
    if ((await errors(after.blob)) > (await errors(before.blob))) worse.push(path);
  }
  return worse;
}

/** What is left of a list once each item of another has taken one equal item away. */
function without(items: string[], others: string[]): string[] {
  const counts = new Map<string, number>();
  for (const other of others) counts.set(other, (counts.get(other) ?? 0) + 1);
  return items.filter((item) => counts.set(item, (counts.get(item) ?? 0) - 1).get(item)! < 0);
}

const wordsOf = (lines: string[]) => lines.flatMap((line) => line.match(/\w+/g) ?? []);

/** The lines that were written after the snapshot `since`, and whose new words the result lacks. */
export async function laterLinesLost(
  store: Store,
  since: string,
  now: string,
  changes: FileChange[],
): Promise<string[]> {
  const later = new Map((await store.changes(since, now)).map((change) => [change.path, change]));
  const lost = [];
  for (const { path, oldPath, before, after, binary } of changes) {
    const change = later.get(oldPath ?? path);
    if (!change || binary) continue;
    const read = async (blob?: string) => (await store.lines(blob)).map((line) => line.trim().replace(/,$/, ''));
    const [old, present, result] = [await read(change.before?.blob), await read(before?.blob), await read(after?.blob)];
    const written = without(present, old);
    // A line that both sides edited stands in the result with the words of both.
    const missing = without(written, result);
    const words = without(without(wordsOf(written), wordsOf(without(old, present))), wordsOf(result));
    const isMerged = (line: string) =>
      without(result, present).length > 0 && !wordsOf([line]).some((word) => words.includes(word));
    lost.push(...missing.filter((line) => /\w/.test(line) && !isMerged(line)).map((line) => `${path}: ${line}`));
  }
  return lost;
}
