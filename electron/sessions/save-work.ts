import type { Loss } from '../../shared/closing';
import { messageOf, Refusal } from '../refusal';
import { statusOf, strandedCommit } from './losses';
import { commitOf, currentBranch, git, gitOrNull } from './repository';

/** Starts the message of the commit that saves a worktree before it is removed. Landing knows that commit by it. */
export const SAVED = 'Uncommitted work of "';

/**
 * Commits what is uncommitted in a worktree, through the user's own git and so with their filters and ignore rules.
 * Returns the branch that holds the work, and whether there was anything to commit.
 */
export async function saveWork(
  cwd: string,
  sessionBranch: string,
  sessionName: string,
  losses: Loss[],
): Promise<{ branch: string; committed: boolean }> {
  try {
    const status = await statusOf(cwd);
    const checkedOut = await currentBranch(cwd);
    const renamed = checkedOut && !(await commitOf(cwd, `refs/heads/${sessionBranch}`));
    const own = renamed ? checkedOut : sessionBranch;
    if (status.length === 0 && !(await strandedCommit(cwd))) return { branch: own, committed: false };
    const branch = checkedOut === own ? own : await attachHead(cwd, own);

    // A file edited again after it was staged has two versions, and `add` would drop the staged one.
    const unmerged = status.some(({ code }) => /U|AA|DD/.test(code));
    const twoVersions = !unmerged && status.some(({ code }) => /^[AMT][MTD]$/.test(code));
    if (twoVersions) await commitIndex(cwd, `Staged work of "${sessionName}"`);

    const nested = losses.filter(({ kind }) => kind === 'nested-repository').map(({ path }) => `${path}/`);
    const untracked = status.filter(({ code, file }) => code === '??' && nested.includes(file));
    await git(cwd, 'add', '--all', '--sparse', '--', '.', ...untracked.map(({ file }) => `:(exclude,literal)${file}`));
    const committed = await commitIndex(cwd, `${SAVED}${sessionName}"`);
    const left = (await statusOf(cwd)).find(({ file }) => !nested.includes(file.replace(/\/?$/, '/')));
    if (left) throw new Error(`${left.file} is still changing.`);
    return { branch, committed: committed || twoVersions };
  } catch (error) {
    throw new Refusal(`The worktree was kept, because its work could not be committed: ${messageOf(error).trim()}`);
  }
}

/** Moves the session's branch up to a HEAD that has left it. If that would drop commits, HEAD gets a new branch. */
async function attachHead(cwd: string, sessionBranch: string) {
  const fastForward =
    (await gitOrNull(cwd, 'merge-base', '--is-ancestor', `refs/heads/${sessionBranch}`, 'HEAD')) === '';
  const branch = fastForward ? sessionBranch : `${sessionBranch}-${(await commitOf(cwd, 'HEAD'))?.slice(0, 7)}`;
  await git(cwd, 'branch', ...(fastForward ? ['--force'] : []), branch, 'HEAD');
  await git(cwd, 'symbolic-ref', 'HEAD', `refs/heads/${branch}`);
  return branch;
}

/** This commit only keeps work safe, so no hook, signing key or missing identity may stand in its way. */
async function commitIndex(cwd: string, message: string) {
  if (!(await git(cwd, 'diff', '--cached', '--name-only'))) return false;
  const hasIdentity = await gitOrNull(cwd, 'var', 'GIT_COMMITTER_IDENT');
  const identity = hasIdentity ? [] : ['-c', 'user.name=Turnwise', '-c', 'user.email=turnwise@localhost'];
  const tree = await git(cwd, 'write-tree');
  const commit = await git(cwd, ...identity, 'commit-tree', '--no-gpg-sign', '-p', 'HEAD', '-m', message, tree);
  await git(cwd, 'update-ref', '-m', `commit: ${message}`, 'HEAD', commit);
  return true;
}
