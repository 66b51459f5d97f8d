import type { LandingPlan, LandRequest } from '../../../../shared/landing';
import { toText } from '../../../base/byte-paths';
import { Refusal } from '../../../base/refusal';
import { describeSlices, type Commit } from '../commits/commits';
import type { LandingContext } from '../work/context';
import type { LandableTurn } from '../work/landable-turns';
import { draftMessage } from '../work/messages';
import { keepOwnCommits, type Bounds } from '../commits/own-commits';
import { replay } from '../commits/replay';
import type { LandingRow } from '../work/rows';
import type { SessionWork } from '../work/session-work';
import { listSteps } from '../work/steps';
import { diffTrees, editTree, listTree, same, type Files } from '../repository/trees';

interface Ground extends Bounds {
  /** The chosen work, and what it shares with the branch. */
  work: string;
  common: string;
  last: LandingRow | undefined;
  /** The turns that land, those that are taken back, and one message for them all. */
  pending: LandableTurn[];
  takenBack: LandableTurn[];
  message: string;
  /** A commit of the base that the result must descend from. The last commit merges it, if no kept one has. */
  mergesBase: string | null;
}

export interface PlannedCommits extends Pick<LandingPlan, 'kept' | 'notes'> {
  start: string;
  commits: Commit[];
}

/** The commits that lead from `ground.start` to `ground.tree`. None stands for a single one. */
export async function planCommits(
  context: LandingContext,
  sessionWork: SessionWork,
  { mode, history, turns: chosen }: Pick<LandRequest, 'mode' | 'history' | 'turns'>,
  ground: Ground,
): Promise<PlannedCommits> {
  const { git, session } = context;
  const { start, tree, message, takenBack } = ground;
  const rest = async (from: string, made: Commit[]): Promise<Commit[]> => {
    const edits = await diffTrees(
      git,
      await editTree(git, from, new Map(made.flatMap(({ files }) => [...files]))),
      tree,
    );
    const merges = !!ground.mergesBase && !(await git.isAncestor(ground.mergesBase, from));
    if (edits.length === 0 && !merges) return made;
    const files: Files = new Map(edits.map(({ path, after }) => [path, after]));
    const names = new Set([...files.keys()].map(toText));
    const turns = ground.pending.filter((turn) => turn.files.some((file) => names.has(file)));
    const ofBase = merges ? await listTree(git, ground.mergesBase!) : null;
    const onlyMerges = !!ofBase && edits.every(({ path, after }) => same(ofBase.get(path), after));
    const drafted = onlyMerges ? 'Merge the base' : draftMessage(turns, takenBack);
    return [...made, { key: 'rest', turn: null, message: mode === 'merge' ? message : drafted, files }];
  };
  const single = { start, kept: [], commits: [], notes: [] };
  if (mode === 'squash' || (mode === 'pr' && history === 'squash')) return single;

  if (mode === 'pr' && history === 'keep') {
    const { copies, ...own } = await keepOwnCommits(context, sessionWork, ground);
    return { ...own, commits: own.kept.length + copies.length > 0 ? await rest(own.start, copies) : [] };
  }
  if (!sessionWork.spans) {
    if (mode === 'merge') return { ...single, commits: await rest(start, []) };
    const lack = context.present ? 'snapshots, which have expired' : 'worktree, which resuming brings back';
    throw new Refusal(`One commit a turn needs the session's ${lack}. It can still be squashed or merged.`);
  }
  const store = await session.store();
  const steps = await listSteps(store, sessionWork.spans, ground.last);
  // The chosen work lacks the other steps, as it lacks those that are undone.
  for (const step of steps)
    if (chosen && step.lands && !chosen.includes(step.turn!)) Object.assign(step, { lands: false, undone: true });
  const trees = { work: ground.work, common: ground.common, tip: start, result: tree };
  const replayed = await replay(git, store, steps, trees, mode === 'pr');
  const slices = await ground.conflicts.keepOutOf(replayed);
  const commits = await describeSlices(git, slices, { store, turns: sessionWork.turns, takenBack, foreign: [start] });
  return {
    ...single,
    commits: ground.mergesBase && commits.at(-1)?.key !== 'rest' ? await rest(start, commits) : commits,
  };
}
