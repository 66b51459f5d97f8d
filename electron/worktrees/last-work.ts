// What a session's last snapshot has of its work, and whether anything else has that too.
import { existsSync } from 'node:fs';
import type { FileVersion } from '../../shared/snapshots';
import { ancestorsOf, withoutSlash, type BytePath } from '../base/byte-paths';
import type { Edit, UserGit } from '../git';
import { whyUnseen, type Store } from '../snapshots';
import { isReplaced } from './folder-identity';
import { attributesIn, filesOf, notInFolder, notInRepository, type StoredEdits } from './held';
import { isInAClone } from './kept-clones';
import type { WorktreeOwner } from './owner';
import type { StagedFile } from './save-work';
import { workBranchOf } from './saved-branch';

export const SHARED_REFS = ['--branches', '--tags', '--remotes', 'refs/stash'];

/** A commit that took the session's work to another branch, and the worktree as it then was. */
interface LandedCommit {
  head: string;
  tree: string;
  undone: boolean;
}

/** How the worktree was removed while `snapshot` was the last. */
interface Removal {
  snapshot: string;
  /**
   * This commit has all of the snapshot, but for `outside`, which was set aside, is reproducible or went on the user's
   * word.
   */
  commit: string;
  outside: BytePath[];
  /** Those of `outside` that count only while a clone has their commit. */
  submodules?: [BytePath, string][];
  staged?: StagedFile[];
  /** The ignored files that were deleted because the main checkout had the same. */
  sameAsMain?: [file: BytePath, digest: string][];
}

/** Files that were written after `snapshot`, while the folder was being deleted. */
interface LateWrites {
  snapshot: string;
  files: [BytePath, FileVersion][];
}

export const noteRemoval = ({ files }: WorktreeOwner, removal: Removal) =>
  files.write('removal.json', JSON.stringify(removal));
export const forgetRemoval = ({ files }: WorktreeOwner) => files.write('removal.json', 'null');
export const noteLateWrites = ({ files }: WorktreeOwner, late: LateWrites) =>
  files.write('late.json', JSON.stringify(late));

async function noteOnLatest<T extends { snapshot: string }>({ files, row }: WorktreeOwner, name: string) {
  const note = await files.readJson<T>(name);
  return note?.snapshot === row.latest ? note : null;
}

export const removalOf = (session: WorktreeOwner) => noteOnLatest<Removal>(session, 'removal.json');
export const lateWritesOf = async (session: WorktreeOwner) =>
  new Map((await noteOnLatest<LateWrites>(session, 'late.json'))?.files);

export const repositoryOf = async (session: WorktreeOwner, folder = session.root) => (await session.git()).at(folder);

interface WorkRange {
  first: string;
  latest: string;
  late?: Map<BytePath, FileVersion>;
  outside?: BytePath[];
  /** Paths that count though they are as they were at first. */
  unchanged?: BytePath[] | 'all';
}

async function readWork(store: Store, { first, latest, late, outside, unchanged }: WorkRange): Promise<StoredEdits> {
  const [from, to] = await Promise.all([store.layout(first), store.layout(latest)]);
  const files = new Map([...to.files, ...(late ?? [])]);
  const settled = new Set(outside?.map(withoutSlash));
  const wanted = new Set(unchanged === 'all' ? files.keys() : unchanged);
  const edits: Edit[] = [];
  for (const path of new Set([...from.files.keys(), ...files.keys(), ...wanted])) {
    const [before = null, after = null] = [from.files.get(path), files.get(path)];
    if (before?.blob === after?.blob && before?.mode === after?.mode && !wanted.has(path)) continue;
    // A file that is ignored now, or outside a sparse checkout, was not deleted.
    if (!after && (whyUnseen({ unseen: to.unseen }, path) || to.position.sparse !== undefined)) continue;
    if (![path, ...ancestorsOf(path)].some((each) => settled.has(each))) edits.push({ path, before, after });
  }
  return { store, edits, attributes: attributesIn(files) };
}

/** The submodules of a removed worktree whose commit no clone has any more. */
async function lostSubmodules(session: WorktreeOwner, removal: Removal | null) {
  const lost: BytePath[] = [];
  for (const [folder, commit] of removal?.submodules ?? [])
    if (!(await isInAClone(await repositoryOf(session), session.row.cwd, commit))) lost.push(folder);
  return lost;
}

async function lastWork(session: WorktreeOwner, unchanged?: WorkRange['unchanged']): Promise<StoredEdits> {
  const { first, latest } = session.row;
  const store = await session.store();
  if (!first || !latest) return { store, edits: [], attributes: new Map() };
  const [late, removal] = await Promise.all([lateWritesOf(session), removalOf(session)]);
  const lost = await lostSubmodules(session, removal);
  const outside = removal?.outside.filter((path) => !lost.includes(path));
  return readWork(store, { first, latest, late, outside, unchanged });
}

const existing = async (git: UserGit, names: (string | null)[], type: 'commit' | 'tree' = 'commit') =>
  (await Promise.all(names.map(async (name) => name && git.resolve(name, type)))).filter((id): id is string => !!id);

const isOnARef = async (git: UserGit, commit: string) =>
  !!(await git.resolve(commit)) &&
  !(await git.text(['rev-list', '--max-count=1', '--ignore-missing', commit, '--not', ...SHARED_REFS]));

