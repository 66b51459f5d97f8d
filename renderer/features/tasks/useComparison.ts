import { useState } from 'react';
import type { Comparison } from '../../../shared/tasks';
import { api } from '../../engine/connection';
import { useStream } from '../../engine/useStream';
import type { Loadable } from '../../lib/loadable';

export function useComparison(taskId: string): Loadable<Comparison> {
  const [comparison, setComparison] = useState<Loadable<Comparison>>({ status: 'pending' });
  useStream(
    taskId,
    (options) => api.tasks.watch({ taskId }, options),
    (data) => setComparison({ status: 'success', data }),
    (error) => setComparison({ status: 'error', error }),
  );
  return comparison;
}
