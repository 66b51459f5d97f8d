import { workingSinceOf, type Attempt } from '../../../shared/tasks';
import { hasTokens } from '../../../shared/usage';
import { count } from '../../../shared/words';
import { isOpen, type Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { duration } from '../../lib/format';
import { showReview, showTerminal, showVerify } from '../../state/navigation';
import { Button } from '../../ui/Button';
import { DiffStat } from '../../ui/DiffStat';
import { Elapsed } from '../../ui/Elapsed';
import { Message } from '../../ui/Message';
import { reportFailure } from '../../ui/toasts';
import { FoldedText } from '../../ui/FoldedText';
import { UsageFigure } from '../../ui/UsageFigure';
import { CHECK_STYLES, showChangedTests, styleOfResult, VERDICT_STYLES } from '../checks';
import { Markdown } from '../markdown';
import { showLanding } from '../landing';
import { statusOf } from '../sessions';
import { keepAttemptDialog } from './dialogs';

export type CellProps = Attempt & { session: Session };

const Muted = ({ children }: { children: string }) => <span className="text-muted">{children}</span>;

type HeadingProps = Attempt & {
  /** The task's open sessions. */
  open: Session[];
  /** The original, if it has gone on since the turn that is tried again. */
  ahead: Attempt | undefined;
};

export function Heading({ label, session, lastTurn, laterTurns, open, ahead }: HeadingProps) {
  const others = open.filter((other) => other !== session);
  const chosen = session && isOpen(session) && others.length === 0;
  return (
    <>
      <div className="flex h-7 items-center justify-between gap-2">
        <span className="truncate font-semibold">{label}</span>
        {session && isOpen(session) && !chosen && (
          <Button onClick={() => keepAttemptDialog.open({ session, ahead })}>Keep this one…</Button>
        )}
        {chosen && (
          <Button variant="primary" onClick={() => showLanding(session)}>
            Land…
          </Button>
        )}
      </div>
      {session && (
        <div className="mt-1 flex gap-3 text-sm text-accent *:hover:underline">
          {isOpen(session) && (
            <button type="button" onClick={() => showTerminal(session.id)}>
              Terminal
            </button>
          )}
          <button
            type="button"
            onClick={() =>
              showReview(session.id, laterTurns > 0 && lastTurn ? { kind: 'turn', n: lastTurn.n } : { kind: 'all' })
            }
          >
            Review
          </button>
          {isOpen(session) && (
            <button type="button" onClick={() => showVerify(session.id)}>
              Verify
            </button>
          )}
        </div>
      )}
      {laterTurns > 0 && lastTurn && (
        <div className="mt-1 text-sm font-normal text-muted">{`At turn ${lastTurn.n} of ${lastTurn.n + laterTurns}`}</div>
      )}
    </>
  );
}

export function State({ sessionId, session, error, lastTurn }: Attempt) {
  const held = session?.queue.find(({ heldBecause }) => heldBecause);
  const setup = session?.setup?.status === 'failed' || session?.setup?.status === 'skipped' ? session.setup.text : null;
  const problem = error ?? held?.heldBecause ?? lastTurn?.error ?? setup;
  const status = session && isOpen(session) && statusOf(session);
  return (
    <>
      {status ? (
        <p className={`flex items-center gap-2 ${status.ink}`}>
          <span className={`size-2 shrink-0 rounded-full ${status.dot}`} />
          {status.text}
        </p>
      ) : (
        <p className={!session && error ? 'text-removed' : 'text-muted'}>
          {session ? 'closed' : error ? 'could not start' : 'starting'}
        </p>
      )}
      {problem && (
        <p className="line-clamp-6 text-sm text-muted wrap-anywhere">
          <Message>{problem}</Message>
        </p>
      )}
      {held && (
        <Button className="mt-1.5" onClick={() => reportFailure(api.queue.release({ sessionId, id: held.id }))}>
          Send now
        </Button>
      )}
    </>
  );
}

export function Checks({ checks, verdict, session }: CellProps) {
  if (checks.length === 0 || verdict === 'running') return <Muted>{VERDICT_STYLES[verdict]?.text ?? 'none'}</Muted>;
  if (verdict === 'changed-tests' || verdict === 'untried-tests') {
    const { icon: Icon, ink, text } = CHECK_STYLES[verdict];
    return (
      <button
        type="button"
        className="flex items-center gap-1.5 text-left hover:underline"
        onClick={() => showChangedTests(session.id)}
      >
        <Icon className={ink} />
        {text}
      </button>
    );
  }
  return checks.map((check) => {
    const { icon: Icon, ink, text } = styleOfResult(check);
    return (
      <p key={check.name} className="flex items-center gap-1.5">
        <Icon className={ink} />
        <span className="truncate">{check.name}</span> <span className="shrink-0 text-muted">{text}</span>
      </p>
    );
  });
}

export function Changes({ files, added, removed }: CellProps) {
  if (files.length === 0) return <Muted>none</Muted>;
  return (
    <>
      <DiffStat added={added} removed={removed} /> <Muted>{`in ${count(files.length, 'file')}`}</Muted>
    </>
  );
}

export function Time(attempt: CellProps) {
  const { usage, turnCount } = attempt;
  const workingSince = workingSinceOf(attempt);
  return (
    <>
      {workingSince === null ? duration(usage.workedMs) : <Elapsed since={workingSince - usage.workedMs} />}{' '}
      <Muted>{`in ${count(turnCount, 'turn')}`}</Muted>
    </>
  );
}

export function Tokens({ label, usage }: CellProps) {
  return hasTokens(usage) ? <UsageFigure usage={usage} of={label} /> : <Muted>none reported</Muted>;
}

export function Reply({ sessionId, lastTurn }: CellProps) {
  if (!lastTurn?.reply) return <Muted>none</Muted>;
  return (
    <FoldedText>
      <Markdown sessionId={sessionId} text={lastTurn.reply} />
    </FoldedText>
  );
}
