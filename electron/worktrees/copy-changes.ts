import fs from 'node:fs';
import path from 'node:path';
import {
  childOf,
  hasRealParents,
  listPaths,
  onDisk,
  parentOf,
  sliceBytes,
  statOf,
  toText,
  type BytePath,
} from '../base/byte-paths';
import { asAbsent, nulSeparated, statusOf, type UserGit } from '../git';
import { MODE } from '../snapshots';
import { FROM_DISK, isCheckedOut } from './submodules';

/** A checkout's changed files, its changed submodules, and the untracked repositories in it. */
async function changesOf(checkout: UserGit) {
  const status = await statusOf(checkout);
  const [staged, committed] = await Promise.all([
    status.length > 0 ? checkout.fields(['ls-files', '-z', '--stage']) : [],
    status.length > 0 ? checkout.fields(['diff-index', '--cached', '-z', 'HEAD', '--']).catch(() => []) : [],
  ]);
  const links = new Set([
    ...staged.flatMap((one) => (one.startsWith(MODE.submodule) ? sliceBytes(one, one.indexOf('\t') + 1) : [])),
    ...committed.filter((_, at) => at % 2 === 1 && committed[at - 1]!.startsWith(`:${MODE.submodule} 000000`)),
  ]);
  const files = status.map(({ file }) => file);
  return {
    changes: status.filter(({ file }) => !file.endsWith('/') && !links.has(file)),
    submodules: [...new Set(files.filter((file) => links.has(file)))],
    repositories: files.filter((file) => file.endsWith('/')),
  };
}

/** The files and submodules of a checkout that differ from its commit. */
export async function uncommittedFiles(checkout: UserGit): Promise<BytePath[]> {
  const { changes, submodules } = await changesOf(checkout);
  return [...new Set([...changes.map(({ file }) => file), ...submodules])];
}

/**
 * Copies a checkout's uncommitted changes into a new worktree of the same commit. The checkout keeps them too. Returns
 * a warning if any stay behind.
 */
export async function copyChanges(checkout: UserGit, worktree: string): Promise<string[]> {
  const left = await copyAll(checkout, worktree);
  return left.length > 0
    ? [`The uncommitted changes to these submodules or nested repositories did not come along: ${listPaths(left)}.`]
    : [];
}

/** Returns what stays behind. */
async function copyAll(checkout: UserGit, worktree: string): Promise<BytePath[]> {
  const { changes, submodules, repositories: left } = await changesOf(checkout);
  await copyFiles(checkout, worktree, changes);
  for (const folder of submodules) {
    const from = checkout.at(path.join(checkout.cwd, toText(folder)));
    const to = checkout.at(path.join(worktree, toText(folder)));
    const isReady = isCheckedOut(from.cwd) && isCheckedOut(to.cwd) && (await followHead(from, to).catch(asAbsent));
    left.push(...(isReady ? (await copyAll(from, to.cwd)).map((file) => childOf(folder, file)) : [folder]));
  }
  return left;
}

/** Puts a new worktree's submodule on the commit that the checkout's is on. */
async function followHead(from: UserGit, to: UserGit) {
  const head = await from.resolve('HEAD');
  if (!head || head === (await to.resolve('HEAD'))) return !!head;
  await to.run([...FROM_DISK, 'fetch', '--quiet', '--no-recurse-submodules', from.cwd, 'HEAD']);
  await to.run(['checkout', '--quiet', '--detach', '--no-recurse-submodules', head]);
  return true;
}

async function copyFiles(checkout: UserGit, worktree: string, changes: { code: string; file: BytePath }[]) {
  const withCode = (pattern: RegExp) => changes.flatMap(({ code, file }) => (pattern.test(code) ? file : []));
  const files = changes.map(({ file }) => file);
  // All go first, since a file may have taken the place of a folder, or a folder that of a link.
  for (const file of files) {
    if (hasRealParents(worktree, file)) await fs.promises.rm(onDisk(worktree, file), { recursive: true, force: true });
  }
  // A file that has left the index and is ignored now may hold a secret. One that is not ignored is listed twice.
  for (const file of withCode(/^(?!D )/)) {
    const [from, to] = [onDisk(checkout.cwd, file), onDisk(worktree, file)];
    const stats = hasRealParents(checkout.cwd, file) ? statOf(from) : undefined;
    if (!stats || !(stats.isFile() || stats.isSymbolicLink())) continue;
    await fs.promises.mkdir(onDisk(worktree, parentOf(file)), { recursive: true });
    if (stats.isFile()) await fs.promises.copyFile(from, to);
    else await fs.promises.symlink(await fs.promises.readlink(from, 'buffer'), to);
  }
  // What git tracks decides what an ignore rule leaves out.
  const git = checkout.at(worktree);
  await git.run(['update-index', '--force-remove', '-z', '--stdin'], { input: nulSeparated(withCode(/^D /)) });
  const added = withCode(/^(A[^D]| A)/);
  await git.run(['update-index', '--add', '--replace', '-z', '--stdin'], { input: nulSeparated(added) });
}
