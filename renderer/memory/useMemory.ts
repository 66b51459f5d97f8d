import { useEffect, useState } from 'react';
import type { ChartStatus, DamagedChart, NamedCheckout, ShownChart } from '../../shared/memory';
import { messageOf, type Answer } from '../engine/calls';
import { api, useConnected } from '../engine/connection';

export interface ProjectMemory {
  /** Newest first. The same array for as long as no chart comes or goes, so that a recall filters nothing anew. */
  charts: ShownChart[];
  statuses: Map<string, ChartStatus>;
  checkouts: NamedCheckout[];
  damaged: DamagedChart[];
}

/** Follows a project's memory while the caller is mounted. `read` counts the charts that have come so far. */
export function useMemory(projectId: string): { answer: Answer<ProjectMemory>; read: number } {
  const connected = useConnected();
  const [answer, setAnswer] = useState<Answer<ProjectMemory>>({ state: 'loading' });
  const [read, setRead] = useState(0);
  useEffect(() => {
    if (!connected) return;
    const stop = new AbortController();
    const { signal } = stop;
    const follow = async () => {
      const byKey = new Map<string, ShownChart>();
      const statuses = new Map<string, ChartStatus>();
      let charts: ShownChart[] | null = null;
      for await (const update of await api.memory.watch({ projectId }, { signal })) {
        if (update.kind === 'part') {
          for (const chart of update.charts) byKey.set(chart.key, chart);
          for (const status of update.statuses) statuses.set(status.key, status);
          if (update.charts.length > 0) charts = null;
          setRead(byKey.size);
          continue;
        }
        const { removed, checkouts, damaged } = update;
        for (const key of removed) for (const map of [byKey, statuses]) map.delete(key);
        if (!charts || removed.length > 0) charts = [...byKey.values()].sort(newestFirst);
        setAnswer({ state: 'ready', value: { charts, statuses: new Map(statuses), checkouts, damaged } });
      }
    };
    follow().catch((error: unknown) => signal.aborted || setAnswer({ state: 'failed', message: messageOf(error) }));
    return () => stop.abort();
  }, [projectId, connected]);
  return { answer, read };
}

const newestFirst = (a: ShownChart, b: ShownChart) => Number(a.at < b.at) - Number(a.at > b.at);
