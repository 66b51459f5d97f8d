import { existsSync } from 'node:fs';
import { copyFile, stat, utimes } from 'node:fs/promises';
import path from 'node:path';
import type { BytePath } from '../../../base/byte-paths';
import { Refusal } from '../../../base/refusal';
import { inTemporaryFolder } from '../../../base/temporary-folder';
import { REBASE_FOLDERS, type UserGit } from '../../../git';
import { because } from '../../../process';
import { addAll, listLinks } from '../repository/nested';
import { respellIndex, type Respelled } from './respelled';
import { laggingSubmodules } from './submodules';
import { editIndex } from '../repository/trees';

/** A session's files as the user's git sees them. */
export interface WorkingState {
  tree: string;
  /** HEAD, and the other side of an unfinished merge. */
  heads: string[];
  /** The conflicts in its index. */
  stages: BytePath[];
  /** Folders with a repository of their own, whose files it holds as plain files. */
  nested: BytePath[];
  /** Untracked paths that stay out though no rule ignores them. A folder's ends in a slash. */
  withheld: BytePath[];
}

/** Gives `act` a git whose index is a copy of the worktree's. */
export function withIndexCopy<T>(git: UserGit, act: (apart: UserGit, file: string) => Promise<T>): Promise<T> {
  return inTemporaryFolder(async (folder) => {
    const [index, copy] = [await git.pathOf('index'), path.join(folder, 'index')];
    if (existsSync(index)) {
      // Git rereads any file that is as new as the index. A newer copy would hide an edit made in that moment.
      const seconds = Math.floor((await stat(index)).mtimeMs / 1000);
      await copyFile(index, copy);
      await utimes(copy, seconds, seconds);
    }
    return act(git.with({ GIT_INDEX_FILE: copy }), copy);
  });
}

/** Runs `git add --all`, so `git` must have a copy of the index. `start` is the session's first commit. */
export async function readWork(
  git: UserGit,
  start: string,
  withheld: BytePath[] = [],
  respelled: Respelled[] = [],
): Promise<WorkingState> {
  const gitFolder = await git.gitFolder();
  if (REBASE_FOLDERS.some((name) => existsSync(path.join(gitFolder, name)))) {
    throw new Refusal("A rebase is under way in the session's worktree. Finish or abort it first.");
  }
  const [head, merging] = await git.resolveAll(['HEAD', 'MERGE_HEAD']);
  if (!head) throw new Refusal("The session's worktree is on a branch with no commits. Switch it back first.");
  const stages = await git.fields(['ls-files', '--unmerged', '-z']);
  await respellIndex(git, respelled);
  const links = await listLinks(git);
  const nested = await addAll(git, start, [...links.keys()], withheld).catch(
    because("Git could not read the session's files."),
  );
  await editIndex(git, await laggingSubmodules(git, links));
  const tree = await git.text(['write-tree']);
  return { tree, heads: merging ? [head, merging] : [head], stages, nested, withheld };
}

/** The work of a session whose worktree was removed, which put all of it on its branch. */
export async function readBranch(
  git: UserGit,
  branch: string,
  withheld: BytePath[],
  lastTip?: string,
): Promise<WorkingState> {
  const head = (await git.tipOf(`refs/heads/${branch}`)) ?? (lastTip && (await git.resolve(lastTip)));
  if (!head)
    throw new Refusal(`The session's worktree and its branch ${branch} are both gone. Resume the session first.`);
  const tree = await git.treeOf(head);
  return { tree, heads: [head], stages: [], nested: [], withheld };
}
