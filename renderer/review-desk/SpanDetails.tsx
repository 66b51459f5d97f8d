import { History } from 'lucide-react';
import type { OutsideEdit } from '../../shared/review';
import type { Turn } from '../../shared/turns';
import { count } from '../../shared/words';
import type { Session } from '../../shared/workspace';
import { canRestore, previewRestore } from '../restore/requests';
import { moment } from '../text/format';
import type { Entry } from '../turns/entries';
import { Button } from '../ui/Button';
import { DetailHeader } from './DetailHeader';
import { NotCoveredFiles } from './TurnCaveats';

export function AllChangesDetail({ session, turns }: { session: Session; turns: Turn[] }) {
  return (
    <>
      <DetailHeader
        title="All changes"
        facts={[`Since ${moment(session.createdAt)}`, count(turns.length, 'turn'), 'each changed line names its turn']}
      />
      <NotCoveredFiles files={turns.at(-1)?.notCovered ?? []} />
    </>
  );
}

export function RangeDetail({ session, turns, between }: { session: Session; turns: Turn[]; between: Entry[] }) {
  const [first, last] = [turns[0]!, turns.at(-1)!];
  const restores = between.filter(({ kind }) => kind === 'restore').length;
  const notCovered = new Map(turns.flatMap((turn) => turn.notCovered).map((file) => [file.path, file]));
  return (
    <>
      <DetailHeader
        title={`Turns ${first.n} to ${last.n}`}
        facts={[
          `${moment(first.startedAt)} to ${last.endedAt === null ? 'now' : moment(last.endedAt)}`,
          between.length > restores && 'includes edits outside a turn',
          restores > 0 && `includes ${count(restores, 'restore')}`,
        ]}
        actions={
          canRestore(session) && (
            <Button
              icon={History}
              onClick={() => previewRestore(session, { kind: 'back', turn: first.n, before: true })}
            >
              Go back…
            </Button>
          )
        }
      />
      <NotCoveredFiles files={[...notCovered.values()]} />
    </>
  );
}

export function OutsideDetail({ edit: { afterTurn } }: { edit: OutsideEdit }) {
  return (
    <DetailHeader
      title="Outside a turn"
      facts={[
        afterTurn === 0 ? 'Before the first turn' : `After turn ${afterTurn}`,
        'changed by you or by another program',
      ]}
    />
  );
}
