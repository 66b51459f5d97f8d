import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, Refusal } from '../refusal';
import type { Objects } from './objects';
import { isAbsence } from './paths';
import type { SharedLock } from './scheduling';

/** Packs all that the roots reach, except what the pack `beside` holds. Returns the new pack's name. */
async function pack(objects: Objects, roots: string[], beside?: string): Promise<string | undefined> {
  if (roots.length === 0) return undefined;
  const args = ['pack-objects', '--revs', '--quiet', '--non-empty', '--delta-base-offset', '--threads=1'];
  if (beside) args.push(`--keep-pack=${beside}.pack`);
  const input = `${roots.join('\n')}\n`;
  const [hash] = await objects.git
    .lines([...args, '--window=4', '--window-memory=64m', 'objects/pack/pack'], { input })
    .catch(async (error: unknown) => {
      await objects.removePartialPacks();
      throw new Refusal(`Could not clean up the snapshot store, so nothing was removed: ${messageOf(error)}`);
    });
  return hash && `pack-${hash}`;
}

/**
 * Copies what is still wanted into new packs and deletes everything else. Captures run during the long first pass,
 * and wait only while the snapshots that they added meanwhile are copied.
 */
export async function collectGarbage(objects: Objects, lock: SharedLock, wanted: () => Promise<string[]>) {
  const roots = async () => objects.stored(await wanted());
  const early = await roots();
  const main = await pack(objects, [...early]);

  await lock.exclusive(async () => {
    const late = [...(await roots())].filter((id) => !early.has(id));
    const packs = [main, await pack(objects, late, main)];
    // Windows cannot delete a pack that a process has open.
    await objects.release();
    const remove = (...path: string[]) => rm(join(objects.dir, 'objects', ...path), { recursive: true, force: true });
    const old = (await readdir(join(objects.dir, 'objects', 'pack'))).filter(
      (file) => !packs.includes(file.split('.')[0]),
    );
    const loose = (await readdir(join(objects.dir, 'objects'))).filter((name) => name.length === 2);
    await Promise.all([...old.map((file) => remove('pack', file)), ...loose.map((name) => remove(name))]);
  });
}

/** Bytes on disk. Files may come and go while they are counted. */
export async function sizeOf(path: string): Promise<number> {
  try {
    const stats = await stat(path);
    if (!stats.isDirectory()) return Math.max(stats.size, stats.blocks * 512);
    const sizes = await Promise.all((await readdir(path)).map((name) => sizeOf(join(path, name))));
    return sizes.reduce((sum, size) => sum + size, 0);
  } catch (error) {
    if (isAbsence(error)) return 0;
    throw error;
  }
}
