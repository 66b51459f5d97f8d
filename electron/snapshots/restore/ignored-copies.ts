import { crc32 } from 'node:zlib';
import { toBytes, type BytePath } from '../../base/byte-paths';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import { sectionTest, wordsByChecksum } from '../capture/samples';
import { liesInBusyFolder } from '../capture/settings-names';
import { isNamedLike, LEAST_ROW_BYTES, rowsTest } from '../capture/shapes';
import { readLines } from '../objects/lines';
import type { Objects } from '../objects/objects';
import { readSnapshot } from '../objects/snapshot';
import { entryFinder, MODE } from '../objects/trees';
import { ChangedSource, checksumsIn } from './changed-source';
import { lostLines } from './lost-lines';
import type { FileStep, PlanContext } from './plan';
import type { IgnoredSource } from './restore';

/** So many bytes of a file's very lines are no chance. Fewer count if they are most of what goes, and no mere brackets. */
const TELLING_BYTES = 256;
const LEAST_BYTES = 12;
/** One key is enough, but not a port. A date or a word such as `user1` says little. */
const TELLING_WEIGHT = 9;
const DATE = /^(19|20)\d\d([01]\d[0-3]\d)?$/;
const weightOf = (word: string) => (/(\d.*){3}/.test(word) && !DATE.test(word) ? word.length : 0.5);

const bytesOf = (lines: string[]) => lines.reduce((sum, line) => sum + line.length, 0);

/** What a step takes out of its file. */
interface Removed {
  bytes: number;
  lines: Map<number, string>;
  words: Map<number, string>;
  holds: (section: number[]) => boolean;
  wasVisible: ReturnType<typeof visibleTest>;
}

/** Whether a snapshot had a section in one of these files. A compiler's output has the words of its source. */
function visibleTest(objects: Objects, paths: BytePath[], wanted: Set<number>) {
  const tests = new Map<string, Awaited<ReturnType<typeof sectionTest>>[]>();
  return async (snapshot: string, section: number[]) => {
    if (!tests.has(snapshot)) {
      const find = entryFinder(objects, (await readSnapshot(objects, snapshot)).files);
      const ofFiles = [];
      for (const path of paths) {
        const entry = await find(path);
        if (entry && entry.mode !== MODE.tree)
          ofFiles.push(await sectionTest((await readLines(objects, entry.id)).join('\n'), wanted));
      }
      tests.set(snapshot, ofFiles);
    }
    return tests.get(snapshot)!.some((holds) => holds(section));
  };
}

/** Whether a section of a sample is left only in what the step takes out. */
const isOnlyThere = async ({ wasVisible }: Removed, source: ChangedSource, section: number[]) =>
  !(await source.keptTest())(section) && !(await wasVisible(source.sampled.snapshot, section));

async function hasSectionOf(removed: Removed, source: ChangedSource) {
  for (const section of source.sampled.sample.sections.filter(removed.holds))
    if (await isOnlyThere(removed, source, section)) return true;
  return false;
}

async function hasValuesOf(removed: Removed, source: ChangedSource) {
  if (liesInBusyFolder(source.filePath)) return false;
  let weight = 0;
  for (const one of source.sampled.sample.values ?? []) {
    const word = removed.words.get(one);
    if (word && (await isOnlyThere(removed, source, [one]))) weight += weightOf(word);
  }
  return weight >= TELLING_WEIGHT;
}

async function hasLinesOf(removed: Removed, source: ChangedSource) {
  const shared = source.sampled.sample.lines?.filter((one) => removed.lines.has(one)) ?? [];
  if (bytesOf(shared.map((one) => removed.lines.get(one)!)) < LEAST_BYTES) return false;
  let [taken, rest] = [0, removed.bytes];
  for (const one of shared) {
    const { length } = removed.lines.get(one)!;
    // What the original still has, such as a header row, counts neither way.
    if ((await source.keptTest())([one])) rest -= length;
    else if (await isOnlyThere(removed, source, [one])) taken += length;
  }
  return taken >= Math.max(LEAST_BYTES, Math.min(TELLING_BYTES, rest / 2, source.cutBytes / 2 || Infinity));
}

/** So many bytes of rows in a long file's shape are taken for that file's. Null if shapes say nothing of it. */
async function leastRowBytes(source: ChangedSource) {
  const { shapes, sections } = source.sampled.sample;
  if (!shapes || source.isOutput || liesInBusyFolder(source.filePath) || !(await source.lostUnread())) return null;
  // An export that was run again has none of its old rows, and was not cut.
  const wasCut = source.wasRewritten && sections.some(await source.keptTest());
  return Math.min(wasCut ? TELLING_BYTES : LEAST_ROW_BYTES, source.cutBytes / 2 || Infinity);
}

/** The `destroying` steps that take out a copy of an ignored file which no longer has that content, and those files. */
export async function findCopies(
  { objects }: PlanContext,
  { steps, destroying }: Record<'steps' | 'destroying', FileStep[]>,
  sources: IgnoredSource[],
) {
  const changed = new Map<ChangedSource, number | null>();
  for (const source of await ChangedSource.among(sources)) changed.set(source, await leastRowBytes(source));
  const wanted = new Set([...changed.keys()].flatMap(({ sampled }) => checksumsIn(sampled)));
  const paths = steps.map(({ path }) => path);
  const wasVisible = visibleTest(objects, paths, wanted);

  const [suspects, originals] = [new Set<FileStep>(), new Set<BytePath>()];
  for (const step of changed.size > 0 ? destroying : []) {
    if (sliceIsOver()) await nextSlice();
    const lost = [...(await lostLines(objects, step))];
    const removed = {
      bytes: bytesOf(lost),
      lines: new Map(lost.map((line) => [crc32(line), line])),
      words: wordsByChecksum(lost.join('\n')),
      holds: await sectionTest(lost.join('\n'), wanted),
      wasVisible,
    };
    let areRows: ReturnType<typeof rowsTest> | undefined;
    for (const [source, least] of changed) {
      const { path, sample } = source.sampled;
      const isCopy = source.isDirectory
        ? least !== null && !step.after && isNamedLike(sample.shapes!, step.path)
        : (least !== null && (areRows ??= rowsTest(lost))(sample.shapes!, least)) ||
          (await hasLinesOf(removed, source)) ||
          (await hasValuesOf(removed, source)) ||
          (await hasSectionOf(removed, source));
      if (!isCopy) continue;
      suspects.add(step);
      originals.add(toBytes(path));
    }
  }
  return { suspects: [...suspects], originals: [...originals] };
}
