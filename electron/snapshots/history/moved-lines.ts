// Lines that a turn added, that later work took out of their file, and that another file has gained since.
import { createHash } from 'node:crypto';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import { MAX_SHOWN_BYTES } from '../diff/changes';
import { essenceOf, isMoved, isTelling } from '../lines/moves';
import { readLines } from '../objects/lines';
import type { Objects } from '../objects/objects';
import type { FileHistory, FolderHistory, LostLines, Span } from './history';

export interface MovedLines {
  /** The turn's name for the file. */
  from: string;
  to: string[];
  /** Nothing else of the turn's is missing from that file. */
  isAll: boolean;
}

type Blob = string | undefined;

const blobAfter = (file: FileHistory, step: number): Blob => file.findLast((one) => one.step <= step)?.version?.blob;

function counter(lines: string[]) {
  const counts = new Map<string, number>();
  for (const line of lines) counts.set(line, (counts.get(line) ?? 0) + 1);
  return (line: string) => counts.get(line) ?? 0;
}

/** None for a binary file, or one that is too large to read by lines. */
async function readEssence(objects: Objects, blob: Blob): Promise<string[]> {
  if (sliceIsOver()) await nextSlice();
  const [size = 0] = blob ? await objects.sizes([blob]) : [];
  const lines = size > MAX_SHOWN_BYTES ? [] : await readLines(objects, blob);
  return lines.some((line) => line.includes('\0')) ? [] : lines.flatMap((line) => essenceOf(line) ?? []);
}

/** A file's versions around a turn and now, and around each restore since. */
interface Versions {
  before: Blob;
  after: Blob;
  now: Blob;
  restores: [Blob, Blob][];
}

/** Null unless the turn changed the file, and so did later work. */
function versionsOf(file: FileHistory, step: number, steps: Span[]): Versions | null {
  if (!file.some((one) => one.step === step)) return null;
  const later = file.filter((one) => one.step > step);
  const restores = later.filter((one) => steps[one.step]!.by.kind === 'restore');
  if (restores.length === later.length) return null;
  return {
    before: blobAfter(file, step - 1),
    after: blobAfter(file, step),
    now: blobAfter(file, Infinity),
    restores: restores.map((one) => [blobAfter(file, one.step - 1), one.version?.blob]),
  };
}

async function findLost(objects: Objects, { before, after, now, restores }: Versions): Promise<LostLines> {
  const countsIn = async (blob: Blob) => counter(await readEssence(objects, blob));
  const [old, lines] = [await readEssence(objects, before), await readEssence(objects, after)];
  const [inOld, inAfter, inNow] = [counter(old), counter(lines), await countsIn(now)];
  const missing = (line: string) => (inAfter(line) > inOld(line) ? inAfter(line) - inNow(line) : 0);
  const lost = new Map(lines.flatMap((line) => (missing(line) > 0 ? [[line, missing(line)]] : [])));
  for (const [from, to] of lost.size > 0 ? restores : []) {
    const [inFrom, inTo] = [await countsIn(from), await countsIn(to)];
    for (const [line, times] of lost) lost.set(line, times - inFrom(line) + inTo(line));
  }
  const blocks: string[][] = [[]];
  for (const line of lines) {
    if ((lost.get(line) ?? 0) > 0) blocks.at(-1)!.push(line);
    else if (blocks.at(-1)!.length > 0) blocks.push([]);
  }
  return { blocks: blocks.filter(isTelling), onlyAdded: old.every((line) => inAfter(line) >= inOld(line)) };
}

/** Those of `lines` that a file has more often `now` than in any of its `earlier` versions. */
async function findGained(objects: Objects, lines: Set<string>, now: Blob, earlier: Blob[]) {
  const held = (await readEssence(objects, now)).filter((line) => lines.has(line));
  const inNow = counter(held);
  let gained = [...new Set(held)];
  for (const blob of gained.length > 0 ? new Set(earlier) : []) {
    const inEarlier = counter(await readEssence(objects, blob));
    gained = gained.filter((line) => inNow(line) > inEarlier(line));
  }
  return new Set(gained);
}

const stepOf = (steps: Span[], turn: number) => steps.findIndex(({ by }) => by.kind === 'turn' && by.n === turn);

/** A folder's files that have changed since a turn, with their versions around it. */
async function changedSince(
  history: FolderHistory,
  turn: number,
  prefix: string,
  blobAt?: (path: string) => Promise<Blob>,
) {
  const step = stepOf(await history.steps(), turn);
  const found = [];
  for (const file of (await history.files()).filter((one) => one.at(-1)!.step > step)) {
    const { path, version } = file.at(-1)!;
    const now = blobAt ? await blobAt(path) : version?.blob;
    found.push({ file, path: prefix + path, now, earlier: [blobAfter(file, step - 1), blobAfter(file, step)] });
  }
  return found;
}

/** `blobAt` gives the files to look in, where they are not those that the history ends with. */
export async function findMovedLines(
  objects: Objects,
  history: FolderHistory,
  turn: number,
  blobAt?: (path: string) => Promise<Blob>,
): Promise<MovedLines[]> {
  const { lostLines, gainedLines } = history.history.cache;
  const [steps, files] = [await history.steps(), await history.files()];
  const step = stepOf(steps, turn);
  if (step < 0) return [];

  const sources = [];
  const hash = createHash('sha1');
  for (const file of files) {
    const versions = versionsOf(file, step, steps);
    if (!versions) continue;
    const key = JSON.stringify(versions);
    const { blocks, onlyAdded } = lostLines.get(key) ?? lostLines.set(key, await findLost(objects, versions)).get(key)!;
    if (blocks.length === 0) continue;
    hash.update(blocks.join('\n'));
    const isPlain = onlyAdded && versions.restores.length === 0;
    sources.push({ file, blocks, isPlain, left: new Set(blocks), to: [] as string[] });
  }
  if (sources.length === 0) return [];

  const [lines, digest] = [new Set(sources.flatMap(({ blocks }) => blocks.flat())), hash.digest('base64')];
  const changed = await changedSince(history, turn, '', blobAt);
  for (const [prefix, other] of await history.others()) changed.push(...(await changedSince(other, turn, prefix)));
  for (const { file, path, now, earlier } of changed) {
    if (!now || earlier.includes(now)) continue;
    const key = [digest, now, ...earlier].join();
    const gained =
      gainedLines.get(key) ?? gainedLines.set(key, await findGained(objects, lines, now, earlier)).get(key)!;
    for (const source of gained.size > 0 ? sources : []) {
      const moved = source.file === file ? [] : source.blocks.filter((block) => isMoved(block, gained));
      if (moved.length > 0) source.to.push(path);
      for (const block of moved) if (block.every((line) => gained.has(line))) source.left.delete(block);
    }
  }
  return sources.flatMap(({ file, to, isPlain, left }) =>
    to.length > 0 ? { from: file.find((one) => one.step === step)!.path, to, isAll: isPlain && left.size === 0 } : [],
  );
}
