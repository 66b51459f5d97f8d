import { existsSync } from 'node:fs';
import { copyFile, stat, utimes } from 'node:fs/promises';
import path from 'node:path';
import { Refusal } from '../refusal';
import { toText, type BytePath } from '../snapshots/paths';
import type { UserGit } from '../git/user-git';
import { because } from '../process/run';
import { inTemporaryFolder, pathOfStage } from './trees';

/** What conflict markers call the session's side after an update from the base. */
export const SESSION_LABEL = 'this session';

/** A session's files as the user's git sees them. */
export interface Work {
  tree: string;
  /** HEAD, and the other side of an unfinished merge. */
  heads: string[];
  /** Files whose conflicts are still open. */
  unresolved: string[];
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
export async function readWork(git: UserGit, start: string): Promise<Work> {
  for (const name of ['rebase-merge', 'rebase-apply']) {
    if (existsSync(await git.pathOf(name))) {
      throw new Refusal("A rebase is under way in the session's worktree. Finish or abort it first.");
    }
  }
  const [head, merging] = await Promise.all([git.resolve('HEAD'), git.resolve('MERGE_HEAD')]);
  if (!head) throw new Refusal("The session's worktree is on a branch with no commits. Switch it back first.");
  const stages = await git.fields(['ls-files', '--unmerged', '-z']);
  await git.run(['add', '--all']).catch(because("Git could not read the session's files."));
  const tree = await git.text(['write-tree']);
  return {
    tree,
    heads: merging ? [head, merging] : [head],
    unresolved: await findUnresolved(git, start, tree, stages),
  };
}

/** The work of a session whose worktree was removed, which put all of it on its branch. */
export async function readBranch(git: UserGit, branch: string, start: string): Promise<Work> {
  const head = await git.tipOf(`refs/heads/${branch}`);
  if (!head) throw new Refusal(`The session's worktree and its branch ${branch} are both gone.`);
  const tree = await git.treeOf(head);
  return { tree, heads: [head], unresolved: await findUnresolved(git, start, tree, []) };
}

/** Markers that are neither an update's nor in an unmerged file are somebody's content, such as a test's fixture. */
async function findUnresolved(git: UserGit, start: string, tree: string, stages: string[]): Promise<string[]> {
  const has = async (file: BytePath, marker: string) => {
    const { output } = await git.run(['cat-file', 'blob', `${tree}:${toText(file)}`], { expect: [0, 128] });
    return new RegExp(marker, 'm').test(output.toString('latin1'));
  };
  const ours = `^<{7,} ${SESSION_LABEL}`;
  const search = ['diff-tree', '-r', '-z', '--name-only', '--no-textconv', `-G${ours}`, start, tree];
  const unresolved = new Set<BytePath>();
  for (const file of await git.fields(search, { expect: [0, 128] })) if (await has(file, ours)) unresolved.add(file);

  for (const file of new Set(stages.map(pathOfStage))) {
    const sides = stages.filter((record) => pathOfStage(record) === file && /^100\d+ \w+ [23]\t/.test(record));
    // A binary or deleted file has no markers to remove, so only `git add` or `git rm` says that it is settled.
    const unmarkable = sides.length < 2 || (await git.readBlob(sides[0]!.split(' ')[1]!)).includes(0);
    if (unmarkable || (await has(file, '^(<{7,}|>{7,}) '))) unresolved.add(file);
  }
  return [...unresolved].map(toText).sort();
}
