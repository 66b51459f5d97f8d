import { useState } from 'react';
import type { Comparison } from '../../../shared/tasks';
import type { Answer } from '../../engine/calls';
import { api } from '../../engine/connection';
import { useStream } from '../../engine/useStream';

export function useComparison(taskId: string): Answer<Comparison> {
  const [answer, setAnswer] = useState<Answer<Comparison>>({ state: 'loading' });
  useStream(
    taskId,
    (options) => api.tasks.watch({ taskId }, options),
    (value) => setAnswer({ state: 'ready', value }),
    (message) => setAnswer({ state: 'failed', message }),
  );
  return answer;
}
