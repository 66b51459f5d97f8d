import type { UserGit } from './user-git';

export interface ReflogEntry {
  commit: string;
  /** In seconds. */
  at: number;
  action: string;
}

/** Newest first. Empty where there is no such ref, or reflogs are off. */
export async function readReflog(git: UserGit, ref: string): Promise<ReflogEntry[]> {
  const args = ['reflog', 'show', '--no-show-signature', '--date=unix', '--format=%H %gd %gs', ref, '--'];
  return (await git.lines(args, { expect: [0, 128] })).map((line) => {
    const [, commit = '', at, action = ''] = /^(\w+) \S*@\{(\d+)\} ?(.*)/s.exec(line) ?? [];
    return { commit, at: Number(at), action };
  });
}
