import { contributing } from './contributing';
import { createHash } from 'node:crypto';
import type { LandingMode, LandingPlan, LandRequest, OutsideCommit, Revert } from '../../../shared/landing';
import type { Turn } from '../../../shared/turns';
import { count } from '../../../shared/words';
import { listPaths, toText } from '../../base/byte-paths';
import { nameFromPrompt } from '../../base/names';
import { Refusal } from '../../base/refusal';
import type { Edit } from '../../git';
import { describeSlices, type Commit } from './commits';
import type { LandingContext } from './context';
import type { SessionHistory } from './history';
import { findStrays } from './ignored';
import { findLeftOut } from './left-out';
import { findMergeBase } from './merge-base';
import { draftMessage } from './messages';
import { findOutside, listUnpushed, type Destination } from './outside-commits';
import { withoutOutside } from './without-outside';
import { replay } from './replay';
import { findLandingReverts } from './reverts';
import type { LandingRow } from './rows';
import type { SessionWork } from './session-work';
import { listSteps } from './steps';
import { danglingLinks, ownLinks } from './submodules';
import { findPush, localBranch, type Branch, type Push } from './target';
import { conflictNames, diffTrees, editTree, listFiles, mergeTrees, type Files } from './trees';
import { OpenConflicts } from './unresolved';
import type { WorkingState } from './working-state';

export interface Plan {
  view: LandingPlan;
  /** The branch's commit now, and the one that new commits go on. They differ if older commits come along. */
  tip: string;
  start: string;
  /** What lands, and the worktree that it comes from, less the files that stay out. */
  tree: string;
  workTree: string;
  /** The commits that `workTree` builds on. */
  heads: string[];
  commits: Commit[];
  /** The submodules that the session moves. */
  ownLinks: Edit[];
  push: Push | null;
  /** A commit of the base that the session has merged since it last pushed. */
  alsoMerges: string | null;
}

