// What a session's mark says of its last landing.
import { existsSync } from 'node:fs';
import type { LastLanding } from '../../../../shared/landing';
import { perSession, type Session } from '../../../sessions';
import { branchStamp } from '../../../snapshots';
import { repositoryOf } from '../../../worktrees';
import { findReverted, holds } from './holds';
import { broughtTurns, type LandableTurn } from '../work/landable-turns';
import { landingsOf, landingsTable, type LandingRow } from '../work/rows';
import { localBranch } from './target';

const seen = perSession(() => ({ stamp: '' }));

const tableOf = (session: Session) => session.context.database.table(landingsTable);

function lastOf(session: Session) {
  const fields = ['n', 'mode', 'branch', 'at', 'pushed', 'afterTurn', 'lost'] satisfies (keyof LandingRow)[];
  return tableOf(session).select({ sessionId: session.row.id, undone: false }, fields).at(-1);
}

export function lastLandingOf(session: Session): LastLanding | null {
  const last = lastOf(session);
  if (!last) return null;
  const { n: _, afterTurn, ...landing } = last;
  const isNewer = ({ startedAt, files, undone }: LandableTurn) => startedAt > last.at && !undone && files.length > 0;
  const turns = afterTurn < session.timeline.totals.turnCount ? session.timeline.turns() : [];
  const partial = turns.some(({ n, startedAt }) => n > afterTurn && startedAt < last.at);
  return { ...landing, turnsSince: [...turns, ...broughtTurns(session)].filter(isNewer).length, partial };
}

/** Whether the last landing, or the local branch that it went to, is another than at the last call. */
export function hasBranchMoved(session: Session): boolean {
  const last = lastOf(session);
  const before = seen(session).stamp;
  seen(session).stamp = !last || last.pushed ? '' : `${last.n} ${branchStamp(session.root, last.branch)}`;
  return seen(session).stamp !== before;
}

/** Notes that a reset or a revert has taken the last local landing off its branch, or that it is back. */
export async function judgeLastLanding(session: Session): Promise<void> {
  const last = landingsOf(session).findLast(({ undone }) => !undone);
  if (!last || last.pushed || !existsSync(session.root)) return;
  const git = await repositoryOf(session);
  // A branch that is gone has most likely been merged onwards.
  const tip = (await localBranch(git, last.branch))?.tip;
  if (!tip) return;
  const lost = !(await holds(git, tip, last)) || (await findReverted(git, tip, [last])).length > 0;
  if (lost === last.lost) return;
  tableOf(session).update({ sessionId: session.row.id, n: last.n }, { lost });
  session.announce();
}
