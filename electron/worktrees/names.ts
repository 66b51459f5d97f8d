import { existsSync, statSync } from 'node:fs';
import { mkdir, readdir, realpath, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { firstFree } from '../base/names';
import { contains, expandHome } from '../base/paths';
import { messageOf, Refusal } from '../base/refusal';
import { UserGit } from '../git';

/**
 * The nearest name to `wanted` that git can make a branch of. A branch is a file, so `a` rules out `a/b` and the
 * reverse, and some file systems ignore case. `reserved` are the names of other sessions, whose branches may be gone.
 */
export async function freeBranch(git: UserGit, wanted: string, reserved: string[]): Promise<string> {
  const taken = [...reserved, ...(await git.localBranches())].map((name) => name.toLowerCase());
  const isBelowBranch = taken.some((name) => wanted.toLowerCase().startsWith(`${name}/`));
  return firstFree(isBelowBranch ? wanted.replaceAll('/', '-') : wanted, (candidate) =>
    taken.some((name) => `${name}/`.startsWith(`${candidate.toLowerCase()}/`)),
  );
}

/** A path for a project's worktree at which nothing is. */
export function freeFolder(parent: string, project: string, label: string): string {
  const isFile = (name: string) => statSync(name, { throwIfNoEntry: false })?.isDirectory() === false;
  return firstFree(path.join(firstFree(path.join(parent, project), isFile), label), existsSync);
}

/** Makes the folder that the settings give for worktrees. A relative one starts at the project's root. */
export async function worktreeParent(root: string, given: string): Promise<string> {
  const folder = path.resolve(root, expandHome(given));
  await mkdir(folder, { recursive: true }).catch((error) => {
    throw new Refusal(
      `Cannot make the folder for worktrees (${messageOf(error)}). "worktreeFolder" can name another place.`,
    );
  });
  const wasEmpty = (await readdir(folder)).length === 0;
  // The checkout's own snapshots and commits would otherwise take in every worktree.
  if (contains(root, folder) && !(await UserGit.in(root).ignores(path.join(folder, 'worktree')))) {
    if (!wasEmpty) {
      throw new Refusal(
        `Worktrees are set to go in ${folder}, which git does not ignore. Ignore it, or choose another folder in the settings.`,
      );
    }
    await writeFile(path.join(folder, '.gitignore'), '*\n');
  }
  return realpath(folder);
}

/** Where the user's repository keeps what a session has replaced, until the session is deleted. */
export const keptRefsOf = ({ row }: { row: { id: string } }) => `refs/turnwise/landed/${row.id}/`;
