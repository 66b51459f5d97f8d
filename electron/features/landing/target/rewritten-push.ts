// A force-push, or an amend or a reset in the session, hides from git's merge base what the two sides once shared.
import { readReflog } from '../../../git';
import type { LandingContext } from '../work/context';
import type { LandingRow } from '../work/rows';
import type { Branch } from './target';

/** The commits that a remote's branch has been at, newest first. */
export async function formerTips({ git }: LandingContext, { name }: Branch): Promise<string[]> {
  return [...new Set((await readReflog(git, `refs/remotes/${name}`)).map(({ commit }) => commit))];
}

/** The last commit that both the session's branch and its pushed one have had, unless both still have it. */
export async function findOnceShared(context: LandingContext, pushed: Branch, heads: string[], fork: string) {
  const { git, session } = context;
  const own = new Set((await readReflog(git, `refs/heads/${session.row.branch}`)).map(({ commit }) => commit));
  let found: string | null = null;
  for (const commit of await formerTips(context, pushed)) {
    // A branch that was moved back is at a commit that the session has had too.
    if (found && !(await git.isAncestor(found, commit))) break;
    if (own.has(commit) || (await git.countCommits(commit, heads)) === 0) found = commit;
  }
  return found && !(await git.isAncestor(found, fork)) ? found : null;
}

/** Whether a remote's branch has been at a landing's commit. One that was deleted and made again has not. */
export async function hasBeenAt(context: LandingContext, pushed: Branch, { head, tree }: LandingRow) {
  return (await formerTips(context, pushed)).includes(head) && !!(await context.git.resolve(tree, 'tree'));
}
