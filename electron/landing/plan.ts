import type { LandingMode, LandingPlan } from '../../shared/landing';
import type { Turn } from '../../shared/turns';
import { Refusal } from '../refusal';
import { nameFromPrompt } from '../sessions/names';
import { describeSlices, type Commit } from './commits';
import { findFooting } from './footing';
import { draftMessage } from './messages';
import { replay } from './replay';
import type { Site } from './site';
import { listSpans, listSteps, type Span } from './steps';
import { findPush, type Branch, type Push } from './target';
import { conflictNames, diffTrees, listFiles, mergeTrees } from './trees';
import { readBranch, readWork, withIndexCopy, type Work } from './work';

/** A session at one moment. */
export interface Moment {
  work: Work;
  turns: Turn[];
  /** Null without the snapshots, or without the worktree whose filters they must go through. */
  spans: Span[] | null;
}

export interface Plan {
  view: LandingPlan;
  /** The branch's commit now, and the one that new commits go on. They differ if older commits come along. */
  tip: string;
  start: string;
  fork: string;
  tree: string;
  commits: Commit[];
  push: Push | null;
  /** A commit of the base that the session has merged since it last pushed. */
  alsoMerges: string | null;
}

export async function readMoment(site: Site): Promise<Moment> {
  const { session, git } = site;
  const { cwd, branch, baseCommit, ownWorktree, onlyCopy } = session.row;
  if (site.present) {
    return site.atRest(async (shared) => {
      const snapshot = shared && (await shared.folder.capture());
      const work = await withIndexCopy(git, (apart) => readWork(apart, baseCommit));
      return { work, turns: session.timeline.turns(), spans: snapshot ? listSpans(session, snapshot) : null };
    });
  }
  if (!ownWorktree || !branch) throw new Refusal(`The folder ${cwd} is gone. Put it back first.`);
  if (onlyCopy) throw new Refusal('The worktree is gone, with work that its branch lacks. Resume the session first.');
  return { work: await readBranch(git, branch, baseCommit), turns: session.timeline.turns(), spans: null };
}

export async function planLanding(site: Site, moment: Moment, mode: LandingMode, into: Branch): Promise<Plan> {
  const { git, session, landings } = site;
  const { work, spans } = moment;
  const { base, push } = mode === 'pr' ? await findPush(git, session.row, into, landings) : { base: into, push: null };
  const mergeOnto = async (branch: Branch) => {
    const footing = await findFooting(git, work, branch.tip, landings);
    return { ...branch, ...footing, merged: await mergeTrees(git, footing.common, branch.tip, work.tree) };
  };
  const ontoBase = await mergeOnto(base);
  const onto = push?.existing && ontoBase.merged.conflicts.length === 0 ? await mergeOnto(push.existing) : ontoBase;
  const { tip, fork, common, last, merged } = onto;

  const landed = new Set(last?.turns);
  const pending = moment.turns.filter(({ n, undone, files }) => !undone && !landed.has(n) && files.length > 0);
  const takenBack = moment.turns.filter(({ n, undone, files }) => undone && landed.has(n) && files.length > 0);
  const message = draftMessage(pending, takenBack, last ? undefined : chosenName(site, moment.turns));
  const conflicts = conflictNames(merged);
  const files = await listFiles(git, tip, merged.tree);
  const { start, notes } = last ? { start: tip, notes: [] } : await olderCommits(site, work, onto, mode);

  let commits: Commit[] = [];
  if ((mode === 'commits' || mode === 'merge') && conflicts.length === 0 && files.length > 0) {
    if (spans) {
      const store = await session.store();
      const trees = { work: work.tree, common, tip: start, result: merged.tree };
      const slices = await replay(git, store, await listSteps(store, spans, last), trees);
      commits = await describeSlices(git, slices, { store, turns: moment.turns, takenBack, foreign: [start] });
    } else if (mode === 'merge') {
      const edits = await diffTrees(git, start, merged.tree);
      commits = [{ key: 'rest', turn: null, message, files: new Map(edits.map(({ path, after }) => [path, after])) }];
    } else {
      const lack = site.present ? 'snapshots, which have expired' : 'worktree, which resuming brings back';
      throw new Refusal(`One commit a turn needs the session's ${lack}. It can still be squashed or merged.`);
    }
  }

  const lagging = conflicts.length > 0 ? onto : ontoBase;
  const own = landings.filter(({ undone, pushed }) => !undone && !pushed);
  const ownCommits = await Promise.all(own.map(({ head, before }) => countOwn(site, lagging.tip, work, head, before)));
  const lag = (await git.countCommits(lagging.tip, work.heads)) - ownCommits.reduce((sum, n) => sum + n, 0);
  const canUpdate = site.present && session.row.ownWorktree && (lag > 0 || conflicts.length > 0);
  const view: LandingPlan = {
    mode,
    into: into.name,
    turns: pending.map(({ n }) => n),
    message,
    files,
    commits: commits.map(({ files: _, ...commit }) => commit),
    behind: canUpdate ? { branch: lagging.name, commits: lag } : null,
    conflicts,
    push: push && { remote: push.remote, branch: push.branch, again: push.existing !== null },
    notes,
  };
  const alsoMerges = onto !== ontoBase && !(await git.isAncestor(ontoBase.fork, tip)) ? ontoBase.fork : null;
  return { view, tip, start, fork, tree: merged.tree, commits, push, alsoMerges };
}

/** The commits of a landing that are on the branch, and that the session's history lacks. */
async function countOwn({ git }: Site, tip: string, work: Work, commit: string, before: string) {
  return (await git.isAncestor(commit, tip)) ? git.countCommits(commit, [before, ...work.heads]) : 0;
}

/** A name that the first prompt gave is that prompt cut short, and may be of a turn that is undone. */
function chosenName({ session: { row } }: Site, turns: Turn[]) {
  return row.named && !turns.some(({ prompt }) => nameFromPrompt(prompt) === row.name) ? row.name : undefined;
}

/** Commits from before the session that the branch lacks land too, and stay as they are where that is possible. */
async function olderCommits({ git, session }: Site, work: Work, { name, tip }: Branch, mode: LandingMode) {
  const { baseCommit } = session.row;
  const count = (await git.isAncestor(baseCommit, work.heads[0]!)) ? await git.countCommits(baseCommit, [tip]) : 0;
  if (count === 0) return { start: tip, notes: [] };
  const start = mode !== 'squash' && (await git.isAncestor(tip, baseCommit)) ? baseCommit : tip;
  const commits = count === 1 ? '1 commit' : `${count} commits`;
  return { start, notes: [`This includes ${commits} from before the session that ${name} lacks.`] };
}
