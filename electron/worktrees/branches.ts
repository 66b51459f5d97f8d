import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { messageOf, Refusal } from '../base/refusal';
import {
  fetchBranch,
  listRemotes,
  listWorktrees,
  parseRemoteBranch,
  QUICK_FETCH_MS,
  REBASE_FOLDERS,
  setUpstream,
  trackingRef,
  upstreamOf,
  type RemoteBranch,
  type UserGit,
} from '../git';

/** The folder in which a branch is checked out, if any. */
export async function checkoutOf(git: UserGit, branch: string): Promise<string | null> {
  const ref = `refs/heads/${branch}`;
  for (const { folder, branch: on } of await listWorktrees(git)) {
    if (!existsSync(`${folder}/.git`)) continue;
    if (on === branch) return folder;
    for (const name of on ? [] : REBASE_FOLDERS) {
      const rebasing = await readFile(await git.at(folder).pathOf(`${name}/head-name`), 'utf8').catch(() => '');
      if (rebasing.trim() === ref) throw new Refusal(`${branch} is being rebased in ${folder}. Finish that first.`);
    }
  }
  return null;
}

export interface ChosenBranch {
  name: string;
  /** Null if neither this repository nor a remote has it. */
  tip: string | null;
  warnings: string[];
}

/** Makes a local or remote branch ready to be checked out, with the commits that its remote has now. */
export async function prepareBranch(git: UserGit, given: string): Promise<ChosenBranch> {
  const { code } = await git.run(['check-ref-format', `refs/heads/${given}`], { expect: [0, 1] });
  if (code !== 0 || /^(-|HEAD$|@$)/.test(given)) throw new Refusal(`"${given}" cannot be the name of a branch.`);
  const remotes = await listRemotes(git);
  const named = (await git.tipOf(`refs/heads/${given}`)) ? null : parseRemoteBranch(remotes, given);
  const name = named?.branch ?? given;
  const ref = `refs/heads/${name}`;
  const tip = await git.tipOf(ref);
  const upstream = tip ? await upstreamOf(git, name) : null;
  if (named && upstream && upstream.remote !== named.remote) {
    throw new Refusal(`Your branch ${name} follows ${upstream.remote}, not ${named.remote}. Rename it first.`);
  }
  const folder = tip && (await checkoutOf(git, name));
  if (folder) throw new Refusal(`${name} is checked out in ${folder}, and git allows only one checkout of a branch.`);

  const warnings: string[] = [];
  const known = upstream ?? named;
  const sources = known ? [known] : tip ? [] : remotes.map((remote) => ({ remote, branch: name }));
  for (const source of sources) {
    await fetchBranch(git, source, { timeoutMs: QUICK_FETCH_MS }).catch((error) => {
      warnings.push(`${source.remote} could not be asked for its latest ${source.branch}. ${messageOf(error)}`);
    });
    const theirs = await git.tipOf(trackingRef(source));
    if (!theirs) continue;
    if (!upstream) await follow(git, name, source);
    if (tip && !(await git.isAncestor(tip, theirs))) break;
    await git.run(['update-ref', '-m', `branch: from ${source.remote}`, ref, theirs, tip ?? '']);
    return { name, tip: theirs, warnings };
  }
  if (named && !tip) throw new Refusal([`${named.remote} has no branch ${name}.`, ...warnings].join(' '));
  return { name, tip, warnings };
}

/** Has a local branch pull from a remote's, and push back to it even where pushes go to a fork by default. */
export async function follow(git: UserGit, local: string, source: RemoteBranch): Promise<void> {
  await setUpstream(git, local, source);
  const usual = await git.config('remote.pushDefault');
  if (usual && usual !== source.remote) await git.run(['config', `branch.${local}.pushRemote`, source.remote]);
}

/** The local branch of the name that the first remote has as its default. */
export async function defaultBase(git: UserGit): Promise<string | null> {
  const [remote] = await listRemotes(git);
  const target = await git.text(['symbolic-ref', '--quiet', `refs/remotes/${remote}/HEAD`], { expect: [0, 1, 128] });
  const name = target.slice(`refs/remotes/${remote}/`.length);
  return name && (await git.tipOf(`refs/heads/${name}`)) ? name : null;
}

/** Deletes a branch, with its settings, unless it has moved from `tip` or is checked out. Says whether it did. */
export async function deleteBranch(git: UserGit, branch: string, tip: string): Promise<boolean> {
  if (await checkoutOf(git, branch)) return false;
  const { code } = await git.run(['update-ref', '-d', `refs/heads/${branch}`, tip], { expect: [0, 1, 128] });
  if (code === 0) await git.run(['config', '--remove-section', `branch.${branch}`], { expect: [0, 128] });
  return code === 0;
}
