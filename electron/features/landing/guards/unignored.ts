// What was only in ignored files may be a secret. Only content counts, so it is all one whether it was moved, copied,
// linked or typed into what lands, and in which session of the project.
import { join } from 'node:path';
import type { Unignored } from '../../../../shared/landing';
import { statOf, toText, type BytePath } from '../../../base/byte-paths';
import { nextSlice, sliceIsOver } from '../../../base/scheduling';
import type { UserGit } from '../../../git';
import { listTree, type Version } from '../repository/trees';
import { candidatesIn, fingerprint, headOf, linesIn } from '../secrets/fingerprints';
import { ignoredContentsOf, readStart, recordIgnoredOfCheckout, type IgnoredContent } from '../secrets/record';
import type { LandingContext } from '../work/context';

const SEARCHED_BYTES = 1 << 20;
const BATCH_BYTES = 32 << 20;
const LEAST_LINES = 3;
const LFS = /^version https:\/\/git-lfs/;
/** A file in LFS is known by its size, unless that is so small that others have it too. */
const LFS_SIZE = /^version https:\/\/git-lfs[^]{0,200}\nsize (\d{5,})\n/;

export interface Published {
  /** The versions that new commits get. */
  files: [BytePath, Version][];
  /** The commit that those go on, which may bring others along. */
  start: string;
  /** What the branch and its base have already. */
  tips: string[];
}

/** The start of each blob among `ids`, or only the size of a large one. */
async function* readBlobs(git: UserGit, ids: string[]): AsyncGenerator<[blob: string, text: string, size?: string]> {
  const inputOf = (some: string[]) => ({ input: some.map((id) => `${id}\n`).join('') });
  const batches: { blob: string; size: number }[][] = [];
  let room = 0;
  for (const line of await git.lines(['cat-file', '--batch-check'], inputOf(ids))) {
    const [blob = '', type, size] = line.split(' ');
    if (type === 'blob' && Number(size) > BATCH_BYTES) yield [blob, '', size];
    if (type !== 'blob' || Number(size) > BATCH_BYTES) continue;
    if (room <= 0) {
      batches.push([]);
      room = BATCH_BYTES;
    }
    batches.at(-1)!.push({ blob, size: Number(size) });
    room -= Number(size);
  }
  for (const batch of batches) {
    const { output } = await git.run(['cat-file', '--batch'], inputOf(batch.map(({ blob }) => blob)));
    let end = -1;
    for (const { blob, size } of batch) {
      if (sliceIsOver()) await nextSlice();
      const start = output.indexOf('\n', end + 1) + 1;
      end = start + size;
      yield [blob, output.toString('latin1', start, Math.min(end, start + SEARCHED_BYTES))];
    }
  }
}

const lineOf = (value: string, text: string) => text.slice(0, text.indexOf(value)).split('\n').length;

function indexBy(rows: IgnoredContent[], keysOf: (row: IgnoredContent) => string[]) {
  const index = new Map<string, IgnoredContent>();
  for (const row of rows) for (const key of keysOf(row)) if (!index.has(key)) index.set(key, row);
  return index;
}

/** Those of `texts` that no file of `tips` holds. */
async function newAmong(git: UserGit, tips: string[], texts: string[]): Promise<string[]> {
  const args = ['grep', '--fixed-strings', '--no-color', '--no-line-number', '--no-column', '-I', '-h', '-f', '-'];
  const input = Buffer.from(texts.join('\n'), 'latin1');
  const { output } = await git.with({ LC_ALL: 'C' }).run([...args, ...tips, '--'], { input, expect: [0, 1] });
  return texts.filter((text) => !output.includes(text, 0, 'latin1'));
}

export async function findUnignored(context: LandingContext, { files, start, tips }: Published): Promise<Unignored[]> {
  const { git, main, session } = context;
  if (session.row.ownWorktree) await recordIgnoredOfCheckout(session, main);
  const rows = ignoredContentsOf(session).sort((a, b) => a.path.length - b.path.length);
  if (rows.length === 0) return [];
  const byHead = indexBy(rows, ({ isPrivate, head, size }) => (isPrivate ? [head, String(size)] : []));
  const [byValue, byLine] = [indexBy(rows, ({ secrets }) => secrets), indexBy(rows, ({ lines }) => lines)];

  const paths = new Map<string, string[]>();
  const add = (blob: string, path: string) => paths.set(blob, [...(paths.get(blob) ?? []), path]);
  for (const line of await git.lines(['rev-list', '--objects', start, '--not', ...tips, '--'])) {
    const at = line.indexOf(' ');
    if (at > 0) add(line.slice(0, at), line.slice(at + 1));
  }
  for (const [path, version] of files) if (version) add(version.blob, toText(path));

  /** Each needs `least` of its `texts` to be new. With none, the file is the ignored one. */
  const suspects: { blob: string; from: string; texts: string[]; least: number; line?: number }[] = [];
  for await (const [blob, stored, size] of readBlobs(git, [...paths.keys()])) {
    const lfsSize = LFS_SIZE.exec(stored)?.[1];
    // The worktree has what a pointer stands for.
    const onDisk = LFS.test(stored) && join(session.row.cwd, paths.get(blob)!.at(-1)!);
    const text = (onDisk && statOf(onDisk)?.isFile() && (await readStart(onDisk, SEARCHED_BYTES))) || stored;
    const whole = byHead.get(size ?? lfsSize ?? headOf(text) ?? '');
    if (whole) suspects.push({ blob, from: whole.path, texts: [], least: 0 });
    for (const value of byValue.size > 0 ? candidatesIn(text) : []) {
      const from = byValue.get(fingerprint(value))?.path;
      if (from) suspects.push({ blob, from, texts: [value], least: 1, line: lineOf(value, text) });
    }
    const shared = new Map<IgnoredContent, string[]>();
    for (const line of byLine.size > 0 ? linesIn(text) : []) {
      const row = byLine.get(fingerprint(line));
      if (row) shared.set(row, [...(shared.get(row) ?? []), line]);
    }
    for (const [{ path: from, lines }, texts] of shared) {
      const least = Math.max(LEAST_LINES, Math.floor(lines.length / 2) + 1);
      if (texts.length >= least) suspects.push({ blob, from, texts, least });
    }
  }
  if (suspects.length === 0) return [];

  const texts = [...new Set(suspects.flatMap((one) => one.texts))];
  const fresh = new Set(texts.length > 0 ? await newAmong(git, tips, texts) : []);
  const trees = await Promise.all(tips.map((tip) => listTree(git, tip)));
  const held = new Set(trees.flatMap((tree) => [...tree.values()].map((version) => version?.blob)));
  const found = new Map<string, Unignored>();
  for (const { blob, from, texts, least, line } of suspects) {
    if (held.has(blob) || texts.filter((text) => fresh.has(text)).length < least) continue;
    // An ignored file lands under its own name only after `git add`. That may have been `--all`, so its keys still count.
    for (const path of paths.get(blob)!.filter((one) => one !== from || line))
      if (!found.has(path)) found.set(path, { path, from, ...(line && { line }) });
  }
  return [...found.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}
