import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  findDependents,
  HistoryCache,
  Store,
  type Folder,
  type History,
  type RestoreMove,
  type Span,
} from '../../electron/snapshots';
import { GIT_ENV } from '../repositories';

/** A clone of a repository, whose commits are played into it as turns. */
export class Replay {
  commits: string[] = [];
  private history: History = { spans: [], cache: new HistoryCache() };

  private constructor(
    private readonly dir: string,
    private readonly root: string,
    readonly store: Store,
    private readonly folder: Folder,
  ) {}

  static async of(repository: string): Promise<Replay> {
    const dir = mkdtempSync(join(tmpdir(), 'turnwise-replay-'));
    const root = join(dir, 'clone');
    execFileSync('git', ['clone', '--quiet', '--shared', '--', repository, root], { env: GIT_ENV });
    const store = await Store.open(join(dir, 'store'));
    const options = { previous: [], maxFileBytes: () => 50 << 20, onChange() {}, onProgress() {} };
    return new Replay(dir, root, store, store.track(root, options));
  }

  git(...args: string[]): string {
    return execFileSync('git', args, { cwd: this.root, env: GIT_ENV, encoding: 'utf8', maxBuffer: 1 << 30 }).trimEnd();
  }

  /** Makes a session that starts at the first commit, with a turn for each of the rest. HEAD stays at the last. */
  async play(commits: string[]): Promise<Span[]> {
    this.commits = commits;
    this.git('reset', '--quiet', '--hard', commits.at(-1)!);
    const snapshots: string[] = [];
    for (const commit of commits) {
      this.git('read-tree', '-u', '--reset', commit);
      snapshots.push(await this.folder.capture());
    }
    const spans = snapshots
      .slice(1)
      .map((post, index): Span => ({ pre: snapshots[index]!, post, by: { kind: 'turn', n: index + 1 } }));
    this.history = { spans, cache: new HistoryCache() };
    return spans;
  }

  /** The tree that `git revert` gives, or null if it conflicts. */
  revert(n: number): string | null {
    const args = ['revert', '--no-commit', '--mainline', '1', this.commits[n]!];
    const { status } = spawnSync('git', args, { cwd: this.root, env: GIT_ENV });
    const tree = status === 0 ? this.git('write-tree') : null;
    this.git('reset', '--quiet', '--hard');
    return tree;
  }

  preview(turn: Span, later: RestoreMove[] = [], side?: 'current' | 'restored') {
    const nothing = async () => {};
    const options = { id: 'bench', dryRun: true, force: true, onPlanned: nothing, onApplied: nothing };
    return this.folder.restore({ kind: 'reverse', ...turn, later }, { ...options, side, history: this.history });
  }

  async dependents(turn: Span): Promise<RestoreMove[]> {
    const { spans } = this.history;
    const find = this.store.withHistory(this.root, this.history, spans.at(-1)!.post, (rehearsal) =>
      findDependents(rehearsal, spans, turn, []),
    );
    return (await find).later;
  }

  async close(): Promise<void> {
    await this.store.close();
    rmSync(this.dir, { recursive: true });
  }
}
