// A snapshot has a submodule's files, and the commit that it was at. No commit of the session need link to that.
import { mkdir, rm } from 'node:fs/promises';
import path from 'node:path';
import {
  ancestorsOf,
  childOf,
  hasRealParents,
  onDisk,
  ROOT,
  statOf,
  toBytes,
  toText,
  type BytePath,
} from '../base/byte-paths';
import { asAbsent, nulSeparated, readReflog, type UserGit } from '../git';
import { MODE, type Layout } from '../snapshots';
import { GITMODULES, linkChanges, linkRecords, linksOf, wasRecorded } from './gitlinks';
import { keptClones } from './kept-clones';
import { FETCH } from './on-remote';
import type { WorktreeOwner } from './owner';
import { modulesOf, submoduleClones } from './submodule-clones';
import { checkOutEach, FROM_DISK, hasCheckout, isCheckedOut, listSubmodules, type Submodule } from './submodules';
import { writeOut } from './write-out';

/**
 * Gives a new checkout the gitlinks and the submodules' commits of `snapshot`, which is one of `session`'s. The files are
 * left to a restore. Returns a warning for each commit that cannot be had.
 */
export async function restoreSubmodules(
  session: WorktreeOwner,
  checkout: UserGit,
  snapshot: string,
): Promise<string[]> {
  const store = await session.store();
  const layout = await store.layout(snapshot);
  const warnings: string[] = [];
  const visit = async (git: UserGit, at: BytePath) => {
    const commit = await git.resolve('HEAD');
    if (!commit) return;
    const [linked, changes] = [await linksOf(git, commit), await linkChanges(git, commit, store, layout, at)];
    if (linked.size + changes.size === 0) return;
    // These go first, since a submodule that has moved to another folder needs its clone there.
    const gone = new Map([...changes].filter(([, head]) => !head));
    for (const folder of linked.keys()) {
      if (gone.has(folder) || isUninitialised(layout, childOf(at, folder))) await detach(git, folder);
    }
    if (gone.size > 0)
      await git.run(['update-index', '-z', '--index-info'], { input: nulSeparated(linkRecords(gone, commit)) });

    const declared = layout.files.get(childOf(at, GITMODULES));
    if (!declared) return;
    await rm(path.join(git.cwd, '.gitmodules'), { force: true });
    await writeOut(store, git.cwd, new Map([[GITMODULES, declared]]));
    const main = path.join(session.root, toText(at));
    for (const submodule of await listSubmodules(git, main, 'declared')) {
      const name = toBytes(submodule.folder);
      const [folder, link] = [childOf(at, name), linked.get(name)];
      const inner = git.at(path.join(git.cwd, submodule.folder));
      const { head, branch } = layout.nested.get(folder) ?? {};
      if (!head) continue;
      if (changes.has(name)) warnings.push(...(await follow(session, git, { main, submodule, folder, head, link })));
      if (branch && (await isAt(inner, head))) await returnToBranch(inner, toText(branch), head);
      if (isCheckedOut(inner.cwd)) await visit(inner, folder);
    }
  };
  await visit(checkout, ROOT);
  return warnings;
}

interface Move {
  /** The main checkout's side of the repository that holds the submodule. */
  main: string;
  submodule: Submodule;
  folder: BytePath;
  head: string;
  link: string | undefined;
}

/** Moves a submodule from its `link` to the snapshot's `head`. Returns warnings. */
async function follow(session: WorktreeOwner, git: UserGit, { main, submodule, folder, head, link }: Move) {
  const problems = await moveTo(session, git, main, submodule, head);
  if (!problems) {
    return [
      `The commit ${head.slice(0, 7)} of the submodule ${toText(folder)} could not be fetched, so its changes are back as uncommitted files.`,
    ];
  }
  const wasLinked = link && (await wasRecorded(git, toBytes(submodule.folder), head, ['HEAD']));
  if (wasLinked && !(await wasEverAt(session, folder, link))) await leaveBehind(git, submodule, link);
  return problems;
}

const isAt = async (git: UserGit, commit: string) => (await hasCheckout(git)) && (await git.resolve('HEAD')) === commit;

const unstage = (git: UserGit, { folder }: Submodule) => git.run(['reset', '--quiet', '--', `:(literal)${folder}`]);

