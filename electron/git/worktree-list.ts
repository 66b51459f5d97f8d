import type { UserGit } from './user-git';

export interface ListedWorktree {
  /** It may be gone. For a bare repository, or one whose git folder is elsewhere, the first is that git folder. */
  folder: string;
  /** Without `refs/heads/`. Null if it is bare or detached. */
  branch: string | null;
  bare: boolean;
}

/** The main one first. */
export async function listWorktrees(git: UserGit): Promise<ListedWorktree[]> {
  const records = (await git.text(['worktree', 'list', '--porcelain', '-z'])).split('\0\0').filter(Boolean);
  return records.map((record) => {
    const facts = record.split('\0');
    const after = (start: string) => facts.find((fact) => fact.startsWith(start))?.slice(start.length);
    return { folder: after('worktree ')!, branch: after('branch refs/heads/') ?? null, bare: facts.includes('bare') };
  });
}