export async function planLanding(
  context: LandingContext,
  sessionWork: SessionWork,
  { mode, includeOutside }: Pick<LandRequest, 'mode' | 'includeOutside'>,
  into: Branch,
): Promise<Plan> {
  const { git, session, landings } = context;
  const { work: whole, past, spans, warnings } = sessionWork;
  const { base, push } = mode === 'pr' ? await findPush(git, session.row, into, landings) : { base: into, push: null };
  const destination = { into, base, onto: push?.existing ?? base, push };
  const localForks = await findLocalForks(context, whole, into);
  const found = await findOutside(past, destination, localForks);
  const parted = await withoutOutside(git, whole, destination, found);
  const leavesOutside = parted.commits.length > 0 && parted.work !== null && !includeOutside;
  const work = (leavesOutside && parted.work) || whole;
  const mergeOnto = async (branch: Branch) => {
    const mergeBase = await findMergeBase(git, work, branch.tip, context);
    return { ...branch, ...mergeBase, merged: await mergeTrees(git, mergeBase.common, branch.tip, work.tree) };
  };
  const ontoBase = await mergeOnto(base);
  const onto = push?.existing && ontoBase.merged.conflicts.length === 0 ? await mergeOnto(push.existing) : ontoBase;
  const { tip, fork, common, last, merged } = onto;
  const strays = await findStrays(context, work, tip, merged.tree);
  const dangling = await danglingLinks(git, merged.tree, await diffTrees(git, tip, merged.tree));
  const dropped: Files = new Map([...strays, ...dangling].map((file) => [file, null]));
  const [tree, workTree] = await Promise.all([editTree(git, merged.tree, dropped), editTree(git, work.tree, dropped)]);
  const files = await listFiles(git, tip, tree);

  const landed = new Set(last?.turns);
  const pending = await contributing(
    session,
    sessionWork.turns.filter(({ n }) => !landed.has(n)),
    files,
  );
  const takenBack = sessionWork.turns.filter(({ n, undone, files }) => undone && landed.has(n) && files.length > 0);
  const message = draftMessage(pending, takenBack, last ? undefined : chosenName(context, sessionWork.turns));
  const conflicts = conflictNames(merged);
  const edits = await diffTrees(git, tip, tree);
  const barred = new Set([...found.reasons.keys(), ...found.passed]);
  if (!leavesOutside) for (const { commit } of parted.commits) barred.delete(commit);
  const others = await otherCommits(context, { ...destination, onto }, { localForks, last, barred }, mode);
  const { start } = others;
  const alsoMerges = onto !== ontoBase && !(await git.isAncestor(ontoBase.fork, tip)) ? ontoBase.fork : null;
  // Whatever else a push would publish needs the user's word too, as when the remote lacks the base branch.
  const published = await listUnpushed(git, destination, alsoMerges ? [start, alsoMerges] : [start]);
  const outside = new Map<string, OutsideCommit>();
  for (const [commits, lands] of [
    [parted.commits, !leavesOutside],
    [published, true],
  ] as const) {
    for (const { commit, author, subject } of commits) {
      outside.set(commit, { commit, author, subject, reason: found.reasons.get(commit) ?? 'unpushed', lands });
    }
  }
  const notes = push ? [] : [...(await landedBefore(context, into, last, edits))];
  const unnamed = others.commits.filter((commit) => !outside.has(commit));
  if (unnamed.length > 0) {
    const source = unnamed[0] === session.row.baseCommit ? 'from before the session' : 'from outside the session';
    notes.push(`This includes ${count(unnamed.length, 'commit')} ${source} that ${base.name} lacks.`);
  }
  if (push && base === into && published.length > 0) {
    notes.push(`${push.remote} had no branch ${push.base} at the last fetch. If it has one now, fetch it first.`);
  }
  const nested = work.nested.filter((folder) => files.some(({ path }) => path.startsWith(`${toText(folder)}/`)));
  if (nested.length > 0) {
    notes.push(
      `The files of ${listPaths(nested)} land as plain files. The repository in there, with its history, does not.`,
    );
  }

  const held = leavesOutside ? await editTree(git, whole.tree, dropped) : workTree;
  const outcome = { into: into.name, tip, tree, workTree: held, strays, dangling };
  const [leftOut, reverts] =
    conflicts.length > 0
      ? [[], []]
      : await Promise.all([
          findLeftOut(past, { ...sessionWork, ...outcome }),
          findAllReverts(
            past,
            { start, tree },
            onto === ontoBase ? null : { base: base.tip, tree: ontoBase.merged.tree, pushed: tip },
          ),
        ]);

  let commits: Commit[] = [];
  if ((mode === 'commits' || mode === 'merge') && conflicts.length === 0 && files.length > 0) {
    if (spans) {
      const store = await session.store();
      const trees = { work: workTree, common, tip: start, result: tree };
      const replayed = await replay(git, store, await listSteps(store, spans, last), trees);
      const slices = await new OpenConflicts(past, work, start).keepOutOf(replayed);
      commits = await describeSlices(git, slices, { store, turns: sessionWork.turns, takenBack, foreign: [start] });
    } else if (mode === 'merge') {
      const edits = await diffTrees(git, start, tree);
      commits = [{ key: 'rest', turn: null, message, files: new Map(edits.map(({ path, after }) => [path, after])) }];
    } else {
      const lack = context.present ? 'snapshots, which have expired' : 'worktree, which resuming brings back';
      throw new Refusal(`One commit a turn needs the session's ${lack}. It can still be squashed or merged.`);
    }
  }

  const lagging = conflicts.length > 0 ? onto : ontoBase;
  const own = landings.filter(({ undone, pushed }) => !undone && !pushed);
  const ownCommits = await Promise.all(
    own.map(({ head, before }) => countOwn(context, lagging.tip, work, head, before)),
  );
  const lag = (await git.countCommits(lagging.tip, work.heads)) - ownCommits.reduce((sum, n) => sum + n, 0);
  const canUpdate = context.present && session.row.ownWorktree && (lag > 0 || conflicts.length > 0);
  const planned = commits.map(({ files: _, ...commit }) => commit);
  // Leaves out the branch's tip, so that a commit there to other files does not stop a landing.
  const substance = [into.name, push?.remote, push?.branch, message, planned, notes, leftOut, reverts, edits];
  const view: LandingPlan = {
    digest: createHash('sha256')
      .update(JSON.stringify([substance, [...outside.values()], warnings]))
      .digest('hex'),
    mode,
    into: into.name,
    turns: pending.map(({ n }) => n),
    message,
    files,
    commits: planned,
    behind: canUpdate ? { branch: lagging.name, commits: lag } : null,
    conflicts,
    push: push && { remote: push.remote, branch: push.branch, again: push.existing !== null },
    leftOut,
    reverts,
    outside: [...outside.values()],
    notes,
    warnings,
  };
  const heads = [...new Set(leavesOutside ? [fork, ontoBase.fork] : [...work.heads, fork])];
  const links = await ownLinks(git, edits, [into.tip, base.tip]);
  return { view, tip, start, tree, workTree, heads, commits, ownLinks: links, push, alsoMerges };
}

