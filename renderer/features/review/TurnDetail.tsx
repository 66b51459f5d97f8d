import { History, Redo2, Undo2 } from 'lucide-react';
import type { Turn } from '../../../shared/turns';
import { usageOf } from '../../../shared/usage';
import type { Session } from '../../../shared/workspace';
import { duration, moment } from '../../lib/format';
import { Button } from '../../ui/Button';
import { Elapsed } from '../../ui/Elapsed';
import { OtherChangeList } from '../../ui/files';
import { FoldedText, Labelled, PlainText } from '../../ui/FoldedText';
import { UsageFigure } from '../../ui/UsageFigure';
import { TurnResults } from '../checks';
import { ForkMenu } from '../forks';
import { Markdown } from '../markdown';
import { canRestore, previewRestore, restoresFor } from '../restore';
import { TurnSteps } from '../steps';
import { turnTitle } from '../turns';
import { DetailHeader } from './DetailHeader';
import { Forecast } from './Forecast';
import { NotCoveredFiles, TurnLabels } from './TurnCaveats';

interface Props {
  session: Session;
  turn: Turn;
}

export function TurnDetail({ session, turn }: Props) {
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
          session.fork && turn.n <= session.fork.turns && `inherited from “${session.fork.parentName}”`,
          turn.tokens && <UsageFigure key="tokens" usage={usageOf(turn)} of="This turn" />,
          canRestore(session) && restoresFor(turn).undo && <Forecast key="forecast" session={session} n={turn.n} />,
        ]}
        actions={
          <>
            <ForkMenu session={session} turn={turn} />
            {canRestore(session) && <TurnActions session={session} turn={turn} />}
          </>
        }
      />
      <TurnLabels turn={turn} />
      {/* A short prompt is all in the title. */}
      {prompt && (prompt !== title || prompt.length > 72) && (
        <Labelled label="Prompt">
          <FoldedText>
            <PlainText text={prompt} />
          </FoldedText>
        </Labelled>
      )}
      <TurnSteps sessionId={session.id} turn={turn} />
      {turn.reply.trim() && (
        <Labelled label="Reply">
          <FoldedText>
            <Markdown sessionId={session.id} text={turn.reply.trim()} />
          </FoldedText>
        </Labelled>
      )}
      <TurnResults sessionId={session.id} turn={turn.n} />
      {turn.otherChanges.length > 0 && (
        <Labelled label="Other">
          <OtherChangeList changes={turn.otherChanges} />
        </Labelled>
      )}
      <NotCoveredFiles files={turn.notCovered} />
    </>
  );
}

function TurnActions({ session, turn }: Props) {
  const { undo, putBack, back } = restoresFor(turn);
  return (
    <>
      {back && (
        <Button icon={History} onClick={() => previewRestore(session, back)}>
          Go back…
        </Button>
      )}
      {putBack && (
        <Button variant={undo ? 'plain' : 'primary'} icon={Redo2} onClick={() => previewRestore(session, putBack)}>
          Put it back…
        </Button>
      )}
      {undo && (
        <Button variant="primary" icon={Undo2} onClick={() => previewRestore(session, undo)}>
          Undo this turn…
        </Button>
      )}
    </>
  );
}
