import { History, Redo2, Undo2 } from 'lucide-react';
import type { Restore, Tokens, Turn } from '../../shared/turns';
import type { Session } from '../../shared/workspace';
import { canRestore, previewRestore, turnRestores } from '../restore/requests';
import { count, duration, moment, shortNumber } from '../text/format';
import { turnTitle } from '../turns/labels';
import { Button } from '../ui/Button';
import { Elapsed } from '../ui/Elapsed';
import { Note } from '../ui/Note';
import { DetailHeader } from './DetailHeader';
import { Changes } from './diff/Changes';
import { Passage } from './Passage';
import { NotCoveredFiles, TurnLabels } from './TurnCaveats';

interface Props {
  session: Session;
  turn: Turn;
  restores: Restore[];
}

export function TurnDetail({ session, turn, restores }: Props) {
  const title = turnTitle(turn);
  const prompt = turn.prompt.trim();
  return (
    <>
      <DetailHeader
        title={
          <>
            Turn {turn.n} · <bdi>{title}</bdi>
          </>
        }
        facts={[
          moment(turn.startedAt),
          turn.endedAt === null ? (
            <Elapsed key="elapsed" since={turn.startedAt} />
          ) : (
            duration(turn.endedAt - turn.startedAt)
          ),
          turn.model,
          turn.tokens && <TokenCount key="tokens" {...turn.tokens} />,
          count(turn.files.length, 'file'),
        ]}
        actions={canRestore(session) && <TurnActions session={session} turn={turn} restores={restores} />}
      />
      <TurnLabels turn={turn} />
      {/* A short prompt is all in the title. */}
      {prompt && (prompt !== title || prompt.length > 72) && <Passage label="Prompt" text={prompt} />}
      {turn.reply.trim() && <Passage label="Reply" text={turn.reply.trim()} />}
      <NotCoveredFiles files={turn.notCovered} />
      <TurnChanges session={session} turn={turn} />
    </>
  );
}

function TokenCount({ input, cached, output }: Tokens) {
  return (
    <span title={`${input} in, ${output} out, and ${cached} read from the cache`}>
      {shortNumber(input + output)} tokens
    </span>
  );
}

function TurnActions({ session, turn, restores }: Props) {
  const { undo, putBack, back } = turnRestores(turn, restores);
  return (
    <>
      {back && (
        <Button icon={History} onClick={() => previewRestore(session, back)}>
          Go back…
        </Button>
      )}
      {undo && (
        <Button variant="primary" icon={Undo2} onClick={() => previewRestore(session, undo)}>
          Undo this turn…
        </Button>
      )}
      {putBack && (
        <Button variant="primary" icon={Redo2} onClick={() => previewRestore(session, putBack)}>
          Put it back…
        </Button>
      )}
    </>
  );
}

function TurnChanges({ session, turn }: { session: Session; turn: Turn }) {
  const running = turn.outcome === 'running';
  if (session.expired)
    return (
      <Note tone="info">This session’s snapshots have expired, so its changes can no longer be shown or restored.</Note>
    );
  if (!running && !(turn.pre && turn.post))
    return <Note tone="attention">A snapshot of this turn is missing, so its changes cannot be shown.</Note>;
  if (!turn.pre || !turn.post || turn.files.length === 0) {
    return (
      <p className="rounded-lg border border-dashed py-8 text-center text-muted">
        {running ? 'No file has changed yet.' : 'This turn changed no files.'}
      </p>
    );
  }
  return <Changes sessionId={session.id} from={turn.pre} to={turn.post} />;
}
