import path from 'node:path';
import { toBytes } from '../base/byte-paths';
import { asAbsent } from '../git';
import { contentOf, gitDirsOf } from '../snapshots';
import { isCheckout } from './folder-state';
import type { WorktreeOwner } from './owner';

/** Makes a branch again that was deleted under its worktree, where it last was. Files and index stay as they are. */
export async function restoreBranch(session: WorktreeOwner): Promise<void> {
  const { cwd, ownWorktree, branch, branchOrigin, baseCommit } = session.row;
  if (!ownWorktree || !branch || !isCheckout(cwd)) return;
  const git = await session.git();
  if ((await git.resolve('HEAD')) || (await git.currentBranch().catch(asAbsent)) !== branch) return;
  const ref = `refs/heads/${branch}`;
  const seen = await seenAt(session, ref);
  // `git switch --orphan` looks the same, but that branch has never had a commit.
  if (!seen && branchOrigin === 'switched') return;
  // Git does not show the log of a HEAD that leads nowhere.
  const log = contentOf(path.join(gitDirsOf(cwd).own, 'logs', 'HEAD')) ?? '';
  const logged = Array.from(log.matchAll(/^\w+ (?!0+ )(\w+) /gm), ([, commit]) => commit).at(-1);
  const known = await git.resolveAll([logged, seen, baseCommit].flatMap((commit) => commit ?? []));
  const tip = known.find(Boolean);
  if (tip) await git.run(['update-ref', '-m', 'branch: made again', ref, tip, '']);
}

/** The commit of a branch in the newest snapshot that shows it. */
async function seenAt(session: WorktreeOwner, ref: string) {
  const { first, latest, expired } = session.row;
  if (expired) return null;
  const store = await session.store();
  for (const id of [first, ...session.timeline.turns().map(({ post }) => post), latest].toReversed()) {
    const position = id ? (await store.edits(id, id)).position : null;
    if (position?.head && position.branch === toBytes(ref)) return position.head;
  }
  return null;
}
