import { rm, rmdir } from 'node:fs/promises';
import {
  ancestorsOf,
  childOf,
  leadsToOneOf,
  listPaths,
  onDisk,
  readNames,
  sliceBytes,
  statOf,
  type BytePath,
} from '../../../base/byte-paths';
import { Refusal } from '../../../base/refusal';
import { nulSeparated, unfinishedOperation, type Edit, type UserGit } from '../../../git';
import { because } from '../../../process';
import { MODE } from '../../../snapshots';
import { checkoutOf } from '../../../worktrees';
import { diffTrees } from './trees';

/** Refuses unless the checkout of `branch` can go from one tree to the other with nothing of the user's at stake. */
export async function requireClean(git: UserGit, branch: string, from: string, to: string): Promise<void> {
  const where = `The checkout of ${branch} in ${git.cwd}`;
  const operation = await unfinishedOperation(git);
  if (operation) throw new Refusal(`${where} is in the middle of a ${operation}. Finish or abort that first.`);
  // A submodule's checkout lags after any landing that moves it, and is never written.
  const options = ['--porcelain', '-z', '--no-renames', '--untracked-files=no', '--ignore-submodules=all'];
  const dirty = (await git.fields(['status', ...options])).map((record) => sliceBytes(record, 3));
  if (dirty.length > 0) {
    throw new Refusal(`${where} has uncommitted changes to ${listPaths(dirty)}. Commit or stash them first.`);
  }
  await requireRoom(git.cwd, await diffTrees(git, from, to));
}

/** Git itself would overwrite an ignored file without a word. */
export async function requireRoom(root: string, edits: Edit[]): Promise<void> {
  const isTracked = leadsToOneOf(
    root,
    edits.filter(({ before }) => before).map(({ path }) => path),
  );
  const strangersIn = async (path: BytePath): Promise<BytePath[]> => {
    const found = statOf(onDisk(root, path));
    if (!found?.isDirectory()) return found && !isTracked(path) ? [path] : [];
    const names = await readNames(root, path);
    return (await Promise.all(names.map((name) => strangersIn(childOf(path, name))))).flat();
  };
  const blocking = new Set<BytePath>();
  for (const { path, before, after } of edits) {
    if (before || after?.mode === MODE.submodule) continue;
    const file = ancestorsOf(path).find((folder) => statOf(onDisk(root, folder))?.isDirectory() === false);
    for (const stranger of await strangersIn(file ?? path)) blocking.add(stranger);
  }
  if (blocking.size === 0) return;
  throw new Refusal(
    `This would overwrite ${listPaths([...blocking])} in ${root}, which git does not track there. Move that away first.`,
  );
}

/** Takes the index and the files from one tree to another, then runs `commit`. If either fails, they go back. */
export async function switchFiles(git: UserGit, from: string, to: string, commit: () => Promise<unknown>) {
  const merge = ['read-tree', '-m', '-u', '--no-recurse-submodules'];
  const failed = because(`Git could not update the files in ${git.cwd}.`);
  await git.run(['update-index', '-q', '--refresh'], { expect: [0, 1] }).catch(failed);
  await git.run([...merge, '--dry-run', from, to]).catch(failed);
  await git.run([...merge, from, to]).catch(async (error) => {
    await putBack(git, await diffTrees(git, from, to));
    failed(error);
  });
  await commit().catch(async (error) => {
    await git.run([...merge, to, from]);
    throw error;
  });
}

/** A filter that fails stops git half way through the files, with the index still as it was. */
async function putBack(git: UserGit, edits: Edit[]) {
  for (const { path, before, after } of edits) {
    if (before || after?.mode === MODE.submodule) continue;
    await rm(onDisk(git.cwd, path), { force: true }).catch(() => {});
    for (const folder of ancestorsOf(path).toReversed()) await rmdir(onDisk(git.cwd, folder)).catch(() => {});
  }
  const touched = new Set(await git.fields(['diff-files', '--name-only', '-z']));
  const paths = edits.map(({ path }) => path).filter((path) => touched.has(path));
  await git.run(['checkout-index', '--force', '--index', '-z', '--stdin'], { input: nulSeparated(paths) });
}

/** Moves a branch that is still at `from`, along with its checkout if it has one. */
export async function moveBranch(git: UserGit, branch: string, from: string, to: string, why: string): Promise<void> {
  const ref = `refs/heads/${branch}`;
  if ((await git.tipOf(ref)) !== from) throw new Refusal(`${branch} got a new commit in the meantime. Try again.`);
  const folder = await checkoutOf(git, branch);
  const there = folder ? git.at(folder) : git;
  const move = async () => {
    await there.run(['update-ref', '-m', why, ref, to, from]).catch(because(`Git could not move ${branch}.`));
  };
  if (!folder) return move();
  await requireClean(there, branch, from, to);
  await switchFiles(there, from, to, move);
  // As with `git merge`, this hook cannot change the outcome.
  await there.run(['hook', 'run', '--ignore-missing', 'post-merge', '--', '0']).catch(() => {});
}
