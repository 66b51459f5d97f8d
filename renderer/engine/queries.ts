import { notifyManager, onlineManager, QueryClient, useQuery } from '@tanstack/react-query';
import { api, useEngine } from './connection';

export const queryClient = new QueryClient({
  defaultOptions: {
    // A result is dropped with the last view that shows it, so that no dialog opens on an old preview.
    queries: { gcTime: 0, retry: false, refetchOnWindowFocus: false, structuralSharing: false },
    // A change fails at once without the engine. Queued, it would surprise the user later.
    mutations: { gcTime: 0, networkMode: 'always' },
  },
});

// Queries wait for the engine, and run again when it is back. The machine's own network is of no account.
onlineManager.setEventListener((setOnline) => {
  const report = () => setOnline(useEngine.getState().status === 'connected');
  report();
  return useEngine.subscribe(report);
});

// With the default timer, a second click could come before a button knows that its mutation is pending.
notifyManager.setScheduler(queueMicrotask);

export const useBranches = (projectId: string) =>
  useQuery({ queryKey: ['projects', 'branches', projectId], queryFn: () => api.projects.branches({ projectId }) });