/** A snapshot of 0.1.0 may have a submodule's files without its commit, so only an empty folder tells. */
const isUninitialised = ({ nested, directories, files }: Layout, folder: BytePath) =>
  !nested.has(folder) && directories.has(folder) && ![...files.keys()].some((file) => file.startsWith(`${folder}/`));

/** Makes a plain folder of a submodule and of those in it. Their clones stay, as after `git submodule deinit`. */
async function detach(outer: UserGit, folder: BytePath) {
  const git = outer.at(path.join(outer.cwd, toText(folder)));
  const link = path.join(git.cwd, '.git');
  if (!hasRealParents(outer.cwd, childOf(folder, '.git')) || !statOf(link)?.isFile()) return;
  const head = await git.resolve('HEAD');
  for (const inner of head ? (await linksOf(git, head)).keys() : []) await detach(git, inner);
  await git.run(['config', '--local', '--unset', 'core.worktree']).catch(asAbsent);
  await rm(link);
}

/** Stages a submodule's commit and checks it out. Returns warnings, or null if the commit cannot be had. */
async function moveTo(session: WorktreeOwner, git: UserGit, main: string, submodule: Submodule, commit: string) {
  const inner = git.at(path.join(git.cwd, submodule.folder));
  // The commit may have a file or a link where the snapshot has the submodule, or a folder above it.
  const folder = toBytes(submodule.folder);
  const obstacle = [...ancestorsOf(folder), folder].find(
    (one) => statOf(onDisk(git.cwd, one))?.isDirectory() === false,
  );
  if (obstacle) await rm(onDisk(git.cwd, obstacle));
  await mkdir(inner.cwd, { recursive: true });
  await git.run(['update-index', '--add', '--replace', '--cacheinfo', MODE.submodule, commit, submodule.folder]);
  let problems = await checkOutEach(git, main, [submodule]);
  if (isCheckedOut(inner.cwd) && !(await isAt(inner, commit)) && (await borrow(session, inner, commit)))
    problems = await checkOutEach(git, main, [submodule]);
  if (await isAt(inner, commit)) return problems;
  await unstage(git, submodule);
  // With nothing checked out, a new clone would show each of its files as deleted.
  if (!(await hasCheckout(inner))) await rm(path.join(inner.cwd, '.git'), { force: true });
  return null;
}

/** Fetches a commit from the session's own clones, which alone have one that was never pushed. */
async function borrow({ root, row: { cwd, gitFolder } }: WorktreeOwner, git: UserGit, commit: string) {
  for (const modules of [gitFolder ? path.join(gitFolder, 'modules') : modulesOf(cwd), keptClones(root, cwd)]) {
    for (const clone of (await submoduleClones(git, modules)).values()) {
      if (!(await clone.resolve(commit))) continue;
      const fetch = [...FROM_DISK, ...FETCH, '--update-shallow', await clone.gitFolder(), commit];
      if (await git.run(fetch).catch(asAbsent)) return true;
    }
  }
  return false;
}

async function wasEverAt(session: WorktreeOwner, folder: BytePath, commit: string) {
  const store = await session.store();
  const turns = session.timeline.turns().flatMap(({ pre, post }) => [pre, post]);
  for (const snapshot of new Set([session.row.first, ...turns]))
    if (snapshot && (await store.layout(snapshot)).nested.get(folder)?.head === commit) return true;
  return false;
}

/**
 * A merge moves a gitlink and leaves its checkout behind. A landing tells that from a move back by the submodule's log,
 * so that must not show the visit that the new checkout has just paid to `link`.
 */
async function leaveBehind(git: UserGit, submodule: Submodule, link: string) {
  await unstage(git, submodule);
  const inner = git.at(path.join(git.cwd, submodule.folder));
  const visits = (await readReflog(inner, 'HEAD')).flatMap(({ commit, action }, index) =>
    commit === link && /^(clone|checkout)\b/.test(action) ? `HEAD@{${index}}` : [],
  );
  if (visits.length > 0) await inner.run(['reflog', 'delete', ...visits.toReversed()]);
}

/** A branch of that name which is somewhere else stays there. */
async function returnToBranch(git: UserGit, ref: string, commit: string) {
  await git.run(['update-ref', '-m', 'branch: made again', ref, commit, '']).catch(asAbsent);
  if ((await git.tipOf(ref)) === commit) await git.run(['symbolic-ref', 'HEAD', ref]);
}
