import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { TrackOptions } from '../capture/capturer';
import { HistoryCache, type History } from '../history/history';
import type { RestoreOptions, RestoreTarget } from '../restore/restore';
import type { Folder } from '../store/folder';
import { Store } from '../store/store';

type Files = Record<string, string | Buffer>;

const GIT_ENV = {
  PATH: process.env.PATH,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
  GIT_EDITOR: 'true',
};

export const numbered = (count: number, edits: Record<number, string> = {}) =>
  Array.from({ length: count }, (_, index) => `${edits[index + 1] ?? `line ${index + 1}`}\n`).join('');

/** A real repository with a store beside it, and the moves of a session. */
export class Project {
  readonly root: string;
  readonly storeDir: string;
  store!: Store;
  folder!: Folder;
  maxFileBytes = 50 << 20;
  /** The turns and restores so far. */
  readonly history: History = { spans: [], cache: new HistoryCache() };
  lastRestore?: { safety: string; result: string };

  constructor(readonly dir = fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), 'turnwise-snapshots-')))) {
    this.root = join(dir, 'repo');
    this.storeDir = join(dir, 'store');
  }

  /** Makes the repository, with a first commit if there are files. */
  init(files: Files): this {
    fs.mkdirSync(this.root, { recursive: true });
    this.git('init', '-q', '-b', 'main');
    this.write(files);
    if (Object.keys(files).length > 0) this.commit();
    return this;
  }

  async open(options: Partial<TrackOptions> = {}) {
    this.store = await Store.open(this.storeDir);
    const recoveries = await this.store.recover();
    this.folder = this.track(this.root, options);
    return recoveries;
  }

  track(root: string, options: Partial<TrackOptions> = {}): Folder {
    const defaults = { previous: [], maxFileBytes: () => this.maxFileBytes, onChange() {}, onProgress() {} };
    return this.store.track(root, { ...defaults, ...options });
  }

  async remove(): Promise<void> {
    await (this.store as Store | undefined)?.close();
    await fs.promises.rm(this.dir, { recursive: true, force: true, maxRetries: 10 });
  }

  git(...args: string[]): string {
    return execFileSync('git', args, { cwd: this.root, env: GIT_ENV, encoding: 'utf8', stdio: 'pipe' }).trimEnd();
  }

  commit(files: Files = {}): void {
    this.write(files);
    this.git('add', '-A');
    this.git('commit', '-q', '-m', 'work');
  }

  path(name: string): string {
    return join(this.root, name);
  }

  write(files: Files): void {
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(dirname(this.path(name)), { recursive: true });
      fs.writeFileSync(this.path(name), content);
    }
  }

  read(name: string): string | undefined {
    return fs.existsSync(this.path(name)) ? fs.readFileSync(this.path(name), 'utf8') : undefined;
  }

  delete(name: string): void {
    fs.rmSync(this.path(name), { recursive: true });
  }

  move(from: string, to: string): void {
    fs.mkdirSync(dirname(this.path(to)), { recursive: true });
    fs.renameSync(this.path(from), this.path(to));
  }

  /** Every file and link outside `.git`, with its permissions and bytes. */
  disk(dir = ''): Record<string, string> {
    const at = (path: string) => Buffer.concat([Buffer.from(`${this.root}/`), Buffer.from(path, 'latin1')]);
    const files: Record<string, string> = {};
    for (const name of fs.readdirSync(at(dir), 'latin1').filter((one) => one !== '.git')) {
      const path = dir + name;
      const stats = fs.lstatSync(at(path));
      if (stats.isDirectory()) Object.assign(files, this.disk(`${path}/`));
      else if (stats.isSymbolicLink()) files[path] = `-> ${fs.readlinkSync(at(path))}`;
      else files[path] = `${(stats.mode & 0o777).toString(8)} ${fs.readFileSync(at(path), 'latin1')}`;
    }
    return files;
  }

  /** The paths that a snapshot holds, according to git. */
  filesIn(snapshot: string): string[] {
    const listing = this.git(`--git-dir=${this.storeDir}`, 'ls-tree', '-r', '-z', '--name-only', `${snapshot}:files`);
    return listing.split('\0').filter(Boolean);
  }

  async turn(work: Files | (() => unknown)) {
    const pre = await this.folder.capture();
    if (typeof work === 'function') await work();
    else this.write(work);
    const post = await this.store.combine(this.folder, []).withDeletions(pre, await this.folder.capture());
    return this.record('turn', pre, post);
  }

  private record(kind: 'turn' | 'restore', pre: string, post: string) {
    const { spans } = this.history;
    spans.push({ pre, post, by: { kind, n: spans.filter(({ by }) => by.kind === kind).length + 1 } });
    return spans.at(-1)!;
  }

  async changed({ pre, post }: { pre: string; post: string }): Promise<string[]> {
    return (await this.store.changes(pre, post)).map(({ status, path }) => `${status} ${path}`);
  }

  restore(target: RestoreTarget, options: Partial<RestoreOptions> = {}) {
    return this.folder.restore(target, {
      id: 'restore',
      dryRun: false,
      force: false,
      onPlanned: async (plan) => void (this.lastRestore = plan),
      onApplied: async () => {
        if (this.lastRestore) this.record('restore', this.lastRestore.safety, this.lastRestore.result);
      },
      history: this.history,
      ...options,
    });
  }

  undo(turn: { pre: string; post: string; file?: string }, options?: Partial<RestoreOptions>) {
    return this.restore({ kind: 'reverse', ...turn }, options);
  }

  back(snapshot: string, options?: Partial<RestoreOptions>) {
    return this.restore({ kind: 'match', snapshot }, options);
  }

  oops(restore = this.lastRestore) {
    if (!restore) throw new Error('Nothing has been restored.');
    return this.restore({ kind: 'oops', pre: restore.safety, post: restore.result });
  }
}
