import type { SessionRow } from '../../../db';
import type { UserGit } from '../../../git';
import type { LandingRow } from '../work/rows';

export interface Branch {
  /** As the user would type it: `main` or `origin/main`. */
  name: string;
  tip: string;
}

export const defaultBranch = (row: SessionRow, landings: LandingRow[]) =>
  landings.findLast(({ undone }) => !undone)?.branch ?? row.baseBranch;

export async function localBranch(git: UserGit, name: string | null): Promise<Branch | null> {
  const tip = name && (await git.tipOf(`refs/heads/${name}`));
  return name && tip ? { name, tip } : null;
}

export async function remoteBranch(git: UserGit, name: string): Promise<Branch | null> {
  const tip = await git.tipOf(`refs/remotes/${name}`);
  return tip ? { name, tip } : null;
}

/** As last fetched. */
export const hasBranches = async (git: UserGit, remote: string) =>
  (await git.lines(['for-each-ref', '--count=1', `refs/remotes/${remote}/`])).length > 0;
