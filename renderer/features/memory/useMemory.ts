import { useState } from 'react';
import type { ChartStatus, DamagedChart, MemoryUpdate, NamedCheckout, ShownChart } from '../../../shared/memory';
import { api } from '../../engine/connection';
import { useStream } from '../../engine/useStream';
import type { Loadable } from '../../lib/loadable';

export interface ProjectMemory {
  /** Newest first. The same array for as long as no chart comes or goes, so that a recall filters nothing anew. */
  charts: ShownChart[];
  statuses: Map<string, ChartStatus>;
  checkouts: NamedCheckout[];
  damaged: DamagedChart[];
}

/** Follows a project's memory while the caller is mounted. `read` counts the charts that have come so far. */
export function useMemory(projectId: string): { result: Loadable<ProjectMemory>; read: number } {
  const [result, setResult] = useState<Loadable<ProjectMemory>>({ status: 'pending' });
  const [read, setRead] = useState(0);
  useStream(
    projectId,
    async (options) => assemble(await api.memory.watch({ projectId }, options), setRead),
    (data) => setResult({ status: 'success', data }),
    (error) => setResult({ status: 'error', error }),
  );
  return { result, read };
}

async function* assemble(
  updates: AsyncIterable<MemoryUpdate>,
  onRead: (charts: number) => void,
): AsyncGenerator<ProjectMemory> {
  const byKey = new Map<string, ShownChart>();
  const statuses = new Map<string, ChartStatus>();
  let charts: ShownChart[] | null = null;
  for await (const update of updates) {
    if (update.kind === 'part') {
      for (const chart of update.charts) byKey.set(chart.key, chart);
      for (const status of update.statuses) statuses.set(status.key, status);
      if (update.charts.length > 0) charts = null;
      onRead(byKey.size);
      continue;
    }
    const { removed, checkouts, damaged } = update;
    for (const key of removed) for (const map of [byKey, statuses]) map.delete(key);
    if (!charts || removed.length > 0) charts = [...byKey.values()].sort(newestFirst);
    yield { charts, statuses: new Map(statuses), checkouts, damaged };
  }
}

const newestFirst = (a: ShownChart, b: ShownChart) => Number(a.at < b.at) - Number(a.at > b.at);
