import type { Git } from '../../git';
import type { Objects } from './objects';

/**
 * Copies blobs from one of the user's repositories into the store, compressed as they are, unless they have another
 * size than the given one. Returns the sizes of those that have arrived.
 */
export async function copyBlobs(from: Git, objects: Objects, blobs: { id: string; size: number }[]) {
  if (blobs.length === 0) return new Map<string, number>();
  const lines = (ids: string[]) => `${ids.join('\n')}\n`;
  const sizes = await from.lines(['cat-file', '--buffer', '--batch-check=%(objectsize)'], {
    input: lines(blobs.map(({ id }) => id)),
  });
  const ids = blobs.filter(({ size }, index) => String(size) === sizes[index]).map(({ id }) => id);
  if (ids.length === 0) return new Map<string, number>();

  await objects.packing.run(async () => {
    const source = from.start(['pack-objects', '--stdout', '--quiet', '--window=0', '--compression=1']);
    source.child.stdin.end(lines(ids));
    await objects
      .addPack(async (write) => {
        for await (const bytes of source.child.stdout) await write(bytes as Buffer);
      })
      .finally(() => source.cancel());
  });
  return objects.storedSizes(ids);
}
