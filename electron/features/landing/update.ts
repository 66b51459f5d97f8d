import { writeFile } from 'node:fs/promises';
import type { UpdateRequest, UpdateResult } from '../../../shared/landing';
import { listPaths, toBytes } from '../../base/byte-paths';
import { Refusal } from '../../base/refusal';
import {
  fetchBranch,
  listRemotes,
  parseRemoteBranch,
  QUICK_FETCH_MS,
  trackingName,
  upstreamOf,
  type UserGit,
} from '../../git';
import { because } from '../../process';
import { KEPT_WORK } from '../../snapshots';
import { followSubmodules } from '../../worktrees';
import { keepReplaced } from './adopt-push';
import { requireRoom, switchFiles } from './repository/checkout';
import { readConflicts, resolveConflicts } from './repository/conflict-texts';
import type { LandingContext } from './work/context';
import type { UpdateNote } from './work/crash-notes';
import { listOnceIgnored, UNSTAGED } from './work/ignored';
import { replacingIndex } from './repository/index-lock';
import { SESSION_LABEL } from './repository/markers';
import { findMergeBase, findPushedBase } from './target/merge-base';
import { noteMerges } from './target/merged';
import { findOwnRemoteBranch, findRemoteBase } from './target/push-target';
import { stagedAfter } from './work/staged-work';
import { defaultBranch, localBranch, remoteBranch, type Branch } from './target/target';
import {
  conflictNames,
  diffTrees,
  editIndex,
  editTree,
  listFiles,
  listTree,
  mergeTrees,
  pathOfStage,
  type Files,
  type Merged,
} from './repository/trees';
import { findUnresolved } from './commits/unresolved';
import { hasPushed, planMarkers, updatedCommit } from './update-pushed';
import { listRespelled, type Respelled } from './work/respelled';
import { readWork, withIndexCopy, type WorkingState } from './work/working-state';

/** Merges a branch into the session's worktree. The session's branch moves forward, unless it follows a force-push. */
export async function updateSession(context: LandingContext, request: UpdateRequest): Promise<UpdateResult> {
  const { git, session } = context;
  if (!session.row.ownWorktree) throw new Refusal('This session works in your own checkout. Update that with git.');
  if (!context.present) throw new Refusal("The session's worktree is gone. Resume the session first.");
  const from = await findSource(context, request);
  if (!request.pull) await noteMerges(context, from);

  const updated = await context.atRest(async (shared) => {
    if (!request.dryRun) await shared?.willWrite();
    const snapshot = shared && (await shared.folder.capture());
    const [withheld, respelled] = [await listOnceIgnored(context, snapshot), await listRespelled(context, snapshot)];
    const follow = request.dryRun ? null : await followSubmodules(git, session.root);
    const result = await withIndexCopy(git, (apart, index) =>
      update(context, apart, index, from, { ...request, withheld, respelled }),
    );
    // The next turn starts from here, so that the update is no part of it.
    const wrote = result.status === 'done' || result.status === 'marked';
    for (const warning of wrote && follow ? await follow() : []) session.warn(warning);
    if (wrote && shared) await Promise.all(shared.users.map((user) => user.refreshBaseline()));
    return result;
  });
  if (request.pull && updated.status === 'done') {
    await session.watching?.latestWritten();
    await context.refreshRequest();
  }
  return updated;
}

