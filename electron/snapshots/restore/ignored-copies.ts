import { toBytes, type BytePath } from '../../base/byte-paths';
import { readPart } from '../../base/read-part';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import { SAMPLED_BYTES, sectionTest, versionOf } from '../capture/samples';
import { readLines } from '../objects/lines';
import type { Objects } from '../objects/objects';
import { readSnapshot } from '../objects/snapshot';
import { entryFinder, MODE } from '../objects/trees';
import { lostLines } from './lost-lines';
import type { FileStep, PlanContext } from './plan';
import type { IgnoredSource } from './restore';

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
  const wanted = new Set(changed.flatMap(({ sample }) => sample.flat()));
  const wasVisible = visibleTest(
    objects,
    steps.map(({ path }) => path),
    wanted,
  );
  for (const step of wanted.size > 0 ? destroying : []) {
    if (sliceIsOver()) await nextSlice();
    const isLost = await sectionTest([...(await lostLines(objects, step))].join('\n'), wanted);
    for (const { path, file, sample, snapshot } of changed) {
      for (const section of sample.filter(isLost)) {
        const isKept = await sectionTest(readPart(file, 0, 2 * SAMPLED_BYTES) ?? '', wanted);
        if (isKept(section) || (await wasVisible(snapshot, section))) continue;
        suspects.add(step);
        originals.add(toBytes(path));
      }
    }
  }
  return { suspects: [...suspects], originals: [...originals] };
}
