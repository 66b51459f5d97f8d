import fs, { constants, type Stats } from 'node:fs';
import { copyFile, statfs } from 'node:fs/promises';
import path from 'node:path';
import {
  childOf,
  codeOf,
  decodeBytes,
  isAbsence,
  onDisk,
  readNamesSync,
  toBytes,
  toText,
  withSlash,
  type BytePath,
} from '../../../base/byte-paths';
import { contains } from '../../../base/paths';
import { Refusal } from '../../../base/refusal';
import { nextSlice, sliceIsOver } from '../../../base/scheduling';
import { looksLikeOutput } from '../../../snapshots';
import type { DiskPath, MirrorEntry } from './mirror';

const INSTALLED = /(^|\/)(node_modules|\.?venv|Pods|\.dart_tool)\//;
const ALSO_BUILT =
  /(^|\/)(lib|esm|cjs|bin|obj|_build|\.build|\.output|cmake-build-[^/]*|node_modules\/\.(cache|tmp|vite|vitest))\/$/;
/** Launchers and editable installs, which name the folder that they were installed in. */
const NAMES_ITS_FOLDER = /(^|\/)(\.?bin\/[^/]+|__editable__[^/]*\.py|[^/]*\.(pth|egg-link))$/;
const SMALL_BYTES = 1 << 20;

/** Of an ignored path, a folder's with its slash. It was made from later files, and could pass for them. */
export const isStale = (file: BytePath) => ALSO_BUILT.test(file) || (looksLikeOutput(file) && !INSTALLED.test(file));

const isUnreadable = (error: unknown) => isAbsence(error) || ['EACCES', 'EPERM', 'ELOOP'].includes(codeOf(error) ?? '');

function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isUnreadable(error)) return undefined;
    throw error;
  }
}

export interface ScratchFolders {
  session: string;
  scratch: string;
  /** Turnwise's own, which may lie in the session's. */
  data: string;
}

/** Makes a link that leads into the scratch folder where the original leads into the session's, and else where that does. */
export function writeLink(
  { session, scratch }: ScratchFolders,
  file: BytePath,
  target: BytePath,
  place: DiskPath,
): void {
  const [from, to] = [toBytes(session), toBytes(scratch)];
  const named = path.resolve(from, path.dirname(file), target) as BytePath;
  // The session's folder may go by another name too, as on macOS `/tmp` does.
  const real = unlessUnreadable(() => fs.realpathSync(toText(named)));
  const end = !contains(from, named) && real && contains(session, real) ? toBytes(real) : named;
  const moved = path.join(to, path.relative(from, end)) as BytePath;
  const inside = path.resolve(to, path.dirname(file), target) === path.resolve(moved) ? target : moved;
  // Only Windows asks for the type, and lets everyone make a junction.
  const isFolder = process.platform === 'win32' && fs.statSync(toText(end), { throwIfNoEntry: false })?.isDirectory();
  const leadsTo = contains(from, end) ? inside : end;
  if (isFolder) fs.symlinkSync(toText(leadsTo), place, 'junction');
  else fs.symlinkSync(Buffer.from(leadsTo, 'latin1'), place);
}

/**
 * Copies of what no snapshot holds. Through a link or a hard link, a check could write to the session's own files. A
 * copy keeps its time, so it looks older than every source.
 */
export class IgnoredFiles {
  readonly #listed = new Map<BytePath, Map<BytePath, MirrorEntry>>();
  #bytes = 0;
  #clones = true;

  constructor(
    private readonly folders: ScratchFolders,
    private readonly signal: AbortSignal,
    private readonly wasChecking: (time: number) => boolean,
  ) {}

  /** A path and all below it, as first seen in the session's folder. */
  async entries(top: BytePath): Promise<Map<BytePath, MirrorEntry>> {
    if (this.#listed.has(top)) return this.#listed.get(top)!;
    const entries = new Map<BytePath, MirrorEntry>();
    this.#listed.set(top, entries);
    // Worktrees often link `node_modules` or `.env` to the main checkout's, which needs the same care.
    const real = unlessUnreadable(() => fs.realpathSync(onDisk(this.folders.session, top), 'utf8'));
    const isShared = !!real && !contains(this.folders.session, real) && !contains(real, this.folders.session);
    await this.#list(top, entries, isShared);
    return entries;
  }

  async #list(file: BytePath, entries: Map<BytePath, MirrorEntry>, follow = false) {
    if (sliceIsOver()) await nextSlice().then(() => this.signal.throwIfAborted());
    const source = onDisk(this.folders.session, file);
    const stats = unlessUnreadable(() => (follow ? fs.statSync(source) : fs.lstatSync(source)));
    if (stats?.isDirectory()) {
      if (path.resolve(source.toString()) === this.folders.data) return;
      if (/node_modules\/\.\w+$/.test(file) && isStale(withSlash(file))) return;
      const { size } = entries.set(file, { bits: stats.mode & 0o777 });
      const names = unlessUnreadable(() => readNamesSync(this.folders.session, file)) ?? [];
      // A `.git` may point at a repository of the user.
      for (const name of names) if (name !== '.git') await this.#list(childOf(file, name), entries);
      if (names.length > 0 && entries.size === size) entries.delete(file);
    } else if (stats?.isSymbolicLink()) {
      const target = decodeBytes(fs.readlinkSync(source, 'buffer'));
      entries.set(file, { id: 'ignored', write: (place) => writeLink(this.folders, file, target, place) });
    } else if (stats?.isFile()) {
      // Whatever its name, what a check wrote is build output.
      if (this.wasChecking(stats.mtimeMs) && !INSTALLED.test(file)) return;
      this.#bytes += stats.size;
      const skip = (error: unknown) => (isUnreadable(error) ? undefined : Promise.reject(error));
      entries.set(file, { id: 'ignored', write: (place) => this.#copy(file, stats, place).catch(skip) });
    }
  }

  async #copy(file: BytePath, { size, atimeMs, mtimeMs }: Stats, place: DiskPath) {
    const { session, scratch } = this.folders;
    const source = onDisk(session, file);
    if (!this.#clones || !(await this.#clone(source, place))) {
      if (size > SMALL_BYTES) await copyFile(source, place, constants.COPYFILE_EXCL);
      else fs.copyFileSync(source, place, constants.COPYFILE_EXCL);
    }
    if (size < SMALL_BYTES && NAMES_ITS_FOLDER.test(file)) {
      const text = fs.readFileSync(place, 'latin1');
      const moved = text.replaceAll(toBytes(session), () => toBytes(scratch));
      if (moved !== text && !text.includes('\0')) fs.writeFileSync(place, moved, 'latin1');
    }
    fs.utimesSync(place, atimeMs / 1000, mtimeMs / 1000);
  }

  /** A copy-on-write clone takes no space. Where there are none, the copies must leave room for the user's work. */
  async #clone(source: DiskPath, place: DiskPath): Promise<boolean> {
    try {
      fs.copyFileSync(source, place, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE_FORCE);
      return true;
    } catch (error) {
      if (isAbsence(error)) throw error;
      this.#clones = false;
    }
    const { bavail, bsize } = await statfs(this.folders.scratch);
    if (this.#bytes <= (bavail * bsize) / 2) return false;
    const gigabytes = (this.#bytes / 1e9).toFixed(1);
    throw new Refusal(
      `A copy of the session's ignored files (${gigabytes} GB) would take over half of the free disk space.`,
    );
  }
}
