import { randomUUID } from 'node:crypto';
import fs, { type FSWatcher } from 'node:fs';
import { basename, join, sep } from 'node:path';
import {
  childOf,
  codeOf,
  isAbsence,
  onDisk,
  ROOT,
  statOf,
  TEMPORARY,
  toBytes,
  type BytePath,
} from '../../base/byte-paths';
import { countEvent, onOverflow, reportOverflow } from './overflow';

const BARRIER_TIMEOUT_MS = 1000;
const BLIND_POLL_MS = 10_000;
const MAX_PATHS = 50_000;

interface Options {
  root: string;
  /** A directory outside the folder, for cookies. */
  scratch: string;
  /** One native watcher for the whole folder, as macOS and Windows offer, or else one for each directory. */
  recursive: boolean;
  matters(path: BytePath, replaced: boolean): boolean;
  onChange(): void;
}

/** On macOS all watchers share one stream, which restarts with a gap whenever one of them comes or goes. */
function restartedStream(): void {
  if (process.platform === 'darwin') reportOverflow();
}

/** Collects the paths that changed in a folder, and knows when it cannot vouch for them. */
export class Watcher {
  private readonly watchers = new Map<BytePath, FSWatcher>();
  private cookieWatcher?: FSWatcher;
  private changed = new Map<BytePath, boolean>();
  private lost = false;
  /** Runs once the system has no more watches to give. */
  private blindPoll?: NodeJS.Timeout;
  private cookie?: { name: string; arrive(): void };
  private readonly stopListening = onOverflow(() => this.lose());

  constructor(private readonly options: Options) {}

  /** With `afresh`, the directory may not be the one that was watched under this path. */
  watch(dir: BytePath, afresh: boolean): void {
    if (!this.options.recursive && (afresh || !this.watchers.has(dir))) this.start(dir);
  }

  unwatch(dir: BytePath): void {
    const watcher = this.watchers.get(dir);
    if (!watcher) return;
    this.watchers.delete(dir);
    watcher.close();
    // The kernel queues an event for each watch that ends.
    countEvent();
    restartedStream();
  }

  /** The next `drain` vouches for nothing, and watching starts over. */
  reset(): void {
    for (const dir of this.watchers.keys()) this.unwatch(dir);
  }

  /**
   * Every path written before this call and since the last, with whether it was created, removed or moved.
   * Undefined if events may have been missed.
   */
  async drain(): Promise<Map<BytePath, boolean> | undefined> {
    const { recursive } = this.options;
    if (!this.watchers.has(ROOT)) {
      this.lost = true;
      if (recursive) this.start(ROOT);
    }
    // A recursive watcher starts in the background, so even a full scan waits for it.
    if (recursive ? this.watchers.has(ROOT) : !this.lost) await this.barrier();
    const { changed, lost } = this;
    this.changed = new Map();
    this.lost = false;
    return lost ? undefined : changed;
  }

  close(): void {
    this.stopListening();
    clearInterval(this.blindPoll);
    this.reset();
    this.cookieWatcher?.close();
  }

  private start(dir: BytePath): void {
    const { root, scratch, recursive } = this.options;
    const old = this.watchers.get(dir);
    if (this.blindPoll) return;
    try {
      // Windows reports wrong names under a path in its short form.
      const path = recursive ? fs.realpathSync.native(root) : onDisk(root, dir);
      if (!recursive) this.cookieWatcher ??= this.open(scratch, (name) => this.seeCookie(name));
      this.watchers.set(
        dir,
        this.open(path, (name, replaced) => this.see(childOf(dir, name), replaced)),
      );
      // Closed second, so that the kernel keeps its watch if the directory is still the same.
      old?.close();
      restartedStream();
    } catch (error) {
      // The scan finds out by itself that a directory is gone or closed to us.
      if (!isAbsence(error) && codeOf(error) !== 'EACCES') this.goBlind();
    }
  }

  private open(dir: string | Buffer, listener: (name: BytePath, replaced: boolean) => void): FSWatcher {
    const { recursive } = this.options;
    const watcher = fs.watch(dir, { recursive, persistent: false, encoding: 'latin1' }, (type, name) => {
      countEvent();
      // Windows reports an overflow as an event without a name.
      if (name === null) this.lose();
      else listener((sep === '/' ? name : name.replaceAll(sep, '/')) as BytePath, type === 'rename');
    });
    return watcher.on('error', () => {
      this.reset();
      this.lose();
    });
  }

  private see(path: BytePath, replaced: boolean): void {
    if (path.includes(TEMPORARY)) return this.seeCookie(path);
    // The folder's own removal or move arrives under its name.
    if (replaced && path === toBytes(basename(this.options.root))) return this.lose();
    if ((replaced ? /(^|\/)\.git\// : /(^|\/)\.git(\/|$)/).test(path) || !this.options.matters(path, replaced)) return;
    if (this.changed.size >= MAX_PATHS) this.lost = true;
    else if (replaced || !this.changed.has(path)) this.changed.set(path, replaced);
    this.options.onChange();
  }

  private seeCookie(path: BytePath): void {
    if (this.cookie && path.endsWith(this.cookie.name)) this.cookie.arrive();
  }

  private lose(): void {
    this.lost = true;
    this.cookie?.arrive();
    this.options.onChange();
  }

  private goBlind(): void {
    this.reset();
    this.blindPoll = setInterval(() => this.options.onChange(), BLIND_POLL_MS).unref();
  }

  /** Events arrive in order, so when that of a fresh cookie has come, so have those of all earlier writes. */
  private async barrier(): Promise<void> {
    const name = TEMPORARY + randomUUID();
    const cookie = join(this.cookieDir(), name);
    let timeout: NodeJS.Timeout | undefined;
    try {
      // An empty directory, since git never shows one.
      fs.mkdirSync(cookie);
      await new Promise<void>((arrive) => {
        this.cookie = { name, arrive };
        timeout = setTimeout(() => this.lose(), BARRIER_TIMEOUT_MS);
      });
      fs.rmdirSync(cookie);
    } catch {
      this.lost = true;
    } finally {
      clearTimeout(timeout);
      this.cookie = undefined;
    }
  }

  /** Linux orders events across watchers. A recursive watcher orders only its own. */
  private cookieDir(): string {
    const { root, scratch, recursive } = this.options;
    if (!recursive) return scratch;
    return statOf(join(root, '.git'))?.isDirectory() ? join(root, '.git') : root;
  }
}
