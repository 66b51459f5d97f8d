import { isDeepStrictEqual } from 'node:util';
import type { Need } from '../../../shared/attention';
import { defineTable } from '../../db';
import { hasNothingToDo, perSession, type Core, type Session } from '../../sessions';
import { INITIAL_STATE, nextState, type AttentionState } from './needs';

/** A session passes through states that mean nothing, as between a turn and the gate's answer to it. */
const SETTLE_MS = 20;

export const attentionTable = defineTable<{ sessionId: string; heard: AttentionState }>('attention', { heard: 'json' });

/** `state` is read from the database when the session is first followed. */
const trackOf = perSession((): { state?: AttentionState } => ({}));

export const needOf = (session: Session): Need | null => trackOf(session).state?.need ?? null;

/** Keeps each session's need, from what happens in it and from what the user looks at. */
export class Attention {
  /** The sessions on screen in each focused window. */
  readonly #looks = new Set<string[]>();
  readonly #changed = new Set<Session>();
  #stopListening: (() => void) | null = null;
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly core: Core) {}

  start(): void {
    this.#stopListening = this.core.sessions.onChange((session) => {
      this.#changed.add(session);
      this.#timer ??= setTimeout(() => this.#update(), SETTLE_MS);
    });
    this.#update(this.core.sessions.active());
  }

  /** Counts the sessions as looked at until `signal` aborts. */
  async look(sessionIds: string[], signal?: AbortSignal): Promise<void> {
    const onScreen = () => this.core.sessions.active().filter(({ row }) => sessionIds.includes(row.id));
    this.#looks.add(sessionIds);
    this.#update(onScreen());
    if (!signal?.aborted) await new Promise((resolve) => signal?.addEventListener('abort', resolve));
    // What has only just happened was seen.
    this.#update(onScreen());
    this.#looks.delete(sessionIds);
  }

  /** Comes before the agents are ended, which is no news. */
  stop(): void {
    this.#stopListening?.();
    this.#update();
    this.#stopListening = null;
  }

  #update(others: Session[] = []) {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (!this.#stopListening) return;
    const looked = new Set([...this.#looks].flat());
    const sessions = new Set([...this.#changed, ...others]);
    this.#changed.clear();
    for (const session of sessions) {
      const isListed = session.state === 'closed' ? !!needOf(session) : this.core.sessions.find(session.row.id);
      if (isListed) this.#follow(session, looked.has(session.row.id));
    }
  }

  #follow(session: Session, looking: boolean) {
    const sessionId = session.row.id;
    const table = this.core.context.database.table(attentionTable);
    const track = trackOf(session);
    const before = track.state ?? table.select({ sessionId })[0]?.heard ?? INITIAL_STATE;
    const view = this.core.describe(session);
    const verifying = session.followingUp;
    const settled = hasNothingToDo(session) || (view.state === 'exited' && !verifying);
    const turn = settled && view.turnCount > before.turn ? session.timeline.turn(view.turnCount) : null;
    const outcome = turn && (turn.outcome === 'interrupted' && turn.error ? 'cut off' : turn.outcome);
    const state = nextState(before, { session: view, verifying, outcome, looking, now: Date.now() });

    track.state = state;
    try {
      if (!isDeepStrictEqual(state, before)) table.put({ sessionId }, { heard: state });
    } catch (error) {
      // On a full disk the user must still be told.
      console.error(error);
    }
    if (!isDeepStrictEqual(state.need, view.need)) session.announce();
  }
}
