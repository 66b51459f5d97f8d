import { onDisk, statOf, type BytePath } from '../base/byte-paths';
import { nulSeparated, parseEdits, type UserGit } from '../git';
import { MODE } from '../snapshots';
import { forgetRemoval, removalOf } from './last-work';
import type { WorktreeOwner } from './owner';
import type { StagedFile } from './save-work';
import { findSaved, keepSaved, type Saved } from './saved-branch';

/** On a pushed branch, makes the work that a removal committed uncommitted again, before an agent can push it. */
export async function unsaveWork(session: WorktreeOwner): Promise<void> {
  const { branch, ownWorktree } = session.row;
  if (!ownWorktree || !branch) return;
  const git = await session.git();
  const saved = await findSaved(git, session, branch);
  if (!saved) return;
  // A removal that failed has left its worktree, in which work may have gone on.
  const isBusy = (await git.resolve('MERGE_HEAD')) ?? (await git.text(['diff-index', '--cached', 'HEAD', '--']));
  if (isBusy || (await git.currentBranch()) !== branch) return;
  const removal = await removalOf(session);
  await keepSaved(git, session, saved.tip);
  await git.run(['update-ref', '-m', 'reset: uncommitted again', 'HEAD', saved.below, saved.tip]);
  await forgetRemoval(session);
  await unstage(git, saved, (removal?.commit === saved.tip && removal.staged) || []);
}

/** The index has all of the saved work, and keeps what was staged. */
async function unstage(git: UserGit, { tip, index }: Saved, staged: StagedFile[]) {
  const wasStaged = new Set(staged.map(({ file }) => file));
  const ignored = new Set(await git.fields(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard']));
  const removal = (file: BytePath) => `0 ${'0'.repeat(tip.length)}\t${file}`;
  const records = staged.filter(({ deleted }) => deleted).map(({ file }) => removal(file));
  const diff = ['diff-tree', '-r', '-z', '--no-renames', '--ignore-submodules=none', index, tip];
  for (const { path, before, after } of parseEdits(await git.fields(diff))) {
    // Only the index can hold a submodule's commit, a file outside a sparse checkout, or the choice of an ignored one.
    const needsIndex =
      after && (after.mode === MODE.submodule || !statOf(onDisk(git.cwd, path)) || (!before && ignored.has(path)));
    if (wasStaged.has(path) || needsIndex) continue;
    records.push(before ? `${before.mode} ${before.blob}\t${path}` : removal(path));
  }
  if (records.length > 0) await git.run(['update-index', '-z', '--index-info'], { input: nulSeparated(records) });
}
