import { createHash } from 'node:crypto';
import fs from 'node:fs';
import type { NotCovered } from '../../shared/snapshots';
import {
  concatBytes,
  onDisk,
  readEntriesSync,
  splitBytes,
  targetStatOf,
  toText,
  withoutSlash,
  withSlash,
  type BytePath,
} from '../base/byte-paths';
import { readPart } from '../base/read-part';
import type { Sample } from '../base/sample';
import { nextSlice, sliceIsOver } from '../base/scheduling';
import {
  byFolder,
  isKind,
  isTransient,
  liesInOutput,
  linksToFolder,
  LONG_SAMPLED_BYTES,
  looksBuilt,
  Markers,
  outputTest,
  SAMPLED_BYTES,
  sampleOf,
  SECTION_BYTES,
  shapesOfNames,
  versionOf,
} from '../snapshots';

/**
 * Ignored folders can be huge, and no watcher looks into them. Only this many files, those nearest the top, are looked
 * at one by one before a turn. Of the others it knows the names, and their times tell afterwards whether they were
 * written.
 */
const MOST_FILES = 20_000;
/** Of the files after these, a sample takes only the first section. */
const NEAR_FILES = 2000;
/** Text gets long samples until all samples together have this many sections, which stand for 32 MB. */
const LONG_SECTIONS = 8192;
/** Samples keep single lines and words until all together have this many. */
const MOST_LINES = 80_000;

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

const isLog = (file: BytePath) => isKind(file, 'log');

const LOG_END_BYTES = 4096;

/** Stands for what a log holds just before byte `size`. If that stays, it has only grown, and has lost nothing. */
function logEndOf(file: string | Buffer, size: number): string | undefined {
  const length = Math.min(size, LOG_END_BYTES);
  const end = readPart(file, size - length, length);
  return end === null ? undefined : createHash('sha1').update(end, 'latin1').digest('base64');
}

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

type IgnoredPaths = Record<'directories' | 'files' | 'presumed' | 'notIgnored', BytePath[]>;

/** A folder's ignored and other unstored files at the start of a turn, to tell at its end which it deleted or changed. */
export class IgnoredNames {
  /** By directory, and packed. `kept` leaves out what a tool can make again. */
  readonly #listed = new Map<BytePath, { all: BytePath; kept: BytePath }>();
  readonly #stamps = new Map<BytePath, string>();
  readonly #logSizes = new Map<BytePath, number>();
  /** The directories whose files have no stamps. */
  readonly #unstamped: BytePath[] = [];

  private constructor(
    private readonly root: string,
    /** The snapshots take these directories for reproducible, and so do not tell of their deletion. */
    private readonly presumed: BytePath[],
    private readonly notIgnored: Set<BytePath>,
  ) {}

  static async of(
    root: string,
    { directories, files, presumed, notIgnored }: IgnoredPaths,
    room = MOST_FILES,
  ): Promise<IgnoredNames> {
    const [names, markers] = [new IgnoredNames(root, presumed, new Set(notIgnored)), new Markers(root)];
    const linked = files.filter((file) => linksToFolder(root, file)).map(withSlash);
    const queue = [...directories, ...linked].filter((dir) => !markers.covers(withoutSlash(dir)));
    for (const file of files) if (!isTransient(file)) names.#noteStamp(file);
    for (const dir of queue) {
      names.#noteStamp(dir);
      const all = namesIn(root, dir) ?? [];
      const oneByOne = all.length <= room;
      if (oneByOne) room -= all.length;
      else names.#unstamped.push(dir);
      const kept = [];
      for (const name of all) {
        if (sliceIsOver()) await nextSlice();
        const [path, isDirectory] = [concatBytes(dir, name), name.endsWith('/')];
        if (isTransient(name) || ((oneByOne || isDirectory) && markers.marks(withoutSlash(path)))) continue;
        kept.push(name);
        if (isDirectory && name !== '.git/') queue.push(path);
        if (!isDirectory && oneByOne) names.#noteStamp(path);
      }
      const packed = pack(all);
      names.#listed.set(dir, { all: packed, kept: kept.length === all.length ? packed : pack(kept) });
    }
    return names;
  }

