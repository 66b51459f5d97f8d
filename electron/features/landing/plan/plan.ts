import { createHash } from 'node:crypto';
import type { LandingPlan, LandRequest, OutsideCommit } from '../../../../shared/landing';
import type { TurnKey } from '../../../../shared/turns';
import { toText, type BytePath } from '../../../base/byte-paths';
import type { Edit } from '../../../git';
import type { Commit } from '../commits/commits';
import type { LandingContext } from '../work/context';
import { findStrays } from '../work/ignored';
import { countNumbered, type LandableTurn } from '../work/landable-turns';
import { findLeftOut } from '../guards/left-out';
import { findUnignored } from '../guards/unignored';
import { mergeWork } from './merge-work';
import { draftMessage, subjectOf } from '../work/messages';
import { listUnpushed } from '../target/outside-commits';
import { planCommits } from './plan-commits';
import { chosenName, countLag, findAllReverts, otherCommits, withoutOwnReverts } from './plan-facts';
import { planNotes } from './plan-notes';
import { planTurns } from './plan-turns';
import type { Push } from '../target/push-target';
import { draftRequest } from './request-text';
import { formerTips } from '../target/rewritten-push';
import type { SessionWork } from '../work/session-work';
import { danglingLinks, ownLinks } from '../work/submodules';
import type { Branch } from '../target/target';
import { conflictNames, diffTrees, editTree, listFiles, type Files, type Version } from '../repository/trees';
import { OpenConflicts } from '../commits/unresolved';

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
  /** What the base gains in all, with what was pushed before. */
  whole: { from: string; to: string };
  /** How many turns, and which of them, have landed whole once this has. */
  landed: { afterTurn: number; turns: TurnKey[] };
}

function asChoice(turn: LandableTurn) {
  const { n, broughtFrom: from } = turn;
  return { n, subject: subjectOf(turn), ...(from && { from: `turn ${from.n} of “${from.sessionName}”` }) };
}

