import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { storeGit } from '../../git';
import type { Objects } from './objects';

/**
 * Copies blobs from a folder of git objects into the store, compressed as they are, unless they have another size than
 * the given one. Returns those that it has copied.
 */
export async function copyBlobs<Blob extends { id: string; size: number }>(
  from: string,
  objects: Objects,
  blobs: Blob[],
) {
  if (blobs.length === 0) return [];
  const git = storeGit(objects.dir, from);
  const idsOf = (some: Blob[]) => ({ input: `${some.map(({ id }) => id).join('\n')}\n` });
  const sizes = await git.lines(['cat-file', '--buffer', '--batch-check=%(objectsize)'], idsOf(blobs));
  const fitting = blobs.filter(({ size }, index) => String(size) === sizes[index]);
  if (fitting.length === 0) return [];

  const pack = join(objects.dir, 'objects', 'pack', 'pack');
  await objects.packing.run(async () => {
    try {
      const name = await git.text(['pack-objects', '--quiet', '--window=0', '--compression=1', pack], idsOf(fitting));
      objects.onGrowth?.((await stat(`${pack}-${name}.pack`)).size);
    } catch (error) {
      await objects.removePartialPacks();
      throw error;
    }
  });
  return fitting;
}