/** The edits of `work` that no branch, tag, remote branch or stash has ever had since the session began. */
export async function notCommitted(
  session: WorktreeOwner,
  work: StoredEdits,
  landings: LandedCommit[] = [],
): Promise<Edit[]> {
  if (work.edits.length === 0 || !existsSync(session.root)) return work.edits;
  const { branch, baseBranch, baseCommit } = session.row;
  const git = await repositoryOf(session);
  const trees = await existing(git, [branch && `refs/heads/${branch}`, baseBranch, 'HEAD']);
  if (await isOnARef(git, baseCommit)) trees.push(baseCommit);
  // A hook may have rewritten what landed beyond recognition.
  for (const { head, tree, undone } of landings) {
    if (!undone && (await isOnARef(git, head))) trees.push(...(await existing(git, [tree], 'tree')));
  }
  return notInRepository(git, work, { trees, revisions: [...SHARED_REFS, '--not', baseCommit] });
}

/** The changes in the last snapshot that, at this moment, neither the session's folder nor its repository has. */
export async function unheldWork(session: WorktreeOwner, landings?: LandedCommit[]): Promise<StoredEdits> {
  const { cwd, ownWorktree, folderGone } = session.row;
  const git = await repositoryOf(session);
  // The user's own checkout may have had uncommitted work from before the session, which went with it.
  const work = await lastWork(session, !ownWorktree && (folderGone || isReplaced(session)) ? 'all' : undefined);
  const removal = await removalOf(session);
  if (removal && existsSync(git.cwd) && (await isOnARef(git, removal.commit))) {
    // Of a submodule, that commit has only a link.
    const linked = new Set(removal.submodules?.map(([folder]) => folder));
    work.edits = work.edits.filter(({ path }) => ancestorsOf(path).some((folder) => linked.has(folder)));
  }
  const edits = folderGone || !existsSync(cwd) ? work.edits : await notInFolder(git, work, cwd);
  return { ...work, edits: await notCommitted(session, { ...work, edits }, landings) };
}

/** The same for the session's extra folders, by their roots. */
export async function unheldInExtraFolders(session: WorktreeOwner): Promise<Map<string, Edit[]>> {
  const { first, latest } = session.row;
  const unheld = new Map<string, Edit[]>();
  if (!first || !latest) return unheld;
  const store = await session.store();
  const starts = await store.extras(first);
  for (const [root, last] of await store.extras(latest)) {
    const start = starts.get(root) ?? last;
    const work = await readWork(store, { first: start, latest: last });
    unheld.set(root, work.edits);
    if (!existsSync(root)) continue;
    const git = await repositoryOf(session, root);
    const edits = await notInFolder(git, work, root);
    const revisions = [...SHARED_REFS, '--not', ...(await existing(git, [await store.head(start)]))];
    unheld.set(root, edits.length > 0 ? await notInRepository(git, { ...work, edits }, { trees: [], revisions }) : []);
  }
  return unheld;
}

/** Whether a checkout of the session's branch, as it is now, would lack any of the last snapshot's work. */
export async function branchLacksWork(session: WorktreeOwner): Promise<boolean> {
  const { baseCommit, latest } = session.row;
  if (!latest) return false;
  const git = await repositoryOf(session);
  const tip = await git.tipOf(`refs/heads/${await workBranchOf(git, session)}`);
  if (!tip) return true;
  const removal = await removalOf(session);
  if (removal && (await git.isAncestor(removal.commit, tip))) return false;
  if (removal && (await lacksUnreadFile(session, git, removal.commit, tip))) return true;

  const [base] = await existing(git, [baseCommit]);
  const [head] = await existing(git, [await (await session.store()).head(latest)]);
  // A file that was committed and then changed back is a change too.
  const committed = base && head ? await git.fields(['diff-tree', '-r', '-z', '--name-only', base, head]) : [];
  const fork = head ? await git.lines(['merge-base', tip, head], { expect: [0, 1] }) : [];
  // A version from before the snapshot's own commit is not what the branch goes on from.
  const holders = { trees: [tip, ...fork], revisions: [tip, '--not', head ?? baseCommit] };
  return (await notInRepository(git, await lastWork(session, committed), holders)).length > 0;
}

/** A snapshot has only the name of a very large file, whose content the commit of a removal may still have. */
async function lacksUnreadFile(session: WorktreeOwner, git: UserGit, commit: string, tip: string) {
  const large = await largeFilesOf(session, session.row.latest!);
  if (large.length === 0 || !(await git.resolve(commit))) return false;
  const [saved, now] = await Promise.all([filesOf(git, commit), filesOf(git, tip)]);
  return large.some((path) => saved.get(path)?.blob !== now.get(path)?.blob);
}

export async function largeFilesOf(session: WorktreeOwner, snapshot: string) {
  const { unseen } = await (await session.store()).layout(snapshot);
  return [...unseen].filter(([, reason]) => reason === 'too-large').map(([path]) => path);
}

export async function folderLacksWork(session: WorktreeOwner): Promise<boolean> {
  return (await notInFolder(await repositoryOf(session), await lastWork(session), session.row.cwd)).length > 0;
}
