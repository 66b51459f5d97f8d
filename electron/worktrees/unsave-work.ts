import { onDisk, statOf, type BytePath } from '../base/byte-paths';
import { asAbsent, nulSeparated, parseEdits, type Edit, type UserGit } from '../git';
import { MODE } from '../snapshots';
import { forgetRemoval, removalOf } from './last-work';
import type { WorktreeOwner } from './owner';
import type { StagedFile } from './save-work';
import { moveSavedOff, retireSavedBranch, savedOnTopOf, waitingWork, type Saved } from './saved-branch';
import { followSubmodules } from './submodules';

/**
 * Makes the work that a removal committed uncommitted again, on a pushed branch or where a file had a staged version of
 * its own. Only in a worktree that `isNew` does it write over other changes. Returns warnings.
 */
export async function unsaveWork(session: WorktreeOwner, isNew = false): Promise<string[]> {
  const { branch, ownWorktree } = session.row;
  if (!ownWorktree || !branch) return [];
  const git = await session.git();
  if ((await git.resolve('MERGE_HEAD')) ?? (await git.currentBranch()) !== branch) return [];
  if (!(await git.text(['diff-index', '--cached', 'HEAD', '--']))) await moveSavedOff(git, session, true);
  const saved = await waitingWork(git, session);
  if (!saved) return [];

  const removal = await removalOf(session);
  const tree = await savedOnTopOf(git, 'HEAD', saved);
  const follow = await followSubmodules(git, session.root);
  await git.run(['update-index', '-q', '--refresh'], { expect: [0, 1] });
  const read = ['read-tree', '-u', '--no-recurse-submodules', ...(isNew ? ['--reset'] : ['-m', 'HEAD'])];
  if (!tree || !(await git.run([...read, tree]).catch(asAbsent))) {
    const name = await retireSavedBranch(git, session, false);
    return [`The work that was uncommitted does not fit the worktree as it is now, so it stays on the branch ${name}.`];
  }
  const warnings = await follow();
  await unstage(git, saved, tree, (removal?.commit === saved.tip && removal.staged) || []);
  await forgetRemoval(session);
  await retireSavedBranch(git, session, true);
  return warnings;
}

/** The index has `tree`, with all of the saved work, and keeps what was staged. */
async function unstage(git: UserGit, saved: Saved, tree: string, staged: StagedFile[]) {
  const diff = async (from: string, to: string) =>
    parseEdits(await git.fields(['diff-tree', '-r', '-z', '--no-renames', '--ignore-submodules=none', from, to]));
  const record = (file: BytePath, version: Edit['after']) =>
    `${version?.mode ?? 0} ${version?.blob ?? '0'.repeat(tree.length)}\t${file}`;
  const wasStaged = new Set(staged.map(({ file }) => file));
  const ignored = new Set(await git.fields(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard']));
  const records = staged.filter(({ deleted }) => deleted).map(({ file }) => record(file, null));
  for (const { path, before, after } of await diff('HEAD', tree)) {
    // Only the index can hold a submodule's commit, a file outside a sparse checkout, or the choice of an ignored one.
    const needsIndex =
      after && (after.mode === MODE.submodule || !statOf(onDisk(git.cwd, path)) || (!before && ignored.has(path)));
    if (!wasStaged.has(path) && !needsIndex) records.push(record(path, before));
  }
  if (saved.staged) {
    // A staged version would take back what the branch has gained in that file.
    const gained = new Set((await diff(saved.below, 'HEAD')).map(({ path }) => path));
    for (const { path, after } of await diff(saved.below, saved.staged))
      if (!gained.has(path)) records.push(record(path, after));
  }
  if (records.length > 0) await git.run(['update-index', '-z', '--index-info'], { input: nulSeparated(records) });
}
