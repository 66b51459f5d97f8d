import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { ancestorsOf, childOf, sliceBytes, toBytes, toText, type BytePath } from '../../../base/byte-paths';
import { inTemporaryFolder } from '../../../base/temporary-folder';
import { nulSeparated, type UserGit } from '../../../git';
import { SAVED } from '../../../worktrees';
import type { LandingContext } from './context';
import { diffTrees, editTree, listTree, type Files } from '../repository/trees';
import type { WorkingState } from './working-state';

/** In the message of a commit whose files Turnwise added to git, and not the user or the agent. */
export const UNSTAGED = 'Turnwise committed these files, which were not staged.';

/** The `paths` that the rules of git's worktree ignore. */
export async function ignoredAmong(git: UserGit, paths: BytePath[]): Promise<BytePath[]> {
  if (paths.length === 0) return [];
  // The prefix keeps a leading colon from being read as magic.
  const options = { input: nulSeparated(paths.map((file) => `./${file}`)), expect: [0, 1] };
  const ignored = await git.fields(['check-ignore', '--no-index', '-z', '--stdin'], options);
  return ignored.map((file) => sliceBytes(file, 2));
}

/** The `paths` that a checkout of `tree` would ignore. */
export async function ignoredIn(git: UserGit, tree: Files, paths: BytePath[]): Promise<BytePath[]> {
  if (paths.length === 0) return [];
  const gitDir = await git.text(['rev-parse', '--absolute-git-dir']);
  const nested = [...new Set(paths.flatMap((file) => ancestorsOf(file)))].map((folder) =>
    childOf(folder, '.gitignore'),
  );
  return inTemporaryFolder(async (folder) => {
    for (const name of [toBytes('.gitignore'), ...nested]) {
      const rules = tree.get(name);
      if (!rules?.mode.startsWith('100')) continue;
      const file = path.join(folder, toText(name));
      await mkdir(path.dirname(file), { recursive: true });
      await writeFile(file, await git.readBlob(rules.blob));
    }
    return ignoredAmong(git.at(folder).with({ GIT_DIR: gitDir, GIT_WORK_TREE: folder }), paths);
  });
}

/** Paths that have lost their ignore rule. Nobody chose to show them to git, and they may be secrets. */
export async function listOnceIgnored({ session }: LandingContext, snapshot: string | null): Promise<BytePath[]> {
  if (!snapshot) return [];
  const { unseen } = await (await session.store()).layout(snapshot);
  return [...unseen].filter(([, reason]) => reason === 'once-ignored').map(([file]) => file);
}

/** A file that was untracked and ignored, and has lost its rule again, is not deleted. It lands as it was committed. */
export async function withWithheldKept(git: UserGit, work: WorkingState, start: string): Promise<WorkingState> {
  if (work.withheld.length === 0) return work;
  const kept: Files = new Map();
  for (const commit of [start, work.heads[0]!]) {
    for (const { path: file, before, after } of await diffTrees(git, commit, work.tree))
      if (!after && isWithheld(work, file)) kept.set(file, before);
  }
  return { ...work, tree: await editTree(git, work.tree, kept) };
}

export const isWithheld = ({ withheld }: WorkingState, file: BytePath) =>
  withheld.some((one) => one === file || (one.endsWith('/') && file.startsWith(one)));

/** The files that `result` adds to `tip` against its own ignore rules, and that nobody chose to add to git. */
export async function findStrays({ git, present }: LandingContext, work: WorkingState, tip: string, result: string) {
  const added = (await diffTrees(git, tip, result)).filter(({ before }) => !before).map((edit) => edit.path);
  const byRule = added.length > 0 ? await ignoredIn(git, await listTree(git, result), added) : [];
  const ignored = [...new Set([...byRule, ...added.filter((file) => isWithheld(work, file))])];
  if (ignored.length === 0) return [];

  const tracked = new Set(present ? await git.fields(['ls-files', '-z']) : ignored);
  const additions = ['--diff-filter=A', '--no-renames', '--name-only', '--format=', '-z', '--no-show-signature'];
  const addedIn = async (...filter: string[]) =>
    new Set(await git.fields(['log', ...additions, '-F', ...filter, ...work.heads, '--not', tip, '--']));
  const [updated, saved, chosen] = await Promise.all([
    addedIn(`--grep=${UNSTAGED}`),
    addedIn(`--grep=${SAVED}`),
    addedIn(`--grep=${UNSTAGED}`, `--grep=${SAVED}`, '--invert-grep'),
  ]);
  // Saved work mixes staged files with the rest, but one that the session itself ignores must have been staged.
  for (const file of await ignoredIn(git, await listTree(git, work.tree), ignored)) saved.delete(file);
  return ignored.filter((file) => !tracked.has(file) || ((updated.has(file) || saved.has(file)) && !chosen.has(file)));
}
