import type { VerifyEvent } from '../../../shared/checks';
import type { Database } from '../../db/database';

/** The changes of gate and trust that each session's timeline shows. */
export class VerifyLog {
  readonly #events = new Map<string, VerifyEvent[]>();

  constructor(
    private readonly database: Database,
    private readonly onChange: () => void,
  ) {}

  of(sessionId: string): VerifyEvent[] {
    const events =
      this.#events.get(sessionId) ??
      this.database.verifyEvents.select({ sessionId }, ['at', 'afterTurn', 'kind', 'text']);
    this.#events.set(sessionId, events);
    return events;
  }

  add(sessionId: string, kind: VerifyEvent['kind'], text: string): void {
    const afterTurn = this.database.turns.select({ sessionId }, ['n']).length;
    this.database.verifyEvents.insert({ sessionId, at: Date.now(), afterTurn, kind, text });
    this.#events.delete(sessionId);
    this.onChange();
  }

  addToProject(projectId: string, kind: VerifyEvent['kind'], text: string): void {
    for (const { id } of this.database.sessions.select({ projectId, closedAt: null }, ['id'])) this.add(id, kind, text);
  }
}
