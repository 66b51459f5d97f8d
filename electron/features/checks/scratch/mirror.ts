import { lstat, rm, writeFile } from 'node:fs/promises';
import fs, { type Stats } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { childOf, onDisk, readNamesSync, ROOT, statOf, type BytePath } from '../../../base/byte-paths';
import { nextSlice, sliceIsOver } from '../../../base/scheduling';

export type DiskPath = string | Buffer;

/** What a path should hold. Two files or links with the same `id` are the same. */
export type MirrorEntry = { bits: number } | { id: string; write(place: DiskPath): void | Promise<void> };

const OWNER = 0o700;

const stampOf = ({ ino, ctimeMs, size, mode }: Stats) => `${ino} ${ctimeMs} ${size} ${mode}`;

/** Removes a file or a folder, even one that holds read-only folders. It follows no link. */
export async function removeTree(root: string, path = ROOT): Promise<void> {
  const place = path ? onDisk(root, path) : root;
  if (sliceIsOver()) await nextSlice();
  if (statOf(place)?.isDirectory()) {
    fs.chmodSync(place, OWNER);
    for (const name of readNamesSync(root, path)) await removeTree(root, childOf(path, name));
    fs.rmdirSync(place);
  } else fs.rmSync(place, { force: true });
}

/** A folder that is made to hold given entries and nothing else, by writing only what differs. */
export class Mirror {
  readonly #written = new Map<BytePath, { id: string; stamp: string }>();

  constructor(readonly root: string) {}

  /** `wanted` lists every directory, each before what it holds. */
  async become(wanted: Map<BytePath, MirrorEntry>, signal: AbortSignal): Promise<void> {
    if (!statOf(this.root)?.isDirectory()) await rm(this.root, { force: true });
    fs.mkdirSync(this.root, { recursive: true });
    const intact = new Set<BytePath>();
    await this.#sweep(ROOT, wanted, intact, signal);
    const modes: [DiskPath, number][] = [];
    for (const [path, entry] of wanted) {
      if (sliceIsOver()) await nextSlice().then(() => signal.throwIfAborted());
      const place = onDisk(this.root, path);
      if ('bits' in entry) modes.push([place, entry.bits]);
      if (intact.has(path)) continue;
      if ('bits' in entry) fs.mkdirSync(place, { recursive: true });
      else {
        await entry.write(place);
        const stats = statOf(place);
        if (stats) this.#written.set(path, { id: entry.id, stamp: stampOf(stats) });
      }
    }
    for (const [place, bits] of modes.reverse()) fs.chmodSync(place, bits);
    await this.#nextTick();
  }

  /** Removes all that is not wanted, or not as it was written. */
  async #sweep(dir: BytePath, wanted: Map<BytePath, MirrorEntry>, intact: Set<BytePath>, signal: AbortSignal) {
    fs.chmodSync(onDisk(this.root, dir), OWNER);
    for (const name of readNamesSync(this.root, dir)) {
      if (sliceIsOver()) await nextSlice().then(() => signal.throwIfAborted());
      const path = childOf(dir, name);
      const [entry, written, stats] = [
        wanted.get(path),
        this.#written.get(path),
        fs.lstatSync(onDisk(this.root, path)),
      ];
      const isRight =
        entry && ('bits' in entry ? stats.isDirectory() : written?.id === entry.id && written.stamp === stampOf(stats));
      if (!isRight) await removeTree(this.root, path);
      else if (intact.add(path) && stats.isDirectory()) await this.#sweep(path, wanted, intact, signal);
    }
  }

  /** File times move in steps. A change within the step in which a file was written would leave its stamp the same. */
  async #nextTick() {
    const clock = `${this.root}.clock`;
    const now = async () => (await writeFile(clock, '.'), (await lstat(clock)).ctimeMs);
    for (const start = await now(); (await now()) === start;) await delay(1);
  }
}
