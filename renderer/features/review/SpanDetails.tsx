import { History } from 'lucide-react';
import type { OutsideEdit } from '../../../shared/review';
import { outOfView, type Turn } from '../../../shared/turns';
import { count } from '../../../shared/words';
import type { Session } from '../../../shared/workspace';
import { moment } from '../../lib/format';
import { Button } from '../../ui/Button';
import { canRestore, previewRestore } from '../restore';
import { DetailHeader } from './DetailHeader';
import type { Entry } from './entries';
import { NotCoveredFiles } from './TurnCaveats';

const notCoveredIn = (turns: Turn[]) => [
  ...new Map(turns.flatMap((turn) => turn.notCovered).map((file) => [file.path, file])).values(),
];

export function AllChangesDetail({ session, turns }: { session: Session; turns: Turn[] }) {
  const telling = turns.filter((turn) => turn === turns.at(-1) || outOfView(turn).length > 0);
  return (
    <>
      <DetailHeader
        title="All changes"
        facts={[`Since ${moment(session.createdAt)}`, count(turns.length, 'turn'), 'each changed line names its turn']}
      />
      <NotCoveredFiles files={notCoveredIn(telling)} />
    </>
  );
}

export function RangeDetail({ session, turns, between }: { session: Session; turns: Turn[]; between: Entry[] }) {
  const [first, last] = [turns[0]!, turns.at(-1)!];
  const restores = between.filter(({ kind }) => kind === 'restore').length;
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
      <NotCoveredFiles files={notCoveredIn(turns)} />
    </>
  );
}

export function OutsideDetail({ edit: { afterTurn } }: { edit: OutsideEdit }) {
  return (
    <DetailHeader
      title="Outside a turn"
      facts={[
        afterTurn === 0 ? 'Before the first turn' : `After turn ${afterTurn}`,
        'changed by you, another program or an update from the base',
      ]}
    />
  );
}
