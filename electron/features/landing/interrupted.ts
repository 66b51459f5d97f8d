import { existsSync, rmSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { listPaths, type BytePath } from '../../base/byte-paths';
import { log } from '../../base/log';
import { messageOf } from '../../base/refusal';
import { inTemporaryFolder } from '../../base/temporary-folder';
import { fetchBranch, lockOf, QUICK_FETCH_MS, refLocks, trackingName, trackingRef, UserGit } from '../../git';
import { endProcessTree } from '../../process';
import type { Context } from '../../sessions';
import { checkoutOf } from '../../worktrees';
import {
  markerOf,
  notesLeft,
  readNote,
  tempFolderOf,
  type BranchMoveNote,
  type PushNote,
  type UpdateNote,
} from './work/crash-notes';
import { putBackSwitch } from './repository/put-back';
import { landingsTable } from './work/rows';
import { removeTwin } from './repository/twin';

/** Removes those of git's lock files that the crash left. */
type Unlock = (locks: string[]) => void;

/** Leaves each landing or update that a crash cut short wholly done or not begun. Returns what the user has to know. */
export async function settleLandings(context: Context, diedBy: number): Promise<string[]> {
  const problems: string[] = [];
  for (const { id, root } of context.database.projects.select()) {
    for (const file of notesLeft(context.data, id)) {
      log`settling a landing that was cut short`;
      try {
        await endProcessTree(null, markerOf(id));
        const git = UserGit.in(root, await context.environments.of(null, [root]));
        const { note, writtenAt } = readNote(file);
        const unlock = unlocker(writtenAt, Math.min(diedBy, performance.timeOrigin));
        unlock([await lockOf(git, 'objects/maintenance'), ...(await refLocks(git, ['packed-refs', 'refs/turnwise/']))]);
        if (note.kind === 'workbench') await removeTwin(git, tempFolderOf(context.data, id));
        if (note.kind === 'move') problems.push(...(await settleMove(context, git, note, unlock)));
        if (note.kind === 'push') problems.push(...(await settlePush(context, git, note, unlock)));
        if (note.kind === 'update') problems.push(...(await settleUpdate(git.at(note.folder), note, unlock)));
      } catch (error) {
        console.error(error);
        problems.push(`Turnwise stopped during a landing in ${root}. Check \`git status\` there. ${messageOf(error)}`);
      }
      // A later try could no longer tell git's writes from the user's.
      rmSync(file, { force: true });
    }
  }
  return problems;
}

/** A lock from before the landing, or from after the crash, is someone else's. */
function unlocker(since: number, until: number): Unlock {
  return (locks) => {
    for (const lock of locks) {
      const made = statSync(lock, { throwIfNoEntry: false })?.ctimeMs;
      if (made && made >= since && made <= until) rmSync(lock, { force: true });
    }
  };
}

async function settleMove(
  { database }: Context,
  main: UserGit,
  move: BranchMoveNote,
  unlock: Unlock,
): Promise<string[]> {
  const { sessionId, branch, from, to } = move;
  const ref = `refs/heads/${branch}`;
  const folder = await checkoutOf(main, branch);
  const git = folder ? main.at(folder) : main;
  unlock(await refLocks(git, folder ? [ref, 'HEAD'] : [ref]));
  if (folder) unlock([await lockOf(git, 'index')]);

  const tip = await git.tipOf(ref);
  if (tip === to && move.undoes) {
    database.table(landingsTable).update({ sessionId, n: move.undoes.n }, { undone: true, revert: move.undoes.revert });
  }
  if (tip !== from) return [];
  if (!move.undoes) database.table(landingsTable).delete({ sessionId, branch, head: to, before: from });
  return folder ? tellOfKept(`moving ${branch}`, folder, await putBackSwitch(git, from, to)) : [];
}

/** Only the remote knows whether it took the push. One that cannot be confirmed does not count. */
async function settlePush({ database }: Context, git: UserGit, { sessionId, n, commit, to }: PushNote, unlock: Unlock) {
  unlock(await refLocks(git, [trackingRef(to)]));
  const problems: string[] = [];
  try {
    await fetchBranch(git, to, { timeoutMs: QUICK_FETCH_MS }, await git.remoteUrl(to.remote, 'push'));
  } catch (error) {
    problems.push(
      `Turnwise stopped during a push to ${trackingName(to)}, and cannot ask whether that arrived. Push again. ${messageOf(error)}`,
    );
  }
  const tip = await git.tipOf(trackingRef(to));
  if (tip && (await git.isAncestor(commit, tip))) return [];
  database.table(landingsTable).delete({ sessionId, n });
  return problems;
}

/** An update is done once its index is in place. Until then the index is as it was, and all else goes back to that. */
async function settleUpdate(
  git: UserGit,
  { folder, heads, to, via = [], trees }: UpdateNote,
  unlock: Unlock,
): Promise<string[]> {
  if (!existsSync(folder)) return [];
  const [from = '', merging] = heads;
  const head = await git.resolve('HEAD');
  const indexLock = await lockOf(git, 'index');
  const wasLocked = existsSync(indexLock);
  const isDone = !wasLocked && (head !== from || (await git.resolve('MERGE_HEAD')) !== null);
  unlock(await refLocks(git, [await git.text(['rev-parse', '--symbolic-full-name', 'HEAD']), 'HEAD', 'AUTO_MERGE']));

  let kept: BytePath[] = [];
  if (!isDone && head && [from, ...via, to].includes(head)) {
    await git.run(['update-ref', '-m', 'turnwise: take back an unfinished update', 'HEAD', from, head]);
    if (merging) await writeFile(await git.pathOf('MERGE_HEAD'), `${merging}\n`);
    else await git.run(['merge', '--quit']);
    kept = await inTemporaryFolder(async (scratch) => {
      const apart = git.with({ GIT_INDEX_FILE: path.join(scratch, 'index') });
      await apart.run(['read-tree', '--no-sparse-checkout', trees[0]]);
      return putBackSwitch(apart, ...trees);
    });
  }
  // Last, so that a second crash still finds the update unfinished.
  unlock([indexLock]);
  return tellOfKept('updating a session', folder, kept);
}

function tellOfKept(work: string, folder: string, kept: BytePath[]): string[] {
  if (kept.length === 0) return [];
  return [
    `Turnwise stopped while it was ${work}, and has taken that back. It left ${listPaths(kept)} in ${folder} as you had edited them since.`,
  ];
}
