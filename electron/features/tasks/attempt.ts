import type { Attempt } from '../../../shared/tasks';
import { sumUsage, usageOf } from '../../../shared/usage';
import { messageOf } from '../../base/refusal';
import type { Session } from '../../sessions';
import { totalsOf } from '../../turns';
import { verifierOf } from '../checks';
import type { Retried } from './rows';

type AttemptProgress = Omit<Attempt, 'agent' | 'label' | 'sessionId' | 'session'>;
type AttemptChecks = Pick<Attempt, 'checks' | 'verdict'>;

export const NO_WORK: AttemptProgress = {
  error: null,
  files: [],
  added: 0,
  removed: 0,
  checks: [],
  verdict: 'none',
  lastTurn: null,
  turnCount: 0,
  usage: sumUsage([]),
  laterTurns: 0,
};

/** A comparison is asked for again whenever any of its sessions changes, and the others need not be read again. */
const lastListed = new WeakMap<Session, { span: string; files: Pick<Attempt, 'files' | 'added' | 'removed'> }>();

async function changedFiles(session: Session, from: string | null, to: string | null) {
  if (!from || !to) return {};
  const store = await session.store();
  const [last, span] = [lastListed.get(session), `${from} ${to}`];
  if (last?.span === span) return last.files;
  const changes = await store.changes(from, to);
  const files = { ...totalsOf(changes), files: changes };
  lastListed.set(session, { span, files });
  return files;
}

function checksNow(session: Session): AttemptChecks {
  const { results, verdict } = verifierOf(session).state;
  return { verdict, checks: results.map(({ name, outcome, stale, notFound }) => ({ name, outcome, stale, notFound })) };
}

function checksAfter(session: Session, n: number): AttemptChecks {
  const { results = [], changedTests } = verifierOf(session).checks.turns.find(({ turn }) => turn === n) ?? {};
  const checks = results.map(({ name, outcome, notFound }) => ({ name, outcome, stale: false, notFound }));
  if (checks.length === 0) return { checks, verdict: 'none' };
  return {
    checks,
    verdict: changedTests ?? (checks.every(({ outcome }) => outcome === 'passed') ? 'passed' : 'failed'),
  };
}

/** What a session has to show for its task. */
export async function describeWork(session: Session, retried?: Retried): Promise<AttemptProgress> {
  const { row, timeline } = session;
  const [newest] = timeline.lastTurns(1);
  const since = retried?.turn ?? 1;
  const only = retried?.isOriginal ? timeline.turn(since) : undefined;
  const turn = only ?? (newest && newest.n >= since ? newest : undefined);
  const laterTurns = only && newest ? newest.n - only.n : 0;
  const to = (laterTurns > 0 && only?.post) || row.latest;
  const files = await changedFiles(session, retried?.from ?? row.first, to).catch((error) => ({
    error: messageOf(error),
  }));
  return {
    ...NO_WORK,
    ...files,
    ...(laterTurns > 0 ? checksAfter(session, since) : checksNow(session)),
    lastTurn: turn ? { n: turn.n, outcome: turn.outcome, error: turn.error, reply: turn.reply } : null,
    turnCount: turn ? turn.n - since + 1 : 0,
    usage: only ? usageOf(only) : timeline.usage,
    laterTurns,
  };
}
