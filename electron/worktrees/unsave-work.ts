import { onDisk, statOf, type BytePath } from '../base/byte-paths';
import { nulSeparated, parseEdits, type UserGit } from '../git';
import { MODE } from '../snapshots';
import { forgetRemoval, removalOf } from './last-work';
import { keptRefsOf } from './names';
import type { WorktreeOwner } from './owner';
import { isPublished, refsOfBase } from './published';
import { SAVED, STAGED, type StagedFile } from './save-work';

/** On a pushed branch, makes the work that a removal committed uncommitted again, before an agent can push it. */
export async function unsaveWork(session: WorktreeOwner): Promise<void> {
  const { branch, baseBranch, baseCommit, ownWorktree } = session.row;
  if (!ownWorktree || !branch) return;
  const git = await session.git();
  const saved = await findSaved(git, [baseCommit, ...refsOfBase(baseBranch)]);
  if (!saved || !(await isPublished(git, branch, baseBranch, baseCommit))) return;
  // A removal that failed has left its worktree, in which work may have gone on.
  const isBusy = (await git.resolve('MERGE_HEAD')) ?? (await git.text(['diff-index', '--cached', 'HEAD', '--']));
  if (isBusy || (await git.currentBranch()) !== branch) return;
  const removal = await removalOf(session);
  // A landing of the closed session builds on this commit.
  await git.run(['update-ref', `${keptRefsOf(session)}saved-${saved.tip}`, saved.tip]);
  await git.run(['update-ref', '-m', 'reset: uncommitted again', 'HEAD', saved.below, saved.tip]);
  await forgetRemoval(session);
  await unstage(git, saved, (removal?.commit === saved.tip && removal.staged) || []);
}

interface Saved {
  tip: string;
  /** The commit under Turnwise's, and the one whose tree is nearest to the old index. */
  below: string;
  index: string;
}

async function findSaved(git: UserGit, bases: string[]): Promise<Saved | null> {
  const range = ['--first-parent', '--ignore-missing', 'HEAD', '--not', ...bases, '--remotes', '--'];
  let [tip, below, index] = ['', '', ''];
  for (const line of await git.lines(['log', '--no-show-signature', '--format=%H%x00%P%x00%s', ...range])) {
    const [commit = '', parent = '', subject = ''] = line.split('\0');
    if (!/^\w+$/.test(parent) || ![SAVED, STAGED].some((start) => subject.startsWith(start))) break;
    tip ||= commit;
    if (subject.startsWith(STAGED)) index ||= commit;
    below = parent;
  }
  return tip ? { tip, below, index: index || below } : null;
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
