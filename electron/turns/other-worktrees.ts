import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { ancestorsOf, onDisk, ROOT, statOf, withoutSlash, type BytePath } from '../base/byte-paths';
import { isBefore } from '../base/file-times';
import { nextSlice, sliceIsOver } from '../base/scheduling';
import { UserGit } from '../git';
import { Failure } from '../process';
import { contentOf, findPipe, gitDirsOf, isToolsOwn, QUICK, valueIn } from '../snapshots';
import { listIgnoredIn } from './main-checkout';

export interface Worktree {
  root: string;
  /** The worktree's own directory under `.git/worktrees`. */
  gitDir: string;
}

export const changedSince = (file: string | Buffer, since: number) => {
  const stats = statOf(file);
  return !!stats && !isBefore(stats.ctimeMs, since);
};

/** The linked worktrees of the repository that `root` belongs to. `git worktree list` does not name their `gitDir`. */
export async function linkedWorktrees(root: string, ifAddedSince = 0): Promise<Worktree[]> {
  const all = path.join(gitDirsOf(root).common, 'worktrees');
  // Every closed session may have kept one, so they are read only if one can be new.
  if (!changedSince(all, ifAddedSince)) return [];
  const found = [];
  for (const name of await readdir(all).catch(() => [])) {
    const gitDir = path.join(all, name);
    const link = valueIn(contentOf(path.join(gitDir, 'gitdir')));
    if (link) found.push({ root: path.dirname(path.resolve(gitDir, link)), gitDir });
  }
  return found;
}

/** Git writes `commondir` once, when it makes the worktree. */
export const madeSince = ({ gitDir }: Worktree, since: number) => changedSince(path.join(gitDir, 'commondir'), since);

export function asUnknown(error: unknown): null {
  if (error instanceof Failure) return null;
  throw error;
}

/** A reftable will not do, since the main checkout's changes with every branch. */
const MARKS_OF_A_COMMIT = ['logs/HEAD', 'COMMIT_EDITMSG'];

/** Goes by times and not by git's status, so that it also sees an edit that was discarded or a file that was cleaned away. */
export async function workedInSince({ root, gitDir }: Worktree, since: number): Promise<boolean> {
  if (MARKS_OF_A_COMMIT.some((file) => changedSince(path.join(gitDir, file), since))) return true;
  if (!statOf(root) || findPipe(gitDirsOf(root))) return false;
  const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  const visible = await UserGit.reader(root)
    .fields(args, { ...QUICK, expect: [0, 128] })
    .catch(asUnknown);
  if (!visible) return true;
  const ignored = await listIgnoredIn(UserGit.in(root), { signal: AbortSignal.timeout(QUICK.timeoutMs) }).catch(
    () => [],
  );
  const seen = new Set<BytePath>();
  for (const file of [ROOT, ...visible, ...ignored.flatMap((one) => (isToolsOwn(one.path) ? [] : one.path))]) {
    if (sliceIsOver()) await nextSlice();
    // A deleted file last changed its directory.
    for (const one of [...ancestorsOf(file), withoutSlash(file)])
      if (!seen.has(one) && seen.add(one) && changedSince(onDisk(root, one), since)) return true;
  }
  return false;
}

/** Reflog entries by which a checkout writes commits, or names those of a detached HEAD. */
const WRITTEN_IN_CHECKOUT = /^(commit|cherry-pick|revert|am|rebase|merge(?!.*Fast-forward$)|branch)\b/;

/**
 * The refs of the branches that got commits in a worktree which is gone again. Git keeps no record of that worktree,
 * but every checkout logs its commits, and none of those that are left has logged these. `earlier` has the refs that
 * earlier turns named.
 */
export async function branchesOfRemovedWorktrees(root: string, since: number, earlier: Set<string>): Promise<string[]> {
  const dirs = gitDirsOf(root);
  // `worktrees` goes with the last of them.
  const witness = [path.join(dirs.common, 'worktrees'), dirs.common].find((one) => statOf(one));
  if (!witness || !changedSince(witness, since) || findPipe(dirs)) return [];
  const ask = async (...args: string[]) =>
    (await UserGit.reader(root)
      .lines(args, { ...QUICK, expect: [0, 128] })
      .catch(asUnknown)) ?? [];

  const format = '--format=%(refname)%00%(objectname)%00%(committerdate:unix)%00%(worktreepath)';
  const candidates = new Map<string, string>();
  for (const line of await ask('for-each-ref', format, 'refs/heads')) {
    const [ref = '', tip = '', second, checkedOutIn] = line.split('\0');
    if (checkedOutIn || !(Number(second) >= Math.floor(since / 1000))) continue;
    // A commit's date has only seconds, and a ref that is packed or in a reftable has no file to tell more.
    const file = path.join(dirs.common, ref);
    if (statOf(file) ? !changedSince(file, since) : earlier.has(ref) && Number(second) * 1000 < since) continue;
    const [last = ''] = await ask('reflog', 'show', '-1', '--format=%ce%x00%ge%x00%gs', ref, '--');
    const [committer, mover, action = ''] = last.split('\0');
    if (committer === mover && WRITTEN_IN_CHECKOUT.test(action)) candidates.set(ref, tip);
  }
  if (candidates.size === 0) return [];
  const gitDirs = (await linkedWorktrees(root)).map(({ gitDir }) => `worktrees/${path.basename(gitDir)}`);
  const heads = ['main-worktree', ...gitDirs].map((checkout) => `${checkout}/HEAD`);
  const logged = new Set(await ask('rev-list', '--walk-reflogs', '--ignore-missing', ...heads, '--'));
  return [...candidates].flatMap(([ref, tip]) => (logged.has(tip) ? [] : ref));
}