/** A remote's branch is fetched first, and only a pull is refused if that fails. */
async function findSource(context: LandingContext, { from, pull, remoteBase }: UpdateRequest): Promise<Branch> {
  const { git, session, landings, signal } = context;
  const given = from ?? defaultBranch(session.row, landings);
  const name = given && remoteBase ? trackingName(await findRemoteBase(git, given)) : given;
  if (pull) {
    const upstream = session.row.branch && (await upstreamOf(git, session.row.branch));
    const own = name ? await findOwnRemoteBranch(context, name, await findRemoteBase(git, name)) : upstream;
    if (own) await fetchBranch(git, own, { signal }).catch(because(`${trackingName(own)} could not be fetched.`));
    const pushed = own && (await remoteBranch(git, trackingName(own)));
    if (!pushed) throw new Refusal("The session's branch is on no remote, so there is nothing to pull.");
    return pushed;
  }
  if (!name) throw new Refusal('This session did not start from a branch. Name the one to update from.');
  const local = await localBranch(git, name);
  const remote = local ? null : parseRemoteBranch(await listRemotes(git), name);
  if (remote)
    await fetchBranch(git, remote, { signal, timeoutMs: QUICK_FETCH_MS }).catch(() => signal?.throwIfAborted());
  const source = local ?? (await remoteBranch(git, name));
  if (!source) throw new Refusal(`There is no branch "${name}". Name the one to update from.`);
  return source;
}

export async function askToResolve(context: LandingContext): Promise<void> {
  const { git, session, present, landings } = context;
  const work = present ? await withIndexCopy(git, (apart) => readWork(apart, session.row.baseCommit)) : null;
  const base = await localBranch(git, defaultBranch(session.row, landings));
  const files = work ? await findUnresolved(context, work, base?.tip ?? session.row.baseCommit) : [];
  if (files.length === 0) throw new Refusal('The session has no open conflicts.');
  const prompt = [
    'Merging the base branch into this worktree left conflicts in these files:',
    files.map((file) => `- ${file}`).join('\n'),
    'Resolve each one so that it keeps the intent of both sides, remove the conflict markers, and `git add` the file.',
  ];
  session.askAgent(prompt.join('\n\n'));
}

/** Where an update leaves the branch and, unless that follows the files, the index. */
interface Outcome {
  head: string;
  nextIndex?: string;
  /** As a `git merge` that has stopped. */
  staysOpen: boolean;
}

async function update(
  context: LandingContext,
  git: UserGit,
  index: string,
  from: Branch,
  request: UpdateRequest & Pick<WorkingState, 'withheld'> & { respelled: Respelled[] },
) {
  const staged = await git.text(['write-tree'], { expect: [0, 128] });
  const work = await readWork(git, context.session.row.baseCommit, request.withheld, request.respelled);
  const unresolved = await findUnresolved(context, work, from.tip);
  if (unresolved.length > 0) {
    throw new Refusal(`Conflicts are still open in ${listPaths(unresolved.map(toBytes))}. Resolve those first.`);
  }
  const nothing: UpdateResult = { status: 'nothing', from: from.name, files: [], conflicts: [] };
  const hasAll = (await git.countCommits(from.tip, work.heads)) === 0;
  if (hasAll && !request.pull) return nothing;

  const { common, fork, once } = request.pull
    ? await findPushedBase(context, git, work, from)
    : { ...(await findMergeBase(git, work, from.tip, context)), once: null };
  const found = await mergeTrees(git, common, work.tree, from.tip);
  if (hasAll && found.tree === work.tree) return nothing;
  const merged = (request.resolutions && (await resolveConflicts(git, found, request.resolutions))) ?? found;
  const tree = await withLabels(git, merged, from.name);
  const conflicts = conflictNames(merged);
  const facts = { from: from.name, files: await listFiles(git, work.tree, tree), conflicts };
  const staysUncommitted = work.heads.length === 1 && (!!request.pull || (await hasPushed(context)));
  const commits = { head: work.heads[0]!, from, shared: once ?? fork };
  const marking =
    staysUncommitted && conflicts.length > 0
      ? await planMarkers(git, commits, { work: work.tree, staged }, merged.conflicts)
      : null;
  const noMarkers = marking && 'obstacle' in marking ? marking.obstacle : undefined;
  if (conflicts.length > 0 && (request.dryRun || !request.markers || noMarkers)) {
    const details = request.withTexts ? await readConflicts(git, merged) : undefined;
    return { ...facts, status: 'conflict' as const, details, noMarkers };
  }
  await requireRoom(git.cwd, await diffTrees(git, work.tree, tree));
  if (request.dryRun) return { ...facts, status: 'preview' as const };

  const identity = await git.run(['var', 'GIT_COMMITTER_IDENT'], { expect: [0, 128] });
  const author = identity.code === 0 ? git : git.anonymous();
  const openIndex = marking && 'index' in marking ? marking.index : null;
  const decide = async (): Promise<Outcome> => {
    if (!staysUncommitted) {
      const staysOpen = conflicts.length > 0;
      return { head: await commitUpdate(author, work, staged, from, staysOpen ? null : tree), staysOpen };
    }
    const to = openIndex ? commits.head : await updatedCommit(author, { ...commits, result: tree });
    await keepReplaced(context, git, `update-${to}`, { work, staged, to });
    const nextIndex = openIndex ?? (await stagedAfter(context, git, { work, staged, to, result: tree }));
    return { head: to, nextIndex, staysOpen: !!openIndex };
  };
  const { head, nextIndex, staysOpen } = await decide();
  const write = async (writer: UserGit) => {
    const args = ['update-ref', '-m', `merge ${from.name}: update from the base`, 'HEAD', head, work.heads[0]!];
    await switchFiles(writer, work.tree, tree, () =>
      writer.run(args).catch(because("Git could not move the session's branch.")),
    );
    await writer.run(['merge', '--quit']);
    if (nextIndex) await writer.run(['read-tree', '--reset', '--no-recurse-submodules', nextIndex]);
    await editIndex(writer, new Map(merged.stages.map((record) => [pathOfStage(record), null])), merged.stages);
    if (staysOpen) await leaveMergeOpen(writer, from);
  };
  const note: UpdateNote = { kind: 'update', folder: git.cwd, heads: work.heads, to: head, trees: [work.tree, tree] };
  await context.withCrashNote(note, git, (writer) => replacingIndex(context.git, index, () => write(writer)));
  return { ...facts, status: conflicts.length > 0 ? ('marked' as const) : ('done' as const) };
}

