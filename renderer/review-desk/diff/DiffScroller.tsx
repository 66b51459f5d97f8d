import { Virtualizer, WorkerPoolContext } from '@pierre/diffs/react';
import { getOrCreateWorkerPoolSingleton } from '@pierre/diffs/worker';
// oxlint-disable-next-line import/default -- Vite supplies this export.
import HighlightWorker from '@pierre/diffs/worker/worker.js?worker';
import type { ReactNode } from 'react';
import { HIGHLIGHTING } from './options';

// Lives as long as the page, so that the desk opens with its grammars loaded and its highlights cached.
const workers = getOrCreateWorkerPoolSingleton({
  poolOptions: { workerFactory: () => new HighlightWorker(), poolSize: 2 },
  highlighterOptions: HIGHLIGHTING,
});

/** The scrolling pane of the desk. Diffs inside it draw only the lines in view, and are highlighted off the main thread. */
export function DiffScroller({ children }: { children: ReactNode }) {
  return (
    <WorkerPoolContext value={workers}>
      <Virtualizer className="min-w-0 flex-1 overflow-y-auto" contentClassName="flex flex-col gap-3 px-5 py-4">
        {children}
      </Virtualizer>
    </WorkerPoolContext>
  );
}
