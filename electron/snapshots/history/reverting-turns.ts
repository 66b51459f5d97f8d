// A later turn that only takes an earlier one back has undone it, as a restore would have. One that rewrites or moves
// its lines has built on it.
import type { FileVersion } from '../../../shared/snapshots';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import { MAX_SHOWN_BYTES } from '../diff/changes';
import { sameVersion } from '../merge/parallel-edits';
import { readLines } from '../objects/lines';
import type { Objects } from '../objects/objects';
import type { FileHistory, FolderHistory } from './history';

/** One step's change to a file: the entry at this index of the file's history. */
type Change = { file: FileHistory; at: number };

/** How much more often each line occurs afterwards. */
type Gains = Map<string, number>;

const sidesOf = ({ file, at }: Change) => [file[at - 1]!.version, file[at]!.version] as const;

/** For each turn's step, the steps of the later turns that took all of it back. */
export async function findRevertingTurns(objects: Objects, history: FolderHistory): Promise<Map<number, number[]>> {
  const steps = await history.steps();
  const changes = new Map<number, Change[]>();
  for (const file of await history.files()) {
    for (const [at, { step }] of file.entries()) {
      if (steps[step]?.by.kind === 'turn') (changes.get(step) ?? changes.set(step, []).get(step)!).push({ file, at });
    }
  }

  const { reverts } = history.history.cache;
  const found = new Map<number, number[]>();
  for (const [step, own] of changes) {
    if (sliceIsOver()) await nextSlice();
    // The history up to a step never changes, so each later turn is compared with this one once.
    const key = `${history.folder.root} ${step} ${steps[step]!.post}`;
    const known = reverts.get(key) ?? reverts.set(key, { until: step, by: [] }).get(key)!;
    for (const { step: later } of own[0]!.file) {
      if (later <= known.until || !changes.has(later)) continue;
      if (await takesBack(objects, own, changes.get(later)!)) known.by.push(later);
      known.until = later;
    }
    if (known.by.length > 0) found.set(step, known.by);
  }
  return found;
}

async function takesBack(objects: Objects, earlier: Change[], later: Change[]): Promise<boolean> {
  const byFile = new Map(later.map((change) => [change.file, change]));
  if (!earlier.every(({ file }) => byFile.has(file))) return false;
  for (const one of earlier) {
    const other = byFile.get(one.file)!;
    if (!returnsToOlder(one, other) && !(await isInverse(objects, one, other))) return false;
  }
  // Lines that it has put into a file that the earlier turn left alone were moved.
  const touched = new Set(earlier.map(({ file }) => file));
  const elsewhere = later.filter(({ file }) => !touched.has(file));
  if (elsewhere.length === 0) return true;
  const added = async (some: Change[]) => {
    const lines = new Set<string>();
    for (const change of some) {
      for (const [line, gain] of (await gainsOf(objects, change)) ?? [])
        if (gain > 0 && /\w/.test(line)) lines.add(line.trim());
    }
    return lines;
  };
  const [own, theirs] = [await added(earlier), await added(elsewhere)];
  return own.size === 0 || [...own].filter((line) => theirs.has(line)).length * 2 < own.size;
}

function returnsToOlder({ file, at }: Change, later: Change) {
  const { version, path } = file[later.at]!;
  return file.slice(0, at).some((older) => older.path === path && sameVersion(older.version, version));
}

async function isInverse(objects: Objects, one: Change, other: Change) {
  // Their sizes rule out nearly all pairs, with no file read.
  if ((await growthOf(objects, one)) !== -(await growthOf(objects, other))) return false;
  const [own, theirs] = [await gainsOf(objects, one), await gainsOf(objects, other)];
  return !!own?.size && own.size === theirs?.size && [...own].every(([line, gain]) => theirs.get(line) === -gain);
}

/** A file that many turns change has many pairs of them. The history's cache holds these versions. */
const sizes = new WeakMap<FileVersion, Promise<number>>();

async function sizesOf(objects: Objects, change: Change): Promise<[before: number, after: number]> {
  const sizeOf = (version: FileVersion | null) => {
    if (version && !sizes.has(version))
      sizes.set(
        version,
        objects.sizes([version.blob]).then(([size]) => size ?? 0),
      );
    return version ? sizes.get(version)! : 0;
  };
  const [before, after] = sidesOf(change);
  return Promise.all([sizeOf(before), sizeOf(after)]);
}

const growthOf = (objects: Objects, change: Change) =>
  sizesOf(objects, change).then(([before, after]) => after - before);

/** Null for a file that is too large to read by lines. */
async function gainsOf(objects: Objects, change: Change): Promise<Gains | null> {
  const [before, after] = sidesOf(change);
  if (Math.max(...(await sizesOf(objects, change))) > MAX_SHOWN_BYTES) return null;
  const gains: Gains = new Map();
  const count = async (version: FileVersion | null, sign: number) => {
    for (const line of await readLines(objects, version?.blob)) gains.set(line, (gains.get(line) ?? 0) + sign);
  };
  await count(before, -1);
  await count(after, 1);
  return new Map([...gains].filter(([, gain]) => gain !== 0));
}
