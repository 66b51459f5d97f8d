// git-crypt looks for its keys in each worktree's own git folder, where git does not put them.
import { existsSync, lstatSync, readdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { Refusal } from '../base/refusal';
import type { UserGit } from '../git';
import { gitDirsOf } from '../snapshots';

const KEYS = 'git-crypt';

/** A link rather than a copy, so that `git-crypt lock` leaves no key behind. */
export function shareKeys(from: string, worktree: string): void {
  const { own, common } = gitDirsOf(from);
  const keys = [common, own].map((folder) => path.join(folder, KEYS)).find((one) => existsSync(path.join(one, 'keys')));
  // A locked repository keeps the empty folder.
  if (keys && readdirSync(path.join(keys, 'keys')).length > 0)
    symlinkSync(keys, path.join(gitDirsOf(worktree).own, KEYS), 'junction');
}

/** Locking the repository takes its filters away, and git would then commit this worktree's secrets as plain text. */
export async function requireUnlocked(git: UserGit): Promise<void> {
  if (!lstatSync(path.join(gitDirsOf(git.cwd).own, KEYS), { throwIfNoEntry: false })) return;
  const filters = await git.lines(['config', '--get-regexp', '^filter\\.git-crypt.*\\.clean$'], { expect: [0, 1] });
  if (filters.length > 0 || (await git.lines(['ls-files', '--', ':(attr:filter=git-crypt)'])).length === 0) return;
  throw new Refusal(
    'The repository was locked while this worktree held its secrets in plain text, so nothing was committed. Run `git-crypt unlock` first.',
  );
}
