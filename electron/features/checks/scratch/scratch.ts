import fs from 'node:fs';
import { mkdir, mkdtemp, readdir } from 'node:fs/promises';
import path from 'node:path';
import type { CheckResult } from '../../../../shared/checks';
import {
  ancestorsOf,
  decodeBytes,
  onDisk,
  parentOf,
  sliceBytes,
  statOf,
  toText,
  withoutSlash,
  type BytePath,
} from '../../../base/byte-paths';
import type { DataFolder } from '../../../base/data-folder';
import { isWithin } from '../../../base/file-times';
import type { Environment } from '../../../base/variables';
import { endProcessTree } from '../../../process';
import { MODE, type FileState, type Layout, type Store } from '../../../snapshots';
import { IgnoredFiles, isStale, writeLink, type ScratchFolders } from './ignored';
import { Mirror, removeTree, type DiskPath, type MirrorEntry } from './mirror';
import { lendRepository } from './repository';

/** Marks the processes that work in a scratch folder, for the next engine to find after a crash. */
const MARK = 'TURNWISE_BISECT';
const NAMES_A_REPOSITORY = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY)$/;
/** No check is the worse for lacking these. */
const DISPOSABLE = /(cache_*|coverage|\.turbo|\.vite|\.tox|\.(pyc|log|tsbuildinfo|DS_Store)|Thumbs\.db)\/?$/;

/** Ends the checks and removes the folders that a crash left. */
export async function removeScratchFolders(data: DataFolder): Promise<void> {
  for (const name of await readdir(data.bisect).catch(() => [])) {
    await endProcessTree(null, `${MARK}=${name}`);
    await removeTree(path.join(data.bisect, name));
  }
}

export type CheckTime = Pick<CheckResult, 'startedAt' | 'durationMs'>;

interface Source {
  store: Store;
  /** The session's folder, and its snapshot. */
  cwd: string;
  present: string;
  signal: AbortSignal;
  /** When checks ran in the session's folder. */
  checkTimes: () => CheckTime[];
  /** Copies build output too, which is right only for snapshots that have the present source. */
  withOutput?: boolean;
}

/** A folder in which any snapshot of a session can be laid out, with the ignored files that the session has now. */
export class Scratch {
  readonly #mirror: Mirror;
  readonly #ignored: IgnoredFiles;
  #lacking: BytePath[];

  private constructor(
    private readonly source: Source,
    private readonly folders: ScratchFolders,
    private readonly present: Layout,
  ) {
    this.#lacking = [...present.unseen].flatMap(([file, why]) =>
      why === 'ignored' && !DISPOSABLE.test(file) ? file : [],
    );
    this.#mirror = new Mirror(folders.scratch);
    this.#ignored = new IgnoredFiles(
      folders,
      source.signal,
      (time) =>
        !source.withOutput &&
        source.checkTimes().some(({ startedAt, durationMs }) => isWithin(time, startedAt, startedAt + durationMs)),
    );
  }

  static async create(data: DataFolder, source: Source): Promise<Scratch> {
    const present = await source.store.layout(source.present);
    await mkdir(data.bisect, { recursive: true });
    // Some tools name things after their folder.
    const scratch = path.join(await mkdtemp(path.join(data.bisect, 'run-')), path.basename(source.cwd));
    return new Scratch(source, { session: source.cwd, scratch, data: data.root }, present);
  }

  get root(): string {
    return this.folders.scratch;
  }

  /** The session's ignored paths that were left out, and that no run has made. */
  get lacking(): string[] {
    return this.#lacking.map(toText);
  }

  /** Notes what a run has made. */
  ran(): void {
    this.#lacking = this.#lacking.filter((file) => !statOf(onDisk(this.root, withoutSlash(file))));
  }

  environment(user: Environment): Environment {
    const { session, scratch } = this.folders;
    const move = (part: string) =>
      `${part}${path.sep}`.startsWith(session + path.sep) ? scratch + part.slice(session.length) : part;
    const moved = Object.entries(user)
      .filter(([name]) => !NAMES_A_REPOSITORY.test(name))
      .map(([name, value]) => [name, value.split(path.delimiter).map(move).join(path.delimiter)]);
    const parent = path.dirname(scratch);
    return {
      ...Object.fromEntries(moved),
      PWD: scratch,
      GIT_CEILING_DIRECTORIES: parent,
      [MARK]: path.basename(parent),
    };
  }

  /** Whatever a check has written, changed or deleted since the last call is put right too. */
  async show(snapshot: string): Promise<void> {
    const { store, cwd, signal } = this.source;
    const layout = await store.layout(snapshot);
    const wanted = new Map<BytePath, MirrorEntry>();
    for (const dir of [...layout.directories.keys()].sort()) wanted.set(dir, { bits: layout.directories.get(dir)! });
    for (const [file, state] of layout.files) {
      wanted.set(file, {
        id: `${state.blob} ${state.mode} ${state.bits}`,
        write: (place) => this.#write(file, state, place),
      });
    }
    for (const top of this.#unseenIn(layout)) {
      const entries = await this.#ignored.entries(top);
      const above = ancestorsOf(top).map((dir): [BytePath, MirrorEntry] => [dir, { bits: 0o755 }]);
      for (const [file, entry] of entries.size > 0 ? [...above, ...entries] : []) {
        const parent = file.includes('/') ? wanted.get(parentOf(file)) : { bits: 0 };
        // The snapshot wins, and nothing is written through one of its links.
        if (!wanted.has(file) && parent && 'bits' in parent) wanted.set(file, entry);
      }
    }
    await this.#mirror.become(wanted, signal);
    await lendRepository(cwd, this.root, layout.position);
  }

  remove(): Promise<void> {
    return removeTree(path.dirname(this.root));
  }

  /** What the snapshot could not see, and what is ignored now, unless that belongs to a package that came later. */
  #unseenIn({ unseen, directories }: Layout): Set<BytePath> {
    const withFiles = new Set([...this.present.files.keys()].map((file) => path.posix.dirname(file)));
    const cameLater = (dir: BytePath) => withFiles.has(dir) && !directories.has(dir);
    const ignoredNow = [...this.present.unseen].filter(
      ([file, reason]) => reason === 'ignored' && !ancestorsOf(sliceBytes(file, 0, -1)).some(cameLater),
    );
    const useful = [...unseen, ...ignoredNow].filter(
      ([file, reason]) => reason !== 'ignored' || this.source.withOutput || !isStale(file),
    );
    return new Set(useful.map(([file]) => withoutSlash(file)));
  }

  async #write(file: BytePath, { blob, mode, bits }: FileState, place: DiskPath) {
    const bytes = await this.source.store.bytes(blob);
    if (mode === MODE.link) return writeLink(this.folders, file, decodeBytes(bytes), place);
    fs.writeFileSync(place, bytes, { flag: 'wx' });
    fs.chmodSync(place, bits);
  }
}
