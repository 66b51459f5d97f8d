import { isDeepStrictEqual } from 'node:util';
import type { Context } from '../../sessions/context';
import type { Session } from '../../sessions/session';
import type { Sessions } from '../../sessions/sessions';
import { hasNothingToDo } from '../../sessions/waiting';
import { hear, INITIAL_STATE, type AttentionState } from './needs';

/** A session passes through states that mean nothing, as between a turn and the gate's answer to it. */
const SETTLE_MS = 20;

/** Keeps each session's `need`, from what happens in it and from what the user looks at. */
export class Attention {
  readonly #heard: Map<string, AttentionState>;
  /** The sessions on screen in each focused window. */
  readonly #looks = new Set<string[]>();
  readonly #stopListening: () => void;
  #timer: NodeJS.Timeout | undefined;
  #stopped = false;

  constructor(
    private readonly context: Context,
    private readonly sessions: Sessions,
  ) {
    this.#heard = new Map(context.database.attention.select().map(({ sessionId, heard }) => [sessionId, heard]));
    this.#stopListening = context.changes.listen(() => (this.#timer ??= setTimeout(() => this.#update(), SETTLE_MS)));
    this.#update();
  }

  /** Counts the sessions as looked at until `signal` aborts. */
  async look(sessionIds: string[], signal?: AbortSignal): Promise<void> {
    this.#looks.add(sessionIds);
    this.#update();
    if (!signal?.aborted) await new Promise((resolve) => signal?.addEventListener('abort', resolve));
    // What has only just happened was seen.
    this.#update();
    this.#looks.delete(sessionIds);
  }

  /** Call it before the agents are ended, which is no news. */
  stop(): void {
    this.#stopListening();
    this.#update();
    this.#stopped = true;
  }

  #update() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#stopped) return;
    const looked = new Set([...this.#looks].flat());
    for (const session of this.sessions.list()) {
      if (session.state !== 'closed' || session.need) this.#follow(session, looked.has(session.row.id));
    }
  }

  #follow(session: Session, looking: boolean) {
    const sessionId = session.row.id;
    const before = this.#heard.get(sessionId) ?? INITIAL_STATE;
    const view = session.view();
    const verifying = session.verifier.busy;
    const settled = hasNothingToDo(session) || (view.state === 'exited' && !verifying);
    const turn = settled && view.turnCount > before.turn ? session.timeline.turn(view.turnCount) : null;
    const outcome = turn && (turn.outcome === 'interrupted' && turn.error ? 'cut off' : turn.outcome);
    const heard = hear(before, { session: view, verifying, outcome, looking, now: Date.now() });

    if (!isDeepStrictEqual(heard, before)) {
      this.#heard.set(sessionId, heard);
      try {
        this.context.database.attention.put({ sessionId }, { heard });
      } catch (error) {
        // On a full disk the user must still hear of it.
        console.error(error);
      }
    }
    if (isDeepStrictEqual(heard.need, session.need)) return;
    session.need = heard.need;
    this.context.changes.announce();
  }
}
