import { memo, useCallback, useState } from 'react';
import { useAnswer } from '../../engine/calls';
import { api } from '../../engine/connection';
import { count } from '../../text/format';
import { Answered } from '../../ui/Answered';
import { Button } from '../../ui/Button';
import { FileCard } from './FileCard';

const FILES_AT_ONCE = 100;

/** What changed between any two snapshots of a session. */
export const Changes = memo(function Changes({ sessionId, from, to }: { sessionId: string; from: string; to: string }) {
  const [shown, setShown] = useState(FILES_AT_ONCE);
  const ask = useCallback(() => api.snapshots.changes({ sessionId, from, to }), [sessionId, from, to]);
  return (
    <Answered answer={useAnswer(ask, { keepPrevious: true })} loading="Reading the changes…">
      {(changes) => (
        <>
          {changes.slice(0, shown).map((change) => (
            <FileCard key={change.path} sessionId={sessionId} change={change} />
          ))}
          {changes.length > shown && (
            <Button className="self-center" onClick={() => setShown(shown + FILES_AT_ONCE)}>
              Show more ({count(changes.length - shown, 'file')} left)
            </Button>
          )}
        </>
      )}
    </Answered>
  );
});
