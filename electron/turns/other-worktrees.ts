import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { onDisk, parentOf, sliceBytes, statOf, withoutSlash, type BytePath } from '../base/byte-paths';
import { UserGit } from '../git';
import { isBefore } from '../snapshots';

export interface Worktree {
  root: string;
  /** The worktree's own directory under `.git/worktrees`. */
  gitDir: string;
}

const changedSince = (file: string | Buffer, since: number) => {
  const stats = statOf(file);
  return !!stats && !isBefore(stats.ctimeMs, since);
};

/** The linked worktrees of the repository that `root` belongs to. `git worktree list` does not name their `gitDir`. */
export async function linkedWorktrees(root: string, ifAddedSince = 0): Promise<Worktree[]> {
  const common = await UserGit.reader(root).text(['rev-parse', '--git-common-dir'], { expect: [0, 128] });
  const all = path.resolve(root, common, 'worktrees');
  // Every closed session may have kept one, so they are read only if one can be new.
  if (!common || !changedSince(all, ifAddedSince)) return [];
  const found = [];
  for (const name of await readdir(all).catch(() => [])) {
    const gitDir = path.join(all, name);
    const link = await readFile(path.join(gitDir, 'gitdir'), 'utf8').catch(() => '');
    if (link) found.push({ root: path.dirname(path.resolve(gitDir, link.trimEnd())), gitDir });
  }
  return found;
}

/** Git writes `commondir` once, when it makes the worktree. */
export const madeSince = ({ gitDir }: Worktree, since: number) => changedSince(path.join(gitDir, 'commondir'), since);

export async function workedInSince({ root, gitDir }: Worktree, since: number): Promise<boolean> {
  if (changedSince(path.join(gitDir, 'logs', 'HEAD'), since)) return true;
  if (!statOf(root)) return false;
  const args = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all'];
  const files = (await UserGit.reader(root).fields(args, { expect: [0, 128] })).map((line) => sliceBytes(line, 3));
  // A deleted file last changed its directory.
  const witness = (file: BytePath) => (statOf(onDisk(root, file)) ? file : parentOf(withoutSlash(file)));
  return files.some((file) => changedSince(onDisk(root, witness(file)), since));
}