  /** Samples every file that has a stamp, apart from those that are `known` in the same version. A directory stands for the others, and its version is the number of its names. */
  async samples(known: (path: BytePath, version: string) => Sample | null | undefined) {
    const found = new Map<BytePath, { version: string; sample: Sample }>();
    let [sections, lines] = [0, 0];
    for (const [path, stamp] of this.#stamps) {
      if (sliceIsOver()) await nextSlice();
      if (path.endsWith('/')) continue;
      const file = onDisk(this.root, path);
      const version = versionOf(file);
      const earlier = known(path, version);
      const bytes = found.size < NEAR_FILES ? SAMPLED_BYTES : SECTION_BYTES;
      const mayBeWork = !isLog(path) && !looksBuilt(path);
      const textBytes = mayBeWork && sections < LONG_SECTIONS ? LONG_SAMPLED_BYTES : bytes;
      const sample = earlier ?? sampleOf(file, { bytes, textBytes, lines: mayBeWork ? MOST_LINES - lines : 0 });
      lines += (sample?.lines?.length ?? 0) + (sample?.values?.length ?? 0);
      sections += sample?.sections.length ?? 0;
      // The turn is under way, and may have written there already.
      if (sample && (earlier || this.#stampOf(path) === stamp)) found.set(path, { version, sample });
    }
    for (const dir of this.#unstamped) {
      const names = unpack(this.#listed.get(dir)!.all);
      const version = String(names.length);
      found.set(dir, { version, sample: known(dir, version) ?? { sections: [], shapes: shapesOfNames(names) } });
    }
    return found;
  }

  /** For a turn whose list a crash took. Only times are left, and a directory's is all that tells of a deletion in it. */
  static async afterCrash(root: string, paths: IgnoredPaths, since: number): Promise<NotCovered[]> {
    const names = await IgnoredNames.of(root, paths);
    const changed = [...names.#stamps.keys()].filter((path) => names.#isNewer(path, since));
    const presumed = new Set(paths.presumed);
    const gone = [...paths.files, ...paths.directories].filter(
      (path) => !names.#stat(path) && !presumed.has(path) && !isTransient(path),
    );
    return [
      ...gone.map((path) => names.#entry(path, 'deleted')),
      ...names.#sort([...changed, ...(await names.#newerUnstamped(since))], [], []),
    ];
  }

  /** What the turn that began at `since` has deleted or changed, and the snapshots do not tell of. */
  async findings(since: number): Promise<NotCovered[]> {
    const { gone, replaced } = await this.#gone();
    const changed = [];
    for (const [path, before] of this.#stamps) {
      if (sliceIsOver()) await nextSlice();
      if ((this.#stampOf(path) ?? before) !== before) changed.push(path);
    }
    return this.#sort([...changed, ...(await this.#newerUnstamped(since))], gone, replaced);
  }

  /** Builds write all the time, so what seems to be theirs is listed briefly, and raises no alarm. */
  #sort(changed: BytePath[], gone: BytePath[], replaced: BytePath[]): NotCovered[] {
    const seemsBuilt = outputTest([...changed, ...replaced]);
    const isOutput = (path: BytePath) => !this.notIgnored.has(path) && seemsBuilt(path);
    return [
      ...gone.filter((path) => !isOutput(path)).map((path) => this.#entry(path, 'deleted')),
      ...changed.filter((path) => !isOutput(path)).map((path) => this.#entry(path, 'changed')),
      ...byFolder([...[...gone, ...changed].filter(isOutput), ...replaced]).map((path) =>
        this.#entry(path, 'build-output'),
      ),
    ];
  }

  #entry(path: BytePath, reason: NotCovered['reason']): NotCovered {
    return {
      path: toText(path),
      reason,
      ...(reason !== 'build-output' && this.notIgnored.has(path) && { notIgnored: true }),
    };
  }

  /** In the place of what is `replaced`, a build has put the like. */
  async #gone() {
    const [gone, replaced]: [BytePath[], BytePath[]] = [[], []];
    for (const [dir, { all, kept }] of this.#listed) {
      if (sliceIsOver()) await nextSlice();
      const now = namesIn(this.root, dir);
      if (!now && this.presumed.includes(dir) && this.#heldWork(dir)) gone.push(dir);
      for (const name of !now && liesInOutput(dir) ? unpack(kept) : []) {
        const file = concatBytes(dir, name);
        if (!name.endsWith('/') && !looksBuilt(file) && gone.length < MOST_FILES) gone.push(file);
      }
      if (!now || pack(now) === all) continue;
      const [earlier, present] = [new Set(unpack(all)), new Set(now)];
      const added = new Set(now.filter((name) => !earlier.has(name)).map(unhashed));
      for (const name of unpack(kept)) {
        if (gone.length >= MOST_FILES) return { gone, replaced };
        const path = concatBytes(dir, name);
        if (present.has(name) || !this.#heldWork(path)) continue;
        (added.has(unhashed(name)) && mayBeBuilt(path) ? replaced : gone).push(path);
      }
    }
    return { gone, replaced };
  }

  async #newerUnstamped(since: number): Promise<BytePath[]> {
    const newer = [];
    for (const dir of this.#unstamped) {
      for (const name of unpack(this.#listed.get(dir)!.kept)) {
        if (sliceIsOver()) await nextSlice();
        if (newer.length >= MOST_FILES) return newer;
        const file = concatBytes(dir, name);
        if (!name.endsWith('/') && !isLog(file) && this.#isNewer(file, since)) newer.push(file);
      }
    }
    return newer;
  }

  #isNewer(path: BytePath, since: number) {
    return (this.#stat(path)?.ctimeMs ?? -1) >= since;
  }

  #noteStamp(path: BytePath) {
    const size = isLog(path) ? this.#stat(path)?.size : undefined;
    if (size !== undefined) this.#logSizes.set(path, size);
    const stamp = this.#stampOf(path);
    if (stamp) this.#stamps.set(path, stamp);
  }

  #stampOf(path: BytePath) {
    const stats = this.#stat(path);
    if (!stats) return null;
    const access = `${stats.mode} ${stats.uid} ${stats.gid}`;
    if (stats.isDirectory()) return access;
    const logSize = stats.isFile() ? this.#logSizes.get(path) : undefined;
    const logEnd = logSize !== undefined && logEndOf(onDisk(this.root, path), logSize);
    return `${access} ${logEnd || `${stats.size} ${stats.ino} ${stats.mtimeMs}`}`;
  }

  #stat(file: BytePath) {
    try {
      const place = onDisk(this.root, withoutSlash(file));
      const stats = fs.lstatSync(place);
      return (stats.isSymbolicLink() && targetStatOf(place)) || stats;
    } catch {
      return null;
    }
  }

  #heldWork(path: BytePath): boolean {
    const listed = this.#listed.get(path);
    return !listed || unpack(listed.kept).some((name) => this.#heldWork(concatBytes(path, name)));
  }
}
