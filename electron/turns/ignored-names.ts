import fs from 'node:fs';
import {
  concatBytes,
  onDisk,
  readEntriesSync,
  splitBytes,
  toText,
  withoutSlash,
  withSlash,
  type BytePath,
} from '../base/byte-paths';
import { nextSlice, sliceIsOver } from '../base/scheduling';
import { isKind, isTransient, liesInOutput, looksBuilt, looksLikeOutput, Markers, sharedFolderOf } from '../snapshots';

/**
 * Ignored folders can be huge, and no watcher looks into them. Only this many files, those nearest the top, are looked
 * at one by one before a turn. Of the others it knows the names, and their times tell afterwards whether they were
 * written. It goes no deeper into build output.
 */
const MOST_FILES = 20_000;

/** One string takes far less memory than its parts. */
const pack = (names: BytePath[]) => names.join('\0') as BytePath;
const unpack = (names: BytePath) => (names ? splitBytes(names, '\0') : []);

/** What is left of a name without a content hash or build id, which has digits or capitals among its letters. */
const unhashed = (name: BytePath) =>
  name.replace(/[\w-]{8,}/g, (run) =>
    /[a-z]/i.test(run) && /\d.*[a-z]|[a-z].*[A-Z]|[A-Z].*[A-Z]|[a-f]\d/.test(run) ? '#' : run,
  );

/** Elsewhere, what looks like a hash is a name such as `CustomerList.csv`, or the id of an upload. */
const mayBeBuilt = (path: BytePath) => liesInOutput(path) || isKind(path, 'bundled');

/** Builds write all the time, and naming their files would bury the rest. */
const isWorthNaming = (file: BytePath) => !isTransient(file) && (!looksBuilt(file) || !!sharedFolderOf(file));

/** A log that only grows has lost nothing. */
const isLog = (file: BytePath) => isKind(file, 'log');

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

type IgnoredPaths = Record<'directories' | 'files' | 'presumed', BytePath[]>;

/** A folder's ignored files at the start of a turn, to tell at its end which it deleted or changed. */
export class IgnoredNames {
  /** By directory, and packed. `kept` leaves out what a tool can make again. */
  readonly #listed = new Map<BytePath, { all: BytePath; kept: BytePath }>();
  readonly #stamps = new Map<BytePath, string>();
  /** The directories whose files have no stamps. */
  readonly #unstamped: BytePath[] = [];

  private constructor(
    private readonly root: string,
    /** The snapshots take these directories for reproducible, and so do not tell of their deletion. */
    private readonly presumed: BytePath[],
  ) {}

  static async of(
    root: string,
    { directories, files, presumed }: IgnoredPaths,
    room = MOST_FILES,
  ): Promise<IgnoredNames> {
    const [names, markers] = [new IgnoredNames(root, presumed), new Markers(root)];
    const queue = directories.filter((dir) => !markers.covers(withoutSlash(dir)));
    for (const file of files) names.#noteStamp(file);
    for (const dir of queue) {
      const all = namesIn(root, dir) ?? [];
      const oneByOne = all.length <= room;
      if (oneByOne) room -= all.length;
      else if (!liesInOutput(dir)) names.#unstamped.push(dir);
      const kept = [];
      for (const name of all) {
        if (sliceIsOver()) await nextSlice();
        const [path, isDirectory] = [concatBytes(dir, name), name.endsWith('/')];
        const isMarked = oneByOne || isDirectory ? markers.marks(withoutSlash(path)) : looksLikeOutput(name);
        if (isTransient(name) || isMarked) continue;
        kept.push(name);
        if (isDirectory && name !== '.git/' && (oneByOne || !liesInOutput(path))) queue.push(path);
        if (!isDirectory && oneByOne) names.#noteStamp(path);
      }
      const packed = pack(all);
      names.#listed.set(dir, { all: packed, kept: kept.length === all.length ? packed : pack(kept) });
    }
    return names;
  }

  /** What has gone that the snapshots do not tell of, unless a build has put the like in its place. */
  async gone(): Promise<string[]> {
    const gone = [];
    for (const [dir, { all, kept }] of this.#listed) {
      if (sliceIsOver()) await nextSlice();
      const now = namesIn(this.root, dir);
      if (!now && this.presumed.includes(dir) && this.#heldWork(dir)) gone.push(toText(dir));
      for (const name of !now && liesInOutput(dir) ? unpack(kept) : []) {
        const file = concatBytes(dir, name);
        if (!name.endsWith('/') && !looksBuilt(file) && gone.length < MOST_FILES) gone.push(toText(file));
      }
      if (!now || pack(now) === all) continue;
      const [earlier, present] = [new Set(unpack(all)), new Set(now)];
      const added = new Set(now.filter((name) => !earlier.has(name)).map(unhashed));
      for (const name of unpack(kept)) {
        if (gone.length === MOST_FILES) return gone;
        if (present.has(name) || (added.has(unhashed(name)) && mayBeBuilt(concatBytes(dir, name)))) continue;
        if (this.#heldWork(concatBytes(dir, name))) gone.push(toText(concatBytes(dir, name)));
      }
    }
    return gone;
  }

  /** The files that are still there, and have been written to in the turn that began at `since`. */
  async changed(since: number): Promise<string[]> {
    const written = await this.#written(since);
    const built = new Set<BytePath | undefined>();
    for (const folder of new Set(written.flatMap((file) => sharedFolderOf(file) ?? [])))
      if (await this.#wasBuilt(folder, since)) built.add(folder);
    return written.filter((file) => !built.has(sharedFolderOf(file))).map(toText);
  }

  async #wasBuilt(folder: BytePath, since: number): Promise<boolean> {
    for (const dir of this.#listed.keys()) {
      for (const name of (dir.startsWith(folder) && namesIn(this.root, dir)) || []) {
        if (sliceIsOver()) await nextSlice();
        const file = concatBytes(dir, name);
        if (isKind(file, 'bundled', 'compiled') && (this.#stat(file)?.ctimeMs ?? 0) >= since) return true;
      }
    }
    return false;
  }

  async #written(since: number): Promise<BytePath[]> {
    const changed = [];
    for (const [file, before] of this.#stamps) {
      if (sliceIsOver()) await nextSlice();
      const now = this.#stampOf(file);
      if (now && now !== before && !(isLog(file) && parseInt(now) >= parseInt(before))) changed.push(file);
    }
    for (const dir of this.#unstamped) {
      for (const name of unpack(this.#listed.get(dir)!.kept)) {
        if (sliceIsOver()) await nextSlice();
        if (changed.length >= MOST_FILES) return changed;
        const file = concatBytes(dir, name);
        const isWritten = !name.endsWith('/') && (this.#stat(file)?.ctimeMs ?? 0) >= since;
        if (isWritten && isWorthNaming(file) && !isLog(file)) changed.push(file);
      }
    }
    return changed;
  }

  #noteStamp(file: BytePath) {
    const stamp = isWorthNaming(file) && this.#stampOf(file);
    if (stamp) this.#stamps.set(file, stamp);
  }

  #stampOf(file: BytePath) {
    const stats = this.#stat(file);
    return stats && `${stats.size} ${stats.ino} ${stats.mtimeMs}`;
  }

  #stat(file: BytePath) {
    try {
      return fs.lstatSync(onDisk(this.root, file));
    } catch {
      return null;
    }
  }

  #heldWork(path: BytePath): boolean {
    const listed = this.#listed.get(path);
    return !listed || unpack(listed.kept).some((name) => this.#heldWork(concatBytes(path, name)));
  }
}
