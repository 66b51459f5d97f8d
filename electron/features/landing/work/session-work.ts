import { Refusal } from '../../../base/refusal';
import { removalOf, requireEncrypted, workBranchOf } from '../../../worktrees';
import { landingWarnings } from '../../checks';
import { withoutSecrets } from '../secrets/prompts';
import type { LandingContext } from './context';
import { SessionHistory } from './history';
import { listOnceIgnored, withWithheldKept } from './ignored';
import { landableTurns, type LandableTurn } from './landable-turns';
import { listRespelled, respellTree } from './respelled';
import { listSpans, type HistorySpan } from './steps';
import { withUncommittable } from './uncommittable';
import { readBranch, readWork, withIndexCopy, type WorkingState } from './working-state';

/** A session at one moment. */
export interface SessionWork {
  work: WorkingState;
  past: SessionHistory;
  turns: LandableTurn[];
  /** The session's last snapshot. Null once its snapshots have expired. */
  snapshot: string | null;
  /** Null without the snapshots, or without the worktree whose filters they must go through. */
  spans: HistorySpan[] | null;
  warnings: string[];
}

export async function readSessionWork(context: LandingContext): Promise<SessionWork> {
  const { session, git } = context;
  const { cwd, branch, baseCommit, ownWorktree, onlyCopy } = session.row;
  if (context.present) {
    return context.atRest(async (shared) => {
      const snapshot = shared && (await shared.folder.capture());
      await session.history.update(snapshot);
      const withheld = await listOnceIgnored(context, snapshot);
      const respelled = await listRespelled(context, snapshot);
      const read = await withIndexCopy(git, (apart) => readWork(apart, baseCommit, withheld, respelled));
      const work = await withWithheldKept(git, read, baseCommit);
      await requireEncrypted(context.main, work.tree, baseCommit);
      const warnings = await landingWarnings(session, snapshot);
      const spans = snapshot ? listSpans(session, snapshot) : null;
      return {
        work,
        past: new SessionHistory(context, work.heads),
        turns: withoutSecrets(context.hideKeys, landableTurns(session)),
        snapshot,
        spans,
        warnings,
      };
    });
  }
  if (!ownWorktree || !branch) throw new Refusal(`The folder ${cwd} is gone. Put it back first.`);
  if (onlyCopy) throw new Refusal('The worktree is gone, with work that its branch lacks. Resume the session first.');
  const warnings = await landingWarnings(session, session.row.latest);
  const snapshot = session.row.expired ? null : session.row.latest;
  // A branch goes with its worktree if it has no work, or all of that has landed.
  const saved = (await removalOf(session))?.commit;
  const lastTip = saved === baseCommit || (await context.allLandings()).length > 0 ? saved : undefined;
  const holder = (await workBranchOf(git, session)) ?? branch;
  const tip = holder !== branch && (await git.tipOf(`refs/heads/${branch}`));
  if (tip && !(await git.isAncestor(tip, `refs/heads/${holder}`)))
    throw new Refusal(`${branch} has new commits since the worktree was removed. Resume the session first.`);
  const committed = await readBranch(git, holder, await listOnceIgnored(context, snapshot), lastTip);
  const tree = await respellTree(git, committed.tree, await listRespelled(context, snapshot));
  const work = await withUncommittable(
    context,
    await withWithheldKept(git, { ...committed, tree }, baseCommit),
    snapshot,
  );
  return {
    work,
    past: new SessionHistory(context, work.heads),
    turns: withoutSecrets(context.hideKeys, landableTurns(session)),
    snapshot,
    spans: null,
    warnings,
  };
}
