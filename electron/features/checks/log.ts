import type { VerifyEvent } from '../../../shared/checks';
import { perSession, type Session } from '../../sessions';
import { verifyEventsTable } from './rows';

/** The changes of gate and trust that a session's timeline shows. */
class VerifyLog {
  #events: VerifyEvent[] | null = null;

  constructor(private readonly session: Session) {}

  get events(): VerifyEvent[] {
    const sessionId = this.session.row.id;
    return (this.#events ??= this.#table.select({ sessionId }, ['at', 'afterTurn', 'kind', 'text']));
  }

  add(kind: VerifyEvent['kind'], text: string): void {
    const { row, timeline, announce } = this.session;
    this.#table.insert({ sessionId: row.id, at: Date.now(), afterTurn: timeline.totals.turnCount, kind, text });
    this.#events = null;
    announce();
  }

  get #table() {
    return this.session.context.database.table(verifyEventsTable);
  }
}

export const verifyLogOf = perSession((session) => new VerifyLog(session));
