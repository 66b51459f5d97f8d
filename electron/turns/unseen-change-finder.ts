import { existsSync } from 'node:fs';
import path from 'node:path';
import type { NotCovered } from '../../shared/snapshots';
import { toText } from '../base/byte-paths';
import { contains } from '../base/paths';
import { prefixOf } from '../snapshots';
import { IgnoredNames } from './ignored-names';
import { branchesOfRemovedWorktrees, linkedWorktrees, madeSince, workedInSince } from './other-worktrees';
import type { SessionFolders } from './session-folders';

/** Finds what a turn did where no snapshot looks: in ignored files and directories, and in other worktrees. */
export class UnseenChangeFinder {
  private constructor(
    private readonly shared: SessionFolders,
    private readonly since: number,
    /** By the prefix of each folder's paths. */
    private readonly names: Map<string, IgnoredNames>,
  ) {}

  static async from(shared: SessionFolders, pre: string, since: number): Promise<UnseenChangeFinder> {
    const names = new Map<string, IgnoredNames>();
    for (const { prefix, ...ignored } of await shared.store.ignoredPaths(pre)) {
      names.set(prefix, await IgnoredNames.of(prefix || shared.folder.main.root, ignored));
    }
    return new UnseenChangeFinder(shared, since, names);
  }

  /** `earlier` are the worktrees that earlier turns made, in which this one may have gone on working. */
  async findings(post: string, earlier: Set<string>): Promise<NotCovered[]> {
    const found: NotCovered[] = [];
    for (const [prefix, names] of this.names) {
      for (const file of await names.gone()) found.push({ path: prefix + file, reason: 'deleted' });
      for (const file of await names.changed(this.since)) found.push({ path: prefix + file, reason: 'changed' });
    }
    const { folder, turnwises } = this.shared;
    const listing = folder.roots.map((root) => linkedWorktrees(root, earlier.size > 0 ? 0 : this.since));
    for (const worktree of (await Promise.all(listing)).flat()) {
      const { root } = worktree;
      const used =
        madeSince(worktree, this.since) || (earlier.has(root) && (await workedInSince(worktree, this.since)));
      if (!used || turnwises.worktree(root) || (existsSync(root) && (await this.isCaptured(root, post)))) continue;
      found.push({ path: root, reason: 'other-worktree' });
    }
    for (const root of folder.roots) {
      for (const ref of await branchesOfRemovedWorktrees(root, this.since, earlier)) {
        if (!turnwises.branch(ref.replace('refs/heads/', ''))) found.push({ path: ref, reason: 'other-worktree' });
      }
    }
    return found;
  }

  private async isCaptured(worktree: string, snapshot: string): Promise<boolean> {
    const { folder, store } = this.shared;
    if (!folder.roots.some((root) => contains(root, worktree))) return false;
    const ignored = (await store.ignoredPaths(snapshot)).flatMap(({ prefix, directories }) =>
      directories.map((dir) => (prefix || prefixOf(folder.main.root)) + toText(dir)),
    );
    return !ignored.some((dir) => contains(path.resolve(dir), worktree));
  }
}
