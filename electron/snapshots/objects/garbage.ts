import { lstat, readdir, rm } from 'node:fs/promises';
import { constants, setPriority } from 'node:os';
import { join } from 'node:path';
import { isAbsence } from '../../base/byte-paths';
import { messageOf, Refusal } from '../../base/refusal';
import type { SharedLock } from '../../base/scheduling';
import { collect } from '../../process';
import type { Objects } from './objects';

/** A store of many gigabytes takes longer to copy than any other program is given. */
const TIMEOUT_MS = 2 * 60 * 60_000;

const DELTAS = ['--window=4', '--window-memory=64m'];

/** Packs all that the roots reach. Returns the new pack's name. */
async function pack(objects: Objects, roots: string[], { flags, signal, inBackground }: PackOptions) {
  if (roots.length === 0) return undefined;
  const args = ['pack-objects', '--revs', '--quiet', '--non-empty', '--delta-base-offset', '--threads=1', ...flags];
  try {
    const program = objects.git.start([...args, 'objects/pack/pack'], { signal, timeoutMs: TIMEOUT_MS });
    if (inBackground && program.child.pid) setPriority(program.child.pid, constants.priority.PRIORITY_BELOW_NORMAL);
    const hash = (await collect(program, { input: `${roots.join('\n')}\n` })).output.toString().trim();
    return hash && `pack-${hash}`;
  } catch (error) {
    await objects.packing.run(() => objects.removePartialPacks());
    throw new Refusal(`Could not clean up the snapshot store, so nothing was removed: ${messageOf(error)}`);
  }
}

interface PackOptions {
  flags: string[];
  signal?: AbortSignal;
  /** Nothing waits for it. */
  inBackground?: boolean;
}

/**
 * Copies what is still wanted into new packs and deletes everything else. Captures run during the long first pass,
 * and wait only while the snapshots that they added meanwhile are copied.
 */
export async function collectGarbage(
  objects: Objects,
  lock: SharedLock,
  signal: AbortSignal | undefined,
  wanted: () => Promise<string[]>,
) {
  const roots = async () => objects.stored(await wanted());
  const early = await roots();
  const main = await pack(objects, [...early], {
    flags: DELTAS,
    signal,
    inBackground: true,
  });

  await lock.exclusive(async () => {
    const late = [...(await roots())].filter((id) => !early.has(id));
    // Captures wait for this one, so it compresses lightly. Git never again compares two whole objects of one pack.
    const flags = [...DELTAS, '--compression=1', ...(main ? [`--keep-pack=${main}.pack`] : [])];
    const packs = [main, await pack(objects, late, { flags, signal })];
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
    const stats = await lstat(path);
    if (!stats.isDirectory()) return Math.max(stats.size, stats.blocks * 512);
    const sizes = await Promise.all((await readdir(path)).map((name) => sizeOf(join(path, name))));
    return sizes.reduce((sum, size) => sum + size, 0);
  } catch (error) {
    if (isAbsence(error)) return 0;
    throw error;
  }
}
