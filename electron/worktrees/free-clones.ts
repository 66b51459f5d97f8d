import { existsSync } from 'node:fs';
import { readdir, rmdir } from 'node:fs/promises';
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

/** Deletes each of a session's kept clones whose commits are all somewhere else at this moment. Returns the bytes freed. */
export async function freeKeptClones(session: WorktreeOwner): Promise<number> {
  const { root, row } = session;
  if (!row.ownWorktree || !existsSync(root)) return 0;
  let freed = 0;
  for (const kept of await keptFolders(keptClones(root, row.cwd))) {
    const git = await repositoryOf(session);
    const mains = await submoduleClones(git, modulesOf(root));
    const needed: string[] = [];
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
  }
  return freed;
}

/** With those that got a time after their name, because it was taken. */
async function keptFolders(usual: string) {
  const folders = (await readdir(path.dirname(usual)).catch(() => [])).map((name) =>
    path.join(path.dirname(usual), name),
  );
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
