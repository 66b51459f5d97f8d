import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { SetupState } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { Output } from '../../ui/Output';

const LIVE_EVERY_MS = 300;

export function SetupOutput({ sessionId, setup }: { sessionId: string; setup: SetupState | null }) {
  const { data = '' } = useQuery({
    queryKey: ['setup', 'output', sessionId, setup?.status],
    queryFn: () => api.setup.output({ sessionId }),
    placeholderData: keepPreviousData,
    refetchInterval: setup?.status === 'running' && LIVE_EVERY_MS,
  });
  return <Output name="the set-up" text={data} empty="No output." />;
}
