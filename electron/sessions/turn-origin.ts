import type { TurnKey } from '../../shared/turns';
import type { TurnOrigin } from '../db';
import type { Session } from './session';

/** Where a session's turn really ran, which for one that it inherited is another session. */
export function originOf({ row, timeline }: Session, n: number): TurnOrigin {
  const own = { sessionId: row.id, sessionName: row.name, agent: row.agent };
  return timeline.rows.matching({ n })[0]?.inheritedFrom ?? own;
}

export const keyOfPick = (restore: { n: number }): TurnKey => `r${restore.n}`;