/** A pull request that is pushed again can take back what others pushed to it, and what its base has gained. */
async function findAllReverts(
  past: SessionHistory,
  { start, tree }: { start: string; tree: string },
  again: { base: string; tree: string; pushed: string } | null,
): Promise<Revert[]> {
  const reverts = await findLandingReverts(past, start, tree);
  if (!again) return reverts;
  const merge = ['merge-tree', '--write-tree', '--no-messages', again.base, again.pushed];
  const [soFar = again.base] = await past.context.git.lines(merge, { expect: [0, 1, 128] });
  const known = [...reverts, ...(await findLandingReverts(past, again.base, soFar))].map(({ commit }) => commit);
  const ofBase = await findLandingReverts(past, again.base, again.tree);
  return [...reverts, ...ofBase.filter(({ commit }) => !known.includes(commit))];
}

/** The commits of a landing that are on the branch, and that the session's history lacks. */
async function countOwn({ git }: LandingContext, tip: string, work: WorkingState, commit: string, before: string) {
  return (await git.isAncestor(commit, tip)) ? git.countCommits(commit, [before, ...work.heads]) : 0;
}

/** A name that the first prompt gave is that prompt cut short, and may be of a turn that is undone. */
function chosenName({ session: { row } }: LandingContext, turns: Turn[]) {
  return row.named && !turns.some(({ prompt }) => nameFromPrompt(prompt) === row.name) ? row.name : undefined;
}

/** The newest commits that the session has from the local branches that it builds on. */
async function findLocalForks({ git, session }: LandingContext, work: WorkingState, into: Branch) {
  const { baseCommit, baseBranch, ownWorktree } = session.row;
  // In the user's own checkout, what the base has gained is the session's work.
  const locals = ownWorktree ? [into, await localBranch(git, baseBranch)].flatMap((branch) => branch ?? []) : [];
  const forks = await Promise.all(
    locals.map(({ tip }) => git.lines(['merge-base', tip, ...work.heads], { expect: [0, 1] })),
  );
  return [...forks.flat(), ...((await git.isAncestor(baseCommit, work.heads[0]!)) ? [baseCommit] : [])];
}

/**
 * Other commits that are not the session's and that the branch lacks land too, as when the session started from
 * another branch. They stay as they are, unless they stand on a commit that must not land.
 */
async function otherCommits(
  { git }: LandingContext,
  { base, onto }: Destination,
  { localForks, last, barred }: { localForks: string[]; last: LandingRow | undefined; barred: Set<string> },
  mode: LandingMode,
) {
  const known = [onto.tip, base.tip, ...(last?.heads ?? [])];
  const range = ['--ignore-missing', ...localForks, '--not', ...known, '--'];
  const all = await git.lines(['rev-list', '--topo-order', ...range]);
  const others = all.filter((commit) => !barred.has(commit));
  const [top] = others;
  if (!top) return { start: onto.tip, commits: [] };

  const intact = !last && mode !== 'squash' && !all.slice(all.indexOf(top)).some((commit) => barred.has(commit));
  const start = intact && (await git.isAncestor(onto.tip, top)) ? top : onto.tip;
  return { start, commits: others };
}

/** Says which landings the branch has lost, as by a reset, where `edits` bring their work again. */
async function landedBefore(
  { git, landings }: LandingContext,
  into: Branch,
  last: LandingRow | undefined,
  edits: Edit[],
) {
  const changed = new Set(edits.map(({ path }) => path));
  const notes = new Set<string>();
  for (const { n, branch, undone, pushed, before, head, subject } of landings) {
    if (n <= (last?.n ?? 0) || branch !== into.name || undone || pushed) continue;
    // Git may have collected its commits since.
    const brought = await diffTrees(git, before, head).catch(() => edits);
    if (brought.some(({ path }) => changed.has(path))) {
      notes.add(`${into.name} no longer has the landing “${subject}”, so that work lands again.`);
    }
  }
  return notes;
}
