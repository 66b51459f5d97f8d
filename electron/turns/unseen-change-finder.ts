import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import type { NotCovered } from '../../shared/snapshots';
import { toText } from '../base/byte-paths';
import { contains } from '../base/paths';
import { nextSlice } from '../base/scheduling';
import { prefixOf, readAttributes, type NamedCommit, type TimedSnapshot } from '../snapshots';
import type { CopySource } from './copy-sources';
import { deletedRefs, isStash, listRefs } from './deleted-refs';
import { IgnoredNames } from './ignored-names';
import type { MainCheckout } from './main-checkout';
import { changesInOtherCheckouts, type TurnEvidence } from './other-checkouts';
import { branchesOfRemovedWorktrees, linkedWorktrees, madeSince, workedInSince } from './other-worktrees';
import { patchedPackages } from './patched-packages';
import type { SessionFolders } from './session-folders';

/** A snapshot holds what is in a folder, and nothing of the folder itself. */
function permissionsOf(root: string): string | null {
  try {
    const stats = statSync(root);
    return `${stats.mode} ${stats.uid} ${stats.gid} ${readAttributes(root, stats, stats)}`;
  } catch {
    return null;
  }
}

async function findPatches({ store, folder }: SessionFolders, snapshot: string, since: number) {
  const found: NotCovered[] = [];
  for (const { prefix, ...ignored } of await store.ignoredPaths(snapshot)) {
    for (const entry of await patchedPackages(prefix || folder.main.root, ignored, since))
      found.push({ ...entry, path: prefix + entry.path });
  }
  return found;
}

async function nestedRefs({ store, folder }: SessionFolders, snapshot: string, wanted = (_dir: string) => true) {
  const refs: NamedCommit[] = [];
  for (const dir of (await store.nestedRepositories(snapshot)).filter(wanted))
    refs.push(...((await listRefs(path.resolve(folder.main.root, dir))) ?? []));
  return refs;
}

/** A snapshot names the stashes itself. */
const asSources = (refs: NamedCommit[]) =>
  refs.flatMap((one): CopySource[] =>
    isStash(one) ? [] : [{ kind: 'ref', name: one.ref, version: one.commit, sample: null }],
  );

/** The names are by the prefix of each folder's paths. The files of `earlier` sources need no new samples. */
export async function sampleIgnored({ store, folder }: SessionFolders, snapshot: string, earlier: CopySource[]) {
  const names = new Map<string, IgnoredNames>();
  for (const { prefix, ...ignored } of await store.ignoredPaths(snapshot)) {
    names.set(prefix, await IgnoredNames.of(prefix || folder.main.root, ignored));
  }
  const known = new Map(earlier.map(({ name, version, sample }) => [`${version} ${name}`, sample]));
  const samples: CopySource[] = [];
  for (const [prefix, one] of names) {
    for (const [file, found] of await one.samples((file, version) => known.get(`${version} ${prefix}${toText(file)}`)))
      samples.push({ kind: 'ignored', name: prefix + toText(file), ...found });
  }
  return { names, samples };
}

/** What can still be told of the unstored files of a turn that a crash cut off. */
export async function unseenAfterCrash(shared: SessionFolders, pre: string, since: number) {
  const { store, folder } = shared;
  const found = await findPatches(shared, pre, since);
  for (const { prefix, ...ignored } of await store.ignoredPaths(pre)) {
    for (const entry of await IgnoredNames.afterCrash(prefix || folder.main.root, ignored, since))
      found.push({ ...entry, path: prefix + entry.path });
  }
  return found;
}

/** Finds what a turn did where no snapshot looks: in ignored files and directories, in other worktrees, and to refs. */
export class UnseenChangeFinder {
  private constructor(
    private readonly shared: SessionFolders,
    private readonly pre: string,
    private readonly since: number,
    /** By the prefix of each folder's paths. */
    private readonly names: Map<string, IgnoredNames>,
    private readonly refs: Map<string, NamedCommit[] | null>,
    private readonly permissions: Map<string, string | null>,
    private readonly mainCheckout: Pick<MainCheckout, 'root' | 'ignored'> | null,
    /** What the turn could copy from as it began. */
    readonly sources: CopySource[],
  ) {}

  /** Null if the baseline fails. `earlier` gives the last turn's sources. */
  static async from(
    shared: SessionFolders,
    baseline: Promise<TimedSnapshot | null>,
    earlier: () => CopySource[],
  ): Promise<UnseenChangeFinder | null> {
    const { mainCheckout } = shared;
    const main = mainCheckout && { root: mainCheckout.root, ignored: mainCheckout.listAfter(baseline) };
    const [since, pre] = [Date.now(), (await baseline)?.id];
    if (!pre) return null;
    const permissions = new Map(shared.folder.roots.map((root) => [root, permissionsOf(root)]));
    // The key that waited for `pre` goes first.
    await nextSlice();
    const refs = Promise.all(shared.folder.roots.map(async (root) => [root, await listRefs(root)] as const));
    const nested = nestedRefs(shared, pre);
    for (const listing of [refs, nested]) listing.catch(() => {});
    const { names, samples } = await sampleIgnored(shared, pre, earlier());
    const byRoot = new Map(await refs);
    const sources = [
      ...samples,
      ...asSources([...[...byRoot.values()].flatMap((one) => one ?? []), ...(await nested)]),
    ];
    return new UnseenChangeFinder(shared, pre, since, names, byRoot, permissions, main, sources);
  }

  /** `earlier` are the worktrees that earlier turns made, in which this one may have gone on working. */
  async findings(post: string, earlier: Set<string>, turn: TurnEvidence): Promise<NotCovered[]> {
    const found = await findPatches(this.shared, post, this.since);
    for (const [prefix, names] of this.names) {
      for (const entry of await names.findings(this.since)) found.push({ ...entry, path: prefix + entry.path });
    }
    const { folder, turnwises } = this.shared;
    for (const [root, before] of this.permissions) {
      if (before && (permissionsOf(root) ?? before) !== before)
        found.push({ path: root === folder.main.root ? './' : prefixOf(root), reason: 'folder-permissions' });
    }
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
    const isAccountedFor = async (root: string) =>
      found.some((one) => one.path === root) ||
      folder.roots.includes(root) ||
      turnwises.worktree(root) ||
      this.isCaptured(root, post);
    const others = { main: this.mainCheckout, since: this.since, isAccountedFor };
    return [...found, ...(await changesInOtherCheckouts(folder.main.root, turn, others))];
  }

  /** The refs that the turn deleted, and as `sources` those that it ended with, also in nested repositories among its `files`. */
  async refChanges(post: string, files: string[]): Promise<{ found: NotCovered[]; sources: CopySource[] }> {
    const { folder, store, turnwises } = this.shared;
    const [found, refs]: [NotCovered[], NamedCommit[]] = [[], []];
    for (const [root, before] of this.refs) {
      const prefix = root === folder.main.root ? '' : prefixOf(root);
      const changed = async () =>
        (await store.changes(this.pre, post, Infinity))
          .flatMap((change) => [change.path, change.oldPath ?? change.path])
          .flatMap((file) => (file.startsWith(prefix) ? file.slice(prefix.length) : []));
      const now = await listRefs(root);
      if (before && now) found.push(...(await deletedRefs(root, { before, now, since: this.since }, changed)));
      refs.push(...(now ?? []));
    }
    refs.push(...(await nestedRefs(this.shared, post, (dir) => files.some((file) => file.startsWith(`${dir}/`)))));
    return {
      found: found.filter(({ path: ref }) => !turnwises.branch(ref.replace('refs/heads/', ''))),
      sources: asSources(refs),
    };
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
