import { changedTestsText, failed } from '../../../shared/checks';
import { toText } from '../../base/byte-paths';
import type { Session } from '../../sessions';
import { checksObstacle, verifierOf } from '../checks';
import type { GoalState } from './machine';

/** The turns that are undone, in whole or in part. */
export const turnsTakenOut = ({ timeline }: Session) =>
  [...timeline.extents()].flatMap(([n, { extent }]) => (extent === 'none' ? [] : n));

/** Whether the checks wait for the user, to trust them or to set the worktree up. */
export const checksBlocked = (session: Session) =>
  !!checksObstacle(session.context, session.row.projectId) || verifierOf(session).checks.verdict === 'not-set-up';

/** What speaks against a goal that the evaluator found met. A stale result counts until a newer one replaces it. */
export function whyNotMet(session: Session, { countedTurn, undoneWhenMet, reverted }: GoalState): string | null {
  const undone = turnsTakenOut(session).find((n) => n <= countedTurn && !undoneWhenMet?.includes(n));
  if (undone) return `It was met, but work of turn ${undone} has been undone since.`;
  if (reverted) return `It was met, but its changes to \`${reverted}\` are gone.`;
  const { checks } = verifierOf(session);
  const failing = checks.current.find((result) => failed(result) && !result.notFound);
  if (failing) return `It was met, but the check "${failing.name}" has failed since.`;
  const doubt = checks.doubtOf(checks.current);
  if (doubt === 'pending') return 'Tests have changed, and the checks have yet to pass with them as they were.';
  return doubt && changedTestsText(doubt);
}

/** A file that the goal's turns changed, and that `snapshot` has as it was before them. */
export async function revertedFile(session: Session, goal: GoalState, snapshot: string): Promise<string | null> {
  const [first, last] = [goal.firstTurn, goal.countedTurn].map((n) => session.timeline.turns({ n })[0]);
  if (!first?.pre || !last?.post) return null;
  const store = await session.store();
  const [then, now] = [await store.edits(first.pre, last.post), await store.edits(first.pre, snapshot)];
  const path = [...then.edits.keys()].find((one) => !now.edits.has(one));
  return path === undefined ? null : toText(path);
}
