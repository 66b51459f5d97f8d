import { useState } from 'react';
import type { Comparison } from '../../../shared/tasks';
import type { Loadable } from '../../engine/calls';
import { api } from '../../engine/connection';
import { useStream } from '../../engine/useStream';

export function useComparison(taskId: string): Loadable<Comparison> {
  const [answer, setAnswer] = useState<Loadable<Comparison>>({ state: 'loading' });
  useStream(
    taskId,
    (options) => api.tasks.watch({ taskId }, options),
    (value) => setAnswer({ state: 'ready', value }),
    (message) => setAnswer({ state: 'failed', message }),
  );
  return answer;
}
