import type { FileChange, IgnoredCopies } from '../../shared/snapshots';
import { onDisk, statOf, toBytes, toText, type BytePath } from '../base/byte-paths';
import { readPart } from '../base/read-part';
import { nextSlice, sliceIsOver } from '../base/scheduling';
import { sampleTest, type Store } from '../snapshots';
import type { IgnoredNames } from './ignored-names';

/** Of a larger turn only a part is read, so nothing is known to be copied nowhere. */
const MOST_FILES = 200;
const LARGEST_FILE = 512 * 1024;
const MOST_DELETED_LINES = 10_000;

const linesOf = (text: string) => text.split('\n').map((line) => line.trim());

/** Where a turn's `changes` in one folder copy its ignored files, and which of those went without being copied. */
export async function findIgnoredCopies(
  store: Store,
  names: IgnoredNames,
  { root, prefix, changes }: { root: string; prefix: string; changes: FileChange[] },
): Promise<IgnoredCopies> {
  const read = changes.slice(0, MOST_FILES);
  let isWhole = read.length === changes.length;
  const [earlier, written] = [new Set<string>(), new Map<string, string[]>()];
  for (const { path, before, after, binary, removed } of read) {
    const file = onDisk(root, toBytes(path.slice(prefix.length)));
    const textOf = async (blob: string) => linesOf((await store.bytes(blob)).toString('latin1'));
    if (!after && (binary || removed > MOST_DELETED_LINES)) continue;
    if ((statOf(file)?.size ?? 0) > LARGEST_FILE) {
      isWhole = false;
      if (!before) written.set(path, linesOf(readPart(file, 0, LARGEST_FILE) ?? ''));
      continue;
    }
    for (const line of before ? await textOf(before.blob) : []) earlier.add(line);
    if (after) written.set(path, await textOf(after.blob));
  }

  const copies = new Map<BytePath, string[]>((isWhole ? await names.sampledAndGone() : []).map((from) => [from, []]));
  // A compiler's output has the words of its source, which a turn may move or reformat.
  let wasThere: ReturnType<typeof sampleTest> | undefined;
  for (const [path, lines] of written) {
    if (sliceIsOver()) await nextSlice();
    const holds = sampleTest(lines.filter((line) => !earlier.has(line)));
    for (const [from, sample] of names.samples)
      if (holds(sample) && !(wasThere ??= sampleTest([...earlier]))(sample))
        copies.set(from, [...(copies.get(from) ?? []), path]);
  }
  return [...copies].map(([from, to]) => ({ from: prefix + toText(from), to }));
}
