import { failed, type Check } from '../../../shared/checks';
import type { TriedCheck } from '../../../shared/undo';
import { Refusal } from '../../base/refusal';
import { Serial } from '../../base/serial';
import { perSession, type Session } from '../../sessions';
import { trustedChecks, verifierOf } from '../checks';
import { asJob } from './job';

interface Preview {
  safety: string;
  result: string;
}

/** Two runs at once would share the session's ports, and could fail each other. */
const queueOf = perSession(() => new Serial());

/** Says how each trusted check would fare after a restore, without touching the session's folder. */
export function tryChecks(session: Session, preview: Preview, callerLeft?: AbortSignal): Promise<TriedCheck[]> {
  const checks = trustedChecks(session.context, session.row.projectId);
  return asJob(session, callerLeft, 'The checks were cancelled.', (signal) =>
    queueOf(session).run(() => compare(session, checks, preview, signal)),
  );
}

async function compare(session: Session, checks: Check[], { safety, result }: Preview, signal: AbortSignal) {
  signal.throwIfAborted();
  const store = await session.store();
  const [now, then] = [await store.content(safety), await store.content(result)];
  store.lease(safety, result);
  const extraFolders = (content: string) => content.split(' ').slice(1).join();
  if (extraFolders(now) !== extraFolders(then))
    throw new Refusal(
      "The checks cannot be tried on this, since it changes an extra folder and only the session's own is copied.",
    );

  const verifier = verifierOf(session);
  // The checks in the session's folder use the same ports, and are about to say how the present files do.
  await session.context.changes.until(() => verifier.verdict !== 'running', signal);
  const scratch = verifier.checks.inScratch(safety, signal);
  try {
    const onResult = await scratch.run(result, checks);
    // The checks before a failing one run too, for what they build.
    const again = checks.slice(0, onResult.findLastIndex(failed) + 1);
    const onPresent = again.length === 0 || now === then ? onResult : await scratch.run(safety, again);

    const failingVerdict = (check: Check, index: number): TriedCheck['verdict'] => {
      if (!failed(onPresent[index]!)) return 'breaks';
      const known = verifier.checks.results.rows.findLast(({ run, content }) => run === check.run && content === now);
      // With no result from the session's folder, the cause may be build output that the copy lacks.
      return (known ? failed(known) : scratch.lacking.length === 0) ? 'fails-already' : 'unknown';
    };
    return checks.map((check, index): TriedCheck => {
      const { outcome, output } = onResult[index]!;
      if (outcome === 'passed') return { name: check.name, verdict: 'passes', outcome, output: '' };
      return { name: check.name, verdict: failingVerdict(check, index), outcome, output };
    });
  } finally {
    await scratch.end();
  }
}
