import { firstFree, slug } from '../../../base/names';
import { Refusal } from '../../../base/refusal';
import {
  listRemotes,
  parseRemoteBranch,
  trackingName,
  upstreamOf,
  type RemoteBranch,
  type UserGit,
} from '../../../git';
import { findBaseRemote } from '../../forge';
import type { LandingContext } from '../work/context';
import { holds } from './holds';
import { remoteBranch, type Branch } from './target';

export interface Push extends RemoteBranch {
  /** The branch that the pull request is to go into. In a fork it is on another remote. */
  base: RemoteBranch;
  /** The pushed branch as last fetched, if it is there. */
  existing: Branch | null;
  /** The session's last branch has been merged, and this one follows it. */
  isSuccessor: boolean;
}

/** The remote's side of a branch to land on, which may itself be named as `origin/main`. */
export async function findRemoteBase(git: UserGit, into: string): Promise<RemoteBranch> {
  const isLocal = await git.tipOf(`refs/heads/${into}`);
  const named = isLocal ? null : parseRemoteBranch(await listRemotes(git), into);
  if (named) return named;
  const [remote, upstream] = await Promise.all([findBaseRemote(git, into), upstreamOf(git, into)]);
  return { remote, branch: upstream?.branch ?? into };
}

/** Where `git push` would take the session's branch, or where the session has pushed before. */
export async function findOwnRemoteBranch(
  { main: git, session, landings }: LandingContext,
  into: string,
  base: RemoteBranch,
) {
  const { ownWorktree, branch, name, id } = session.row;
  const own = ownWorktree && branch !== into ? branch : null;
  const upstream = own && (await upstreamOf(git, own));
  // A branch that was made from `origin/main` follows that, and is not meant to be pushed there.
  const ofInto = await upstreamOf(git, into);
  const followsBase = [base, ofInto].some((one) => one && upstream && trackingName(one) === trackingName(upstream));
  const followed = followsBase ? null : upstream || null;
  const keys = [...(own ? [`branch.${own}.pushRemote`] : []), 'remote.pushDefault', `branch.${into}.pushRemote`];
  const chosen = await Promise.all(keys.map((key) => git.config(key)));
  const remotes = await listRemotes(git);
  const remote =
    [...chosen, followed?.remote, ofInto?.remote].find((one) => one && remotes.includes(one)) ?? base.remote;
  if (followed?.remote === remote) return followed;
  const isOfBranch = (pushed: string) => !own || pushed === own || pushed.startsWith(`${own}-`);
  const earlier = landings.findLast(({ pushed }) => pushed?.remote === remote && isOfBranch(pushed.branch))?.pushed;
  return { remote, branch: earlier?.branch ?? own ?? `turnwise/${slug(name, 'session')}-${id.slice(0, 6)}` };
}

/** Where a pull request into a branch goes, and that branch as the remote has it. Nothing is fetched. */
export async function findPush(context: LandingContext, into: Branch, heads: string[]) {
  const { main: git, landings } = context;
  const remoteBase = await findRemoteBase(git, into.name);
  const base = (await remoteBranch(git, trackingName(remoteBase))) ?? into;
  const own = await findOwnRemoteBranch(context, into.name, remoteBase);
  const { remote } = own;
  const last = landings.findLast(({ pushed }) => pushed?.remote === remote && pushed.branch === own.branch);

  // Commits added to a pull request that has been merged would reach nobody.
  if (last && (last.merged || (await holds(git, base.tip, last)))) {
    const taken = new Set(
      await git.lines(['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads', 'refs/remotes']),
    );
    const pushed = landings.map((one) => one.pushed?.branch);
    const first = pushed.find((name) => name && own.branch.startsWith(name)) ?? own.branch;
    const branch = firstFree(
      first,
      (name) => pushed.includes(name) || taken.has(name) || taken.has(`${remote}/${name}`),
    );
    return { base, push: { remote, branch, base: remoteBase, existing: null, isSuccessor: true } satisfies Push };
  }
  const name = trackingName(own);
  const pushedTip = last && (await git.resolve(last.head));
  const existing = (await remoteBranch(git, name)) ?? (pushedTip ? { name, tip: pushedTip } : null);
  if (existing && !last && !(await isOwn(context, existing, base, heads))) {
    throw new Refusal(
      `${name} has other work, on which this session does not build. Rename the session's branch first.`,
    );
  }
  return { base, push: { ...own, base: remoteBase, existing, isSuccessor: false } satisfies Push };
}

/** Whether a remote's branch of the session's name is the one that it follows or builds on, or holds no work. */
async function isOwn({ main: git, session }: LandingContext, existing: Branch, base: Branch, heads: string[]) {
  const upstream = session.row.branch && (await upstreamOf(git, session.row.branch));
  if (upstream && trackingName(upstream) === existing.name) return true;
  const ahead = await git.countCommits(existing.tip, [base.tip]);
  return (
    ahead === 0 ||
    (await git.countCommits(existing.tip, [base.tip, ...heads])) < ahead ||
    isMadeName(session.row, existing)
  );
}

/** Nobody else has a branch with the session's id in its name. */
const isMadeName = ({ id }: { id: string }, { name }: Branch) => name.includes(id.slice(0, 6));
