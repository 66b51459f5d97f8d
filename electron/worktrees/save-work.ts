import type { Loss } from '../../shared/closing';
import { toText, type BytePath } from '../base/byte-paths';
import { messageOf, Refusal } from '../base/refusal';
import { asAbsent, asOptions, statusOf, UserGit } from '../git';

/** Starts the message of the commit that saves a worktree before it is removed. Landing knows that commit by it. */
export const SAVED = 'Uncommitted work of "';
/** The same for the commit before it, which has the staged version of a file that was edited again. */
export const STAGED = 'Staged work of "';

export interface StagedFile {
  file: BytePath;
  deleted: boolean;
}

/**
 * Commits what is uncommitted in a worktree, through the user's own git and so with their filters and ignore rules.
 * Returns the branch that holds the work, whether there was anything to commit, and what was staged if no commit tells.
 */
export async function saveWork(
  { cwd, env }: UserGit,
  own: string,
  sessionName: string,
  losses: Loss[],
): Promise<{ branch: string; committed: boolean; staged: StagedFile[] }> {
  // The files are about to be deleted, so a power cut must not take the commit too.
  const git = new UserGit(cwd, env, asOptions(['core.fsync=committed,reference', 'core.fsyncMethod=batch']));
  const readStatus = async () => (await statusOf(git)).map(({ code, file }) => ({ code, file: toText(file) }));
  try {
    const status = await readStatus();
    const checkedOut = await git.currentBranch();
    if (status.length === 0 && (await git.isAncestor('HEAD', `refs/heads/${own}`)))
      return { branch: own, committed: false, staged: [] };
    const branch = checkedOut === own ? own : await attachHead(git, own);

    // A file edited again after it was staged has two versions, and `add` would drop the staged one.
    const unmerged = status.some(({ code }) => /U|AA|DD/.test(code));
    const twoVersions = !unmerged && status.some(({ code }) => /^[AMT][MTD]$/.test(code));
    if (twoVersions) await commitIndex(git, `${STAGED}${sessionName}"`);
    const staged = (await statusOf(git))
      .filter(({ code }) => /^([AMT][^AU]|D )$/.test(code))
      .map(({ code, file }) => ({ file, deleted: code === 'D ' }));

    const nested = losses.filter(({ kind }) => kind === 'nested-repository').map(({ path }) => `${path}/`);
    const untracked = status.filter(({ code, file }) => code === '??' && nested.includes(file));
    await git.run(['add', '--all', '--sparse', '--', '.', ...untracked.map(({ file }) => `:(exclude,literal)${file}`)]);
    const committed = await commitIndex(git, `${SAVED}${sessionName}"`);
    const left = (await readStatus()).find(({ file }) => !nested.includes(file.replace(/\/?$/, '/')));
    if (left) throw new Error(`${left.file} is still changing.`);
    return { branch, committed: committed || twoVersions, staged };
  } catch (error) {
    throw new Refusal(`The worktree was kept, because its work could not be committed: ${messageOf(error).trim()}`);
  }
}

/** Moves the session's branch up to a HEAD that has left it. If that would drop commits, HEAD gets a new branch. */
async function attachHead(git: UserGit, sessionBranch: string) {
  const beside = `${sessionBranch}-${(await git.resolve('HEAD'))?.slice(0, 7)}`;
  for (const branch of [sessionBranch, beside]) {
    const ref = `refs/heads/${branch}`;
    if ((await git.tipOf(ref)) && !(await git.isAncestor(ref, 'HEAD'))) continue;
    // Git refuses if the branch is checked out somewhere else.
    if (!(await git.run(['branch', '--force', '--no-track', branch, 'HEAD']).catch(asAbsent))) continue;
    await git.run(['symbolic-ref', 'HEAD', ref]);
    return branch;
  }
  throw new Error(`Neither ${sessionBranch} nor ${beside} can be moved to its HEAD.`);
}

/** This commit only keeps work safe, so no hook, signing key or missing identity may stand in its way. */
async function commitIndex(git: UserGit, message: string) {
  const tree = await git.text(['write-tree']);
  if (tree === (await git.treeOf('HEAD'))) return false;
  const hasIdentity = await git.run(['var', 'GIT_COMMITTER_IDENT']).catch(asAbsent);
  const identity = hasIdentity ? [] : asOptions(['user.name=Turnwise', 'user.email=turnwise@localhost']);
  const commit = await git.text([...identity, 'commit-tree', '--no-gpg-sign', '-p', 'HEAD', '-m', message, tree]);
  await git.run(['update-ref', '-m', `commit: ${message}`, 'HEAD', commit]);
  return true;
}
