import { readdir } from 'node:fs/promises';
import { crc32 } from 'node:zlib';
import { toBytes, type BytePath } from '../../base/byte-paths';
import { readPart } from '../../base/read-part';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import { isKind, liesInOutput, looksLikeLog } from '../capture/output-names';
import { endOf, LONG_SAMPLED_BYTES, SECTION_BYTES, sectionTest, sizeAt, valuesIn, versionOf } from '../capture/samples';
import { liesInBusyFolder } from '../capture/settings-names';
import { isNamedLike, LEAST_ROW_BYTES, rowsTest } from '../capture/shapes';
import { readLines } from '../objects/lines';
import type { Objects } from '../objects/objects';
import { readSnapshot } from '../objects/snapshot';
import { entryFinder, MODE } from '../objects/trees';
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

/** The bytes by which the undone turns have shortened a file that is still there. */
function cutFrom({ file, version, wasWritten }: IgnoredSource) {
  const now = versionOf(file);
  return wasWritten && now ? Math.max(0, sizeAt(version) - sizeAt(now)) : 0;
}

/** Rows may have left a long file although it has grown. */
const wasRewritten = ({ file, version, sample, wasWritten }: IgnoredSource) =>
  wasWritten && sample.end !== undefined && sample.end !== endOf(file, sizeAt(version));

/** So many bytes of rows in a long file's shape are taken for that file's. */
async function leastRowBytes(source: IgnoredSource, wanted: Set<number>) {
  // An export that was run again has none of its old rows, and was not cut.
  const wasCut = wasRewritten(source) && source.sample.sections.some(await keptTest(source.file, wanted));
  return Math.min(wasCut ? TELLING_BYTES : LEAST_ROW_BYTES, cutFrom(source) / 2 || Infinity);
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

/** Whether what no sample has read of a source is gone, in whole or in part. */
async function lostUnread(source: IgnoredSource, wanted: Set<number>) {
  const { path, file, version, sample } = source;
  const [name, isDirectory] = [toBytes(path), path.endsWith('/')];
  const isBusy = liesInBusyFolder(isDirectory ? toBytes(`${path}file`) : name);
  const isBuilt = liesInOutput(name) && (isDirectory || isKind(name, 'bundled', 'compiled'));
  // Shapes say little, and these come and go all the time.
  if (!sample.shapes || looksLikeLog(name) || isBuilt || isBusy) return false;
  if (isDirectory) return (await readdir(file).catch(() => [])).length < sizeAt(version);
  if (cutFrom(source) > 0 || wasRewritten(source) || sizeAt(version) - sizeAt(versionOf(file)) > SECTION_BYTES)
    return true;
  return !sample.sections.some(await keptTest(file, wanted));
}

const keptTest = (file: string, wanted: Set<number>) =>
  sectionTest(readPart(file, 0, 2 * LONG_SAMPLED_BYTES) ?? '', wanted);

/** The `destroying` steps that take out a copy of an ignored file which no longer has that content, and those files. */
export async function findCopies(
  { objects }: PlanContext,
  { steps, destroying }: Record<'steps' | 'destroying', FileStep[]>,
  sources: IgnoredSource[],
) {
  const changed = [];
  for (const source of sources) {
    if (sliceIsOver()) await nextSlice();
    if (versionOf(source.file) !== source.version) changed.push(source);
  }
  const [suspects, originals] = [new Set<FileStep>(), new Set<BytePath>()];
  const wanted = new Set(
    changed.flatMap(({ sample }) => [...sample.sections, sample.lines ?? [], sample.values ?? []].flat()),
  );
  const wasVisible = visibleTest(
    objects,
    steps.map(({ path }) => path),
    wanted,
  );
  const unread = new Map<IgnoredSource, number>();
  for (const source of changed)
    if (await lostUnread(source, wanted)) unread.set(source, await leastRowBytes(source, wanted));
  for (const step of changed.length > 0 ? destroying : []) {
    if (sliceIsOver()) await nextSlice();
    const lost = [...(await lostLines(objects, step))];
    const [isLost, areRows] = [await sectionTest(lost.join('\n'), wanted), rowsTest(unread.size > 0 ? lost : [])];
    const byChecksum = new Map(lost.map((line) => [crc32(line), line]));
    const words = valuesIn(lost.join('\n'));
    const hasValuesOf = async ({ path, file, sample, snapshot }: IgnoredSource) => {
      const shared = sample.values?.filter((one) => words.has(one)) ?? [];
      if (shared.length === 0 || liesInBusyFolder(toBytes(path))) return false;
      const isKept = await keptTest(file, wanted);
      let weight = 0;
      for (const one of shared)
        if (!isKept([one]) && !(await wasVisible(snapshot, [one]))) weight += weightOf(words.get(one)!);
      return weight >= TELLING_WEIGHT;
    };
    const hasLinesOf = async (source: IgnoredSource) => {
      const { file, sample, snapshot } = source;
      const shared = sample.lines?.filter((one) => byChecksum.has(one)) ?? [];
      if (bytesOf(shared.map((one) => byChecksum.get(one)!)) < LEAST_BYTES) return false;
      const [isKept, taken] = [await keptTest(file, wanted), [] as string[]];
      // What the original still has, such as a header row, counts neither way.
      let rest = bytesOf(lost);
      for (const one of shared) {
        if (isKept([one])) rest -= byChecksum.get(one)!.length;
        else if (!(await wasVisible(snapshot, [one]))) taken.push(byChecksum.get(one)!);
      }
      return (
        bytesOf(taken) >= Math.max(LEAST_BYTES, Math.min(TELLING_BYTES, rest / 2, cutFrom(source) / 2 || Infinity))
      );
    };
    const isCopyOf = async (source: IgnoredSource) => {
      const { path, file, sample, snapshot } = source;
      const shapes = unread.has(source) ? sample.shapes! : [];
      if (path.endsWith('/')) return !step.after && isNamedLike(shapes, step.path);
      if (shapes.length > 0 && areRows(shapes, unread.get(source)!)) return true;
      if ((await hasLinesOf(source)) || (await hasValuesOf(source))) return true;
      const sections = sample.sections.filter(isLost);
      const isKept = sections.length > 0 && (await keptTest(file, wanted));
      for (const section of sections)
        if (isKept && !isKept(section) && !(await wasVisible(snapshot, section))) return true;
      return false;
    };
    for (const source of changed) {
      if (!(await isCopyOf(source))) continue;
      suspects.add(step);
      originals.add(toBytes(source.path));
    }
  }
  return { suspects: [...suspects], originals: [...originals] };
}
