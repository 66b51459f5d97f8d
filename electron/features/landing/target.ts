import { slug } from '../../base/names';
import { Refusal } from '../../base/refusal';
import type { SessionRow } from '../../db';
import type { UserGit } from '../../git';
import { holds } from './merge-base';
import type { LandingRow } from './rows';

export interface Branch {
  /** As the user would type it: `main` or `origin/main`. */
  name: string;
  tip: string;
}

export interface Push {
  remote: string;
  branch: string;
  /** The base branch's name on the remote. */
  base: string;
  /** The branch as last seen on the remote, if it is there. */
  existing: Branch | null;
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

/** Where a pull request into `local` goes, and that branch as the remote has it. Nothing is fetched. */
export async function findPush(git: UserGit, row: SessionRow, local: Branch, landings: LandingRow[]) {
  const remotes = await git.lines(['remote']);
  const upstream = await git.config(`branch.${local.name}.remote`);
  const remote = [upstream, 'origin', remotes.length === 1 && remotes[0]].find(
    (name) => name && remotes.includes(name),
  );
  if (!remote) {
    throw new Refusal(
      remotes.length === 0
        ? 'This repository has no remote to push to. Add one with `git remote add origin URL`.'
        : `${local.name} has no upstream, and no remote is called origin. Set one with \`git branch --set-upstream-to\`.`,
    );
  }
  const merge = remote === upstream ? await git.config(`branch.${local.name}.merge`) : null;
  const baseName = merge?.replace('refs/heads/', '') ?? local.name;
  const base = (await remoteBranch(git, `${remote}/${baseName}`)) ?? local;

  const own =
    row.ownWorktree && row.branch ? row.branch : `turnwise/${slug(row.name, 'session')}-${row.id.slice(0, 6)}`;
  const last = landings.findLast(({ pushed }) => pushed?.remote === remote);
  const open = last?.branch === local.name && !(await holds(git, base.tip, last)) ? last : undefined;
  // Commits added to a pull request that has been merged would reach nobody.
  const branch = open?.pushed?.branch ?? (last ? `${own}-${last.n + 1}` : own);
  const name = `${remote}/${branch}`;
  const pushedTip = open && (await git.resolve(open.head));
  const existing = (await remoteBranch(git, name)) ?? (pushedTip ? { name, tip: pushedTip } : null);
  return { base, push: { remote, branch, base: baseName, existing } satisfies Push };
}
