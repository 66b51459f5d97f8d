import { existsSync } from 'node:fs';
import { readdir, rm, rmdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { contains } from '../base/paths';
import { asAbsent, type UserGit } from '../git';
import { sizeOf } from '../snapshots';
import { keptClones } from './kept-clones';
import { repositoryOf } from './last-work';
import { areOnRemotes, notReached } from './on-remote';
import type { WorktreeOwner } from './owner';
import { modulesOf, submoduleClones } from './submodule-clones';
import { eraseFolder } from './worktree';

/** A file among a deleted session's clones. That no session here has them proves nothing: another data folder's may. */
const DELETED = '.session-deleted';

/** Deletes each of a session's kept clones whose commits are all somewhere else at this moment. Returns the bytes freed. */
export async function freeKeptClones(session: WorktreeOwner): Promise<number> {
  let freed = 0;
  for (const kept of await keptFolders(session)) freed += await freeCopies(await repositoryOf(session), kept);
  return freed;
}

/** Leaves the clones that outlast a deleted session to `freeClonesOfDeleted`. */
export async function markClonesOfDeleted(session: WorktreeOwner): Promise<void> {
  for (const kept of await keptFolders(session)) await writeFile(path.join(kept, DELETED), '');
}

/** Does what `freeKeptClones` does, for all the deleted sessions of the project in `root`. */
export async function freeClonesOfDeleted(root: string, git: () => Promise<UserGit>): Promise<number> {
  if (!existsSync(root)) return 0;
  let freed = 0;
  for (const kept of await foldersIn(path.dirname(keptClones(root, root)))) {
    const mark = path.join(kept, DELETED);
    if (!existsSync(mark)) continue;
    freed += await freeCopies(await git(), kept);
    if ((await readdir(kept)).length > 1) continue;
    await rm(mark);
    await removeEmpty(kept, path.dirname(kept));
  }
  return freed;
}

async function freeCopies(git: UserGit, kept: string) {
  const mains = await submoduleClones(git, modulesOf(git.cwd));
  const needed: string[] = [];
  let freed = 0;
  // The inner clones come first, since they would go with the one that they lie in.
  for (const [name, clone] of [...(await submoduleClones(git, kept))].toReversed()) {
    const folder = path.join(kept, name);
    if (needed.some((one) => contains(folder, one)) || !(await isCopy(clone, mains.get(name)).catch(asAbsent))) {
      needed.push(folder);
      continue;
    }
    freed += await sizeOf(folder);
    await eraseFolder(folder);
    await removeEmpty(path.dirname(folder), path.dirname(kept));
  }
  return freed;
}

const foldersIn = async (top: string) => (await readdir(top).catch(() => [])).map((name) => path.join(top, name));

/** With those that got a time after their name, because it was taken. */
async function keptFolders({ root, row }: WorktreeOwner) {
  if (!row.ownWorktree || !existsSync(root)) return [];
  const usual = keptClones(root, row.cwd);
  const folders = await foldersIn(path.dirname(usual));
  return folders.filter((folder) => folder === usual || folder.replace(/-\d{13}$/, '') === usual);
}

/** Its logs count too, since the session's branch may link to a commit that was amended later. */
async function isCopy(clone: UserGit, mains?: UserGit) {
  const tips = (...refs: string[]) => clone.lines(['rev-list', '--no-walk', ...refs, '--']);
  const fetched = new Set(await tips('--remotes'));
  const own = new Set(await tips('--exclude=refs/remotes/*', '--all'));
  let commits = await tips('--all', '--reflog');
  if (mains) {
    // A remote-tracking ref goes with the next prune, so it vouches only for another such ref.
    const unknown = new Set(await notReached(mains, commits, ['--remotes']));
    commits = commits.filter((commit) => own.has(commit) || !fetched.has(commit) || unknown.has(commit));
    commits = await notReached(mains, commits, ['--exclude=refs/remotes/*', '--all']);
  }
  return commits.length === 0 || (await areOnRemotes(clone, commits)) === true;
}

async function removeEmpty(folder: string, top: string) {
  try {
    for (let each = folder; contains(top, each); each = path.dirname(each)) await rmdir(each);
  } catch {
    // The first folder with something in it ends the walk.
  }
}
