// A snapshot has only the name of a very large file, and the branch that a removal commits it to can be lost.
import { rm } from 'node:fs/promises';
import { hasRealParents, onDisk, statOf, type BytePath } from '../base/byte-paths';
import { asAbsent } from '../git';
import { filesOf } from './held';
import { largeFilesOf, repositoryOf, SHARED_REFS } from './last-work';
import { moveInto } from './move-files';
import type { WorktreeOwner } from './owner';
import { batchesOf, setAsideCopies, type Batch } from './set-aside';

/** Keeps a spare copy of each large file that the session has changed. Call it once the work is committed. */
export async function keepLargeFiles(session: WorktreeOwner): Promise<void> {
  const { cwd, latest, expired, baseCommit } = session.row;
  const large = latest && !expired ? await largeFilesOf(session, latest) : [];
  if (!latest || large.length === 0) return;
  const git = await session.git();
  const [base, saved] = await Promise.all([filesOf(git, baseCommit).catch(asAbsent), filesOf(git, 'HEAD')]);
  const blobs = large.flatMap((file): [BytePath, string][] => {
    const blob = saved.get(file)?.blob;
    return blob && blob !== base?.get(file)?.blob && statOf(onDisk(cwd, file)) ? [[file, blob]] : [];
  });
  const files = blobs.map(([file]) => file);
  await setAsideCopies(session, files, { spare: { snapshot: latest, blobs } });
}

/** Those of a batch's files that are spare copies of what a branch, a tag or the stash has at this moment. */
export async function committedSpares(session: WorktreeOwner, { spare }: Batch): Promise<Set<BytePath>> {
  const committed = new Set<BytePath>();
  for (const [file, blob] of spare?.blobs ?? []) {
    const search = ['log', '--max-count=1', '--format=%H', '--ignore-missing', `--find-object=${blob}`];
    const git = await repositoryOf(session);
    if (await git.text([...search, ...SHARED_REFS, '--not', session.row.baseCommit, '--']).catch(() => ''))
      committed.add(file);
  }
  return committed;
}

/**
 * Gives a new worktree the large files of `snapshot`, and returns those that it still lacks. One that was made from
 * commits has them as those do, unless no commit has them any more.
 */
export async function bringBackLargeFiles(
  session: WorktreeOwner,
  snapshot: string,
  madeFrom: 'commits' | 'snapshot',
): Promise<BytePath[]> {
  const { cwd } = session.row;
  const settled = new Set<BytePath>();
  for (const batch of await batchesOf(session)) {
    if (batch.spare?.snapshot !== snapshot) continue;
    const needless = madeFrom === 'commits' ? await committedSpares(session, batch) : null;
    for (const file of batch.paths) {
      const isOutdated = madeFrom === 'snapshot' && !settled.has(file) && hasRealParents(cwd, file);
      if (isOutdated && statOf(onDisk(cwd, file))?.isFile()) await rm(onDisk(cwd, file));
      await (needless?.has(file) ? rm(onDisk(batch.folder, file)) : moveInto(batch.folder, cwd, file));
      settled.add(file);
    }
  }
  return (await largeFilesOf(session, snapshot)).filter((file) => !settled.has(file) && !statOf(onDisk(cwd, file)));
}
