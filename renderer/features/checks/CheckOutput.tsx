import { useQuery } from '@tanstack/react-query';
import { api } from '../../engine/connection';
import { messageOf } from '../../lib/errors';
import { Output } from '../../ui/Output';

const LIVE_EVERY_MS = 400;

export function LiveOutput({ sessionId, name }: { sessionId: string; name: string }) {
  const { data = '' } = useQuery({
    queryKey: ['checks', 'liveOutput', sessionId, name],
    queryFn: () => api.checks.liveOutput({ sessionId }),
    refetchInterval: LIVE_EVERY_MS,
  });
  return <Output name={name} text={data} empty="No output yet." />;
}

export const useResult = (sessionId: string, n: number) =>
  useQuery({ queryKey: ['checks', 'result', sessionId, n], queryFn: () => api.checks.result({ sessionId, n }) });

export function StoredOutput({ sessionId, name, n }: { sessionId: string; name: string; n: number }) {
  const result = useResult(sessionId, n);
  if (result.status === 'success') return <Output name={name} text={result.data.output} empty="It printed nothing." />;
  return (
    <Output name={name} text="" empty={result.status === 'error' ? messageOf(result.error) : 'Reading the output…'} />
  );
}
