import fs from 'node:fs';
import { MAX_EDIT_BYTES } from '../../../shared/files';

const { O_APPEND, O_NOFOLLOW, O_NONBLOCK, O_RDONLY, O_WRONLY } = fs.constants;
/** Something else may be at the path by now, such as a link or a pipe. */
const PLAIN = O_NOFOLLOW | O_NONBLOCK;
const CHUNK_BYTES = 1024 * 1024;
/** Gathers the writes of a busy program. */
const PAUSE_MS = 20;

/**
 * The file that a save replaces. A program that opened it before the save still writes to it, where nobody would see
 * that. So it is held open, and each such write is made again at its path.
 */
export class ReplacedFile {
  readonly #descriptor: number;
  readonly #watcher: fs.FSWatcher | undefined;
  #timer: NodeJS.Timeout | undefined;
  #replaced = false;
  #closed = false;
  /** The start of what it was last known to hold, and the length of all of that. */
  #seen: Buffer;
  #size: number;
  /** When a write was last carried over, or 0. */
  writtenAt = 0;

  constructor(
    private readonly file: string,
    bytes: Buffer,
    /** Called before a write that is no mere addition takes the place of what is at the path. */
    private readonly willOverwrite: () => void,
    /** Where it is now. */
    at = file,
  ) {
    [this.#seen, this.#size] = [bytes, bytes.length];
    this.#descriptor = fs.openSync(at, O_RDONLY | PLAIN);
    try {
      // A watch stays with the file when that loses its name.
      this.#watcher = fs.watch(at, { persistent: false }, () => this.#catchUpSoon()).on('error', console.error);
    } catch {
      // The system has no watch left. `close` still catches up.
    }
  }

  /** Starts to carry writes over, once the save has happened. */
  follow(): void {
    this.#replaced = true;
    this.#tryToCatchUp();
    // With another name, as in a package cache or on NFS, it is not this path's alone.
    if (fs.fstatSync(this.#descriptor).nlink > 0) this.close();
  }

  #catchUp() {
    if (this.#closed || !this.#replaced) return;
    const { size } = fs.fstatSync(this.#descriptor);
    const start = this.#read(0, Math.min(size, MAX_EDIT_BYTES));
    const onlyGrew = size >= this.#size && start.subarray(0, this.#seen.length).equals(this.#seen);
    if (onlyGrew && size === this.#size) return;
    // What is written to a file that has since been deleted is lost with or without a save.
    if (fs.lstatSync(this.file, { throwIfNoEntry: false })?.isFile()) {
      if (!onlyGrew && !this.#isMirrored()) this.willOverwrite();
      this.#copy(onlyGrew ? this.#size : 0, size, !onlyGrew);
    }
    [this.#seen, this.#size, this.writtenAt] = [start, size, Date.now()];
  }

  close(): void {
    if (this.#closed) return;
    this.#tryToCatchUp();
    this.#closed = true;
    clearTimeout(this.#timer);
    this.#watcher?.close();
    fs.closeSync(this.#descriptor);
  }

  #catchUpSoon() {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#tryToCatchUp();
    }, PAUSE_MS).unref();
  }

  #tryToCatchUp() {
    try {
      this.#catchUp();
    } catch (error) {
      console.error(error);
    }
  }

  /** The path holds nothing but what was carried over to it. */
  #isMirrored() {
    if (fs.statSync(this.file).size !== this.#size) return false;
    return this.#size > MAX_EDIT_BYTES || fs.readFileSync(this.file).equals(this.#seen);
  }

  #read(from: number, to: number) {
    const bytes = Buffer.alloc(to - from);
    return bytes.subarray(0, fs.readSync(this.#descriptor, bytes, 0, bytes.length, from));
  }

  #copy(from: number, to: number, replaces: boolean) {
    const target = fs.openSync(this.file, O_WRONLY | O_APPEND | PLAIN);
    try {
      if (replaces) fs.ftruncateSync(target);
      for (let at = from; at < to; at += CHUNK_BYTES)
        fs.appendFileSync(target, this.#read(at, Math.min(to, at + CHUNK_BYTES)));
    } finally {
      fs.closeSync(target);
    }
  }
}