/** Commits what is staged and what is not, so that both outlast the merge, and then the merge if it is clean. */
async function commitUpdate(git: UserGit, work: WorkingState, staged: string, from: Branch, merged: string | null) {
  let parents = work.heads;
  for (const tree of [staged, work.tree].filter(Boolean)) {
    if (parents.length === 1 && tree === (await git.treeOf(parents[0]!))) continue;
    const body = tree === staged ? '' : `\n\n${UNSTAGED}`;
    parents = [await git.plainCommit(tree, parents, `${KEPT_WORK} ${from.name}${body}`)];
  }
  const head = parents[0]!;
  if (!merged) return head;
  if (merged === (await git.treeOf(from.tip)) && (await git.isAncestor(head, from.tip))) return from.tip;
  return git.plainCommit(merged, [head, from.tip], `Merge ${from.name}`);
}

/** Leaves the state of a `git merge` that has stopped, which agents, editors and `git merge --abort` all know. */
async function leaveMergeOpen(git: UserGit, from: Branch) {
  await writeFile(await git.pathOf('MERGE_HEAD'), `${from.tip}\n`);
  await writeFile(await git.pathOf('MERGE_MSG'), `Merge ${from.name}\n`);
}

/** Git names the sides of a conflict by commits that mean nothing to the user. */
async function withLabels(git: UserGit, { tree, conflicts, labels: [ours, theirs] }: Merged, branch: string) {
  if (conflicts.length === 0) return tree;
  const all = await listTree(git, tree);
  const relabelled: Files = new Map();
  for (const file of conflicts) {
    const version = all.get(file);
    if (!version?.mode.startsWith('100')) continue;
    const text = (await git.readBlob(version.blob)).toString('latin1');
    const named = text.replaceAll(ours, SESSION_LABEL).replaceAll(theirs, () => toBytes(branch));
    relabelled.set(file, { ...version, blob: await git.writeBlob(Buffer.from(named, 'latin1')) });
  }
  return editTree(git, tree, relabelled);
}
