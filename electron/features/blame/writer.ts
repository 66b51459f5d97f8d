import type { LineOrigin } from '../../../shared/blame';
import type { TurnKey } from '../../../shared/turns';
import { keyOfPick, originOf, type Session, type Sessions } from '../../sessions';

/** Describes a session's turn by the session in which it ran. Once that is deleted, one with a copy stands in for it. */
export function writerOf(sessions: Sessions, session: Session, key: TurnKey): LineOrigin {
  const { origin, copyIn, turn } = typeof key === 'number' ? ownTurn(session, key) : pickedTurn(session, key);
  const row = (sessions.find(origin.sessionId) ?? sessions.find(copyIn))?.row;
  return {
    sessionId: row?.id ?? null,
    sessionName: row?.name ?? origin.sessionName,
    agent: origin.agent,
    turn: turn.n,
    prompt: turn.prompt,
    at: turn.startedAt,
  };
}

const ownTurn = (session: Session, n: number) => ({
  origin: originOf(session, n),
  copyIn: session.row.id,
  turn: session.timeline.turn(n),
});

function pickedTurn({ timeline }: Session, key: TurnKey) {
  const { picked, request } = timeline.restoreRows().find((restore) => keyOfPick(restore) === key)!;
  return { origin: picked!, copyIn: request.kind === 'pick' ? request.from : '', turn: picked! };
}
