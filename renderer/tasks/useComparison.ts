import { useEffect, useState } from 'react';
import type { Comparison } from '../../shared/tasks';
import { messageOf, type Answer } from '../engine/calls';
import { api, useConnected } from '../engine/connection';

export function useComparison(taskId: string): Answer<Comparison> {
  const connected = useConnected();
  const [answer, setAnswer] = useState<Answer<Comparison>>({ state: 'loading' });
  useEffect(() => {
    if (!connected) return;
    const stop = new AbortController();
    const follow = async () => {
      for await (const value of await api.tasks.watch({ taskId }, { signal: stop.signal }))
        setAnswer({ state: 'ready', value });
    };
    follow().catch((error: unknown) => {
      if (!stop.signal.aborted) setAnswer({ state: 'failed', message: messageOf(error) });
    });
    return () => stop.abort();
  }, [taskId, connected]);
  return answer;
}