export async function planLanding(
  context: LandingContext,
  sessionWork: SessionWork,
  request: LandRequest,
  into: Branch,
): Promise<Plan> {
  const { git, session } = context;
  const { mode } = request;
  const { work: whole, past, warnings } = sessionWork;
  const merging = await mergeWork(context, sessionWork, request, into);
  const { destination, localForks, found, parted, leavesOutside, own, work, ontoBase, onto } = merging;
  const { base, push } = destination;
  const { tip, fork, common, last, merged } = onto;
  // A first push goes by the base's rules, also where it does not build on the base's newest commit.
  const judged = push?.existing ? onto : ontoBase;
  const strays = await findStrays(context, work, judged.tip, judged.merged.tree);
  const dangling = await danglingLinks(git, merged.tree, await diffTrees(git, tip, merged.tree));
  const dropped: Files = new Map([...strays, ...dangling].map((file) => [file, null]));
  const [tree, workTree] = await Promise.all([editTree(git, merged.tree, dropped), editTree(git, work.tree, dropped)]);
  const files = await listFiles(git, tip, tree);
  const isPartial = !!(request.only ?? request.turns);
  const unselected = isPartial ? await listFiles(git, work.tree, own.tree) : [];

  const choosable = await listFiles(git, merging.shared, await editTree(git, own.tree, dropped));
  const picked = onto.picked.map(({ turn }) => turn);
  const ground = { last, reverted: onto.reverted, picked, files, choosable, unselected, hasOthers: !!push?.existing };
  const { standing, pending, takenBack, landedAfterwards } = await planTurns(
    context,
    sessionWork.turns,
    request,
    ground,
  );
  const message = draftMessage(pending, takenBack, last || isPartial ? undefined : chosenName(context));

  const conflicts = conflictNames(merged);
  const edits = await diffTrees(git, tip, tree);
  const barred = new Set([...found.reasons.keys(), ...found.passed]);
  if (!leavesOutside) for (const { commit } of parted.commits) barred.delete(commit);
  const others = await otherCommits(context, { ...destination, onto }, { localForks, last, barred }, mode);
  const mergesBase = onto !== ontoBase && !(await git.isAncestor(ontoBase.fork, tip));
  const planned =
    conflicts.length > 0 || (files.length === 0 && !mergesBase)
      ? { start: others.start, kept: [], commits: [], notes: [] }
      : await planCommits(context, sessionWork, request, {
          start: others.start,
          tree,
          work: workTree,
          common,
          last,
          pending,
          takenBack,
          message,
          mergesBase: mergesBase ? ontoBase.fork : null,
          published: [base.tip],
          landed: [
            ...[last, ontoBase.last].flatMap((one) => (one ? [...one.heads, one.head] : [])),
            ...(push?.existing ? await formerTips(context, push.existing) : []),
          ],
          barred: new Set([...found.reasons.keys()].filter((commit) => barred.has(commit))),
          heldBack: [...dropped.keys(), ...(await diffTrees(git, work.tree, whole.tree)).map(({ path }) => path)],
          conflicts: new OpenConflicts(past, work, others.start),
        });
  const { start, kept } = planned;
  // A commit can take its message from one that the agent made.
  const commits = planned.commits.map((commit) => ({ ...commit, message: context.hideKeys(commit.message) }));
  const alsoMerges = mergesBase && !(await git.isAncestor(ontoBase.fork, start)) ? ontoBase.fork : null;

  // Whatever else a push would publish needs the user's word too, as when the remote lacks the base branch.
  const published = await listUnpushed(
    context,
    destination,
    mergesBase ? [others.start, ontoBase.fork] : [others.start],
  );
  const outside = new Map<string, OutsideCommit>();
  for (const [commits, lands] of [
    [parted.commits, !leavesOutside],
    [published, true],
  ] as const) {
    for (const { commit, author, subject } of commits) {
      outside.set(commit, { commit, author, subject, reason: found.reasons.get(commit) ?? 'unpushed', lands });
    }
  }
  const unnamed = others.commits.filter((commit) => !outside.has(commit));
  const lands = { files, edits, unnamed, publishes: published.length > 0 };
  const notes = [...planned.notes, ...(await planNotes(context, merging, lands))];

  const landsIn = new Set(edits.map(({ path }) => path));
  const uncommitted = merging.uncommitted.files.map((file) => ({
    path: toText(file),
    lands: landsIn.has(file) && (request.includeUncommitted || merging.uncommitted.tangled.includes(file)),
  }));
  if (!sessionWork.snapshot && uncommitted.length > 0)
    notes.push('The snapshots have expired, so any of the files may hold what was uncommitted before the session.');

  // A commit of its own publishes a file even if a later one deletes it.
  const written = [
    ...edits.map(({ path, after }): [BytePath, Version] => [path, after]),
    ...commits.flatMap((one) => [...one.files]),
  ];
  const held = work.tree !== whole.tree ? await editTree(git, whole.tree, dropped) : workTree;
  const outcome = { into: into.name, tip, tree, workTree: held, strays, dangling, unselected };
  const pushedAgain = push?.existing && { base: base.tip, tree: ontoBase.merged.tree, pushed: tip };
  const [leftOut, reverts, unignored] =
    conflicts.length > 0
      ? [[], [], []]
      : await Promise.all([
          findLeftOut(past, { ...sessionWork, ...outcome }),
          findAllReverts(past, { start: others.start, tree }, pushedAgain ?? null).then((all) =>
            withoutOwnReverts(context, all, onto.reverted),
          ),
          findUnignored(context, { files: written, start, tips: [...new Set([tip, base.tip])] }),
        ]);

  const lagging = conflicts.length > 0 ? onto : ontoBase;
  const lag = await countLag(context, lagging.tip, work);
  const canUpdate = context.present && session.row.ownWorktree && (lag > 0 || conflicts.length > 0);
  const listed = commits.map(({ key, turn, message }) => ({ key, turn, message }));
  const isWhole = unselected.length === 0;
  const draft = { message, kept, commits: listed, isWhole, base: base.tip };
  const requestText = push && (await draftRequest(context, sessionWork, push, draft));
  // Leaves out the branch's tip, so that a commit there to other files does not stop a landing.
  const substance = [into.name, push?.remote, push?.branch, message, kept, listed, notes, leftOut, reverts, edits];
  const view: LandingPlan = {
    digest: createHash('sha256')
      .update(JSON.stringify([substance, [...outside.values()], uncommitted, unignored, warnings]))
      .digest('hex'),
    mode,
    into: into.name,
    turns: pending.map(({ n }) => n),
    message,
    files,
    unselected,
    choices: { files: choosable, turns: standing.map(asChoice) },
    kept,
    commits: listed,
    request: requestText,
    behind: canUpdate ? { branch: lagging.name, commits: lag } : null,
    conflicts,
    push: push && { remote: push.remote, branch: push.branch, again: push.existing !== null },
    leftOut,
    reverts,
    outside: [...outside.values()],
    uncommitted,
    unignored,
    notes,
    warnings,
  };
  return {
    view,
    tip,
    start,
    tree,
    workTree,
    heads: [...new Set(leavesOutside ? [fork, ontoBase.fork] : [...work.heads, fork])],
    commits,
    ownLinks: await ownLinks(git, edits, [into.tip, base.tip]),
    push,
    alsoMerges,
    whole: { from: base.tip, to: await editTree(git, ontoBase.merged.tree, dropped) },
    landed: {
      afterTurn: isWhole ? countNumbered(sessionWork.turns) : (last?.afterTurn ?? 0),
      turns: landedAfterwards.map(({ n }) => n),
    },
  };
}
