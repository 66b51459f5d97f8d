import type { Attempt } from '../../../shared/tasks';
import { messageOf } from '../../base/refusal';
import type { Session } from '../../sessions';
import { totalsOf } from '../../turns';
import { verifierOf } from '../checks';

type AttemptProgress = Pick<Attempt, 'error' | 'files' | 'added' | 'removed' | 'checks' | 'lastTurn'>;

export const NO_WORK: AttemptProgress = { error: null, files: [], added: 0, removed: 0, checks: [], lastTurn: null };

/** A comparison is asked for again whenever any of its sessions changes, and the others need not be read again. */
const lastListed = new WeakMap<
  Session,
  { latest: string; files: Pick<AttemptProgress, 'files' | 'added' | 'removed'> }
>();

async function changedFiles(session: Session) {
  const { first, latest } = session.row;
  if (!first || !latest) return {};
  const store = await session.store();
  const last = lastListed.get(session);
  if (last?.latest === latest) return last.files;
  const changes = await store.changes(first, latest);
  const files = { ...totalsOf(changes), files: changes };
  lastListed.set(session, { latest, files });
  return files;
}

/** What a session has to show for its task. */
export async function describeWork(session: Session): Promise<AttemptProgress> {
  const files = await changedFiles(session).catch((error) => ({ error: messageOf(error) }));
  const [turn] = session.timeline.lastTurns(1);
  return {
    ...NO_WORK,
    ...files,
    checks: verifierOf(session).state.results.map(({ name, outcome, stale, notFound }) => ({
      name,
      outcome,
      stale,
      notFound,
    })),
    lastTurn: turn ? { n: turn.n, outcome: turn.outcome, error: turn.error, reply: turn.reply } : null,
  };
}
