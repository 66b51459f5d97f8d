import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { count } from '../../../shared/words';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { useWorkspace } from '../../engine/workspace';
import { Modal } from '../../ui/Dialog';
import { Loading } from '../../ui/Loading';
import { Note } from '../../ui/Note';
import { Picker } from '../../ui/Picker';
import { previewRestore } from '../restore';
import { TurnRow, turnText } from '../turns';

/** Asks for a session, and then for one of its turns. */
export function PickDialog({ session }: { session: Session }) {
  const [source, setSource] = useState<Session>();
  const others = useWorkspace().sessions.filter(
    ({ id, projectId, expired, turnCount }) =>
      id !== session.id && projectId === session.projectId && !expired && turnCount > 0,
  );
  return (
    <Modal label="Bring a turn over">
      {source ? (
        <TurnsOf source={source} session={session} />
      ) : (
        <Picker
          label="Sessions"
          placeholder="Bring a turn over from which session?"
          items={others.toReversed()}
          textOf={({ name }) => name}
          onPick={setSource}
        >
          {({ name, turnCount, closedAt }) => (
            <>
              <bdi className="min-w-0 flex-1 truncate">{name}</bdi>
              <span className="text-sm text-muted">
                {count(turnCount, 'turn')}
                {closedAt !== null && ', closed'}
              </span>
            </>
          )}
        </Picker>
      )}
    </Modal>
  );
}

function TurnsOf({ source, session }: { source: Session; session: Session }) {
  const turns = useQuery({
    queryKey: ['turns', 'list', source.id],
    queryFn: () => api.turns.list({ sessionId: source.id }),
  });
  return (
    <Picker
      label="Turns"
      placeholder={`Which turn of “${source.name}”?`}
      items={turns.data?.filter(({ files, outcome }) => files.length > 0 && outcome !== 'running') ?? []}
      pending={
        turns.error ? (
          <Note tone="error">{turns.error.message}</Note>
        ) : (
          turns.isPending && <Loading>Reading its turns…</Loading>
        )
      }
      textOf={turnText}
      onPick={({ n }) => previewRestore(session, { kind: 'pick', turn: n, from: source.id })}
    >
      {(turn) => <TurnRow turn={turn} />}
    </Picker>
  );
}
