import { useQuery } from '@tanstack/react-query';
import type { ComponentProps } from 'react';
import { chunkQuery } from '../../lib/chunks';
import { NotLoaded } from '../../ui/lazy-view';
import { Loading } from '../../ui/Loading';
import { useHeldInput } from '../../ui/useHeldInput';
import type { TurnPicker } from './TurnPicker';

const KEY = 'dialog find-turn';
const query = chunkQuery(KEY, async () => (await import('./TurnPicker')).TurnPicker);

/** The list is in a popover, which the modal placeholder of `lazyDialog` would close. */
export function LazyTurnPicker({ sessionId, ...props }: ComponentProps<typeof TurnPicker> & { sessionId: string }) {
  const { data: Loaded, status, refetch } = useQuery(query);
  const heldInput = useHeldInput(`${KEY} ${sessionId}`, status);
  if (Loaded) return <Loaded {...props} />;
  return (
    <div className="flex flex-col gap-3 p-3.5">
      {heldInput}
      {status === 'error' ? (
        <NotLoaded name="the list" onRetry={() => void refetch()} />
      ) : (
        <Loading>Opening the list…</Loading>
      )}
    </div>
  );
}
