import {
  concatBytes,
  onDisk,
  readEntriesSync,
  toText,
  withoutSlash,
  withSlash,
  type BytePath,
} from '../base/byte-paths';
import { fs } from '../base/disk';
import { nextSlice, sliceIsOver } from '../base/scheduling';
import { isTransient, liesInOutput, Markers } from '../snapshots';

/** Ignored folders can be huge, and no watcher looks into them. Those nearest the top are listed first. */
const MOST_NAMES = 20_000;

/** What is left of a name without a content hash or build id, which has digits or capitals among its letters. */
const unhashed = (name: BytePath) =>
  name.replace(/[\w-]{8,}/g, (run) =>
    /[a-z]/i.test(run) && /\d.*[a-z]|[a-z].*[A-Z]|[A-Z].*[A-Z]|[a-f]\d/.test(run) ? '#' : run,
  );

/** Elsewhere, what looks like a hash is a name such as `CustomerList.csv`, or the id of an upload. */
const mayBeBuilt = (path: BytePath) => liesInOutput(path) || /\.([cm]?js|css|map)$/.test(path);

/** A directory's names end in a slash. Null if it cannot be listed. */
function namesIn(root: string, dir: BytePath): BytePath[] | null {
  try {
    const entries = readEntriesSync(root, dir);
    return entries.flatMap((one) =>
      one.isSocket() || one.isFIFO() ? [] : one.isDirectory() ? withSlash(one.name) : one.name,
    );
  } catch {
    return null;
  }
}

/** A folder's ignored files at the start of a turn, to tell at its end which it deleted or changed. */
export class IgnoredNames {
  /** By directory. `kept` leaves out what a tool can make again. */
  readonly #listed = new Map<BytePath, { all: Set<BytePath>; kept: BytePath[] }>();
  readonly #stamps = new Map<BytePath, string>();

  private constructor(private readonly root: string) {}

  static async of(root: string, ignored: BytePath[], files: BytePath[]): Promise<IgnoredNames> {
    const [names, markers, queue] = [new IgnoredNames(root), new Markers(root), [...ignored]];
    for (const file of files) names.#noteStamp(file);
    let room = MOST_NAMES;
    for (const dir of queue) {
      const all = namesIn(root, dir) ?? [];
      if (all.length > room) continue;
      room -= all.length;
      const kept = [];
      for (const name of all) {
        if (sliceIsOver()) await nextSlice();
        if (isTransient(name) || markers.marks(concatBytes(dir, withoutSlash(name)))) continue;
        kept.push(name);
        if (!name.endsWith('/')) names.#noteStamp(concatBytes(dir, name));
      }
      names.#listed.set(dir, { all: new Set(all), kept });
      for (const name of kept) if (name.endsWith('/') && name !== '.git/') queue.push(concatBytes(dir, name));
    }
    return names;
  }

  /** What has gone from the directories that are still there, unless a build has put the like in its place. */
  async gone(): Promise<string[]> {
    const gone = [];
    for (const [dir, { all, kept }] of this.#listed) {
      if (sliceIsOver()) await nextSlice();
      const now = namesIn(this.root, dir);
      if (!now) continue;
      const [present, added] = [new Set(now), new Set(now.filter((name) => !all.has(name)).map(unhashed))];
      for (const name of kept) {
        if (present.has(name) || (added.has(unhashed(name)) && mayBeBuilt(concatBytes(dir, name)))) continue;
        if (this.#heldWork(concatBytes(dir, name))) gone.push(toText(concatBytes(dir, name)));
      }
    }
    return gone;
  }

  /** The files that are still there, and have been written to. */
  async changed(): Promise<string[]> {
    const changed = [];
    for (const [file, before] of this.#stamps) {
      if (sliceIsOver()) await nextSlice();
      const now = this.#stampOf(file);
      if (now && now !== before) changed.push(toText(file));
    }
    return changed;
  }

  #noteStamp(file: BytePath) {
    // Builds and logs are written all the time, and naming them would bury the rest.
    const stamp = !liesInOutput(file) && !isTransient(file) && !file.endsWith('.log') && this.#stampOf(file);
    if (stamp) this.#stamps.set(file, stamp);
  }

  #stampOf(file: BytePath) {
    try {
      const { ino, size, mtimeMs } = fs.lstatSync(onDisk(this.root, file));
      return `${ino} ${size} ${mtimeMs}`;
    } catch {
      return null;
    }
  }

  #heldWork(path: BytePath): boolean {
    return this.#listed.get(path)?.kept.some((name) => this.#heldWork(concatBytes(path, name))) ?? true;
  }
}
