import { Tooltip } from '@base-ui/react/tooltip';
import { QueryClientProvider } from '@tanstack/react-query';
import { useEffect } from 'react';
import { api, useConnected, useEngine } from '../engine/connection';
import { queryClient } from '../engine/queries';
import { useWorkspace } from '../engine/workspace';
import { useAttention } from '../features/attention/useAttention';
import { useFollowDrafts } from '../features/files/Unsaved';
import { NoSession } from '../features/launch/NoSession';
import { MemoryView } from '../features/memory/MemoryView';
import { useFollowOverlaps } from '../features/overlaps/overlaps';
import { FirstRun } from '../features/projects/FirstRun';
import { ClosedSessions } from '../features/retention/ClosedSessions';
import { resumeSuspended } from '../features/sessions/actions';
import { TaskView } from '../features/tasks/TaskView';
import { useCurrentProject, useNavigation, usePanes, useShownSession } from '../state/navigation';
import { useTheme } from '../state/theme';
import { closeDialog } from '../ui/dialog-state';
import { ErrorBoundary } from '../ui/ErrorBoundary';
import { focusView } from '../ui/focus';
import { reportFailure, Toasts } from '../ui/toasts';
import { useCommands } from './commands';
import { ConnectionState } from './ConnectionState';
import { Dialogs } from './Dialogs';
import { Panes } from './Panes';
import { Sidebar } from './Sidebar';
import { useShortcuts } from './useShortcuts';
import { WorkspaceNotices } from './WorkspaceNotices';

export function App() {
  const loaded = useEngine((engine) => engine.workspace !== null);
  return (
    <ErrorBoundary>
      <QueryClientProvider client={queryClient}>
        <Tooltip.Provider delay={400}>{loaded ? <Window /> : <ConnectionState />}</Tooltip.Provider>
      </QueryClientProvider>
      <Toasts />
    </ErrorBoundary>
  );
}

function Window() {
  const connected = useConnected();
  const theme = useTheme();
  const { projects } = useWorkspace();
  const commands = useCommands();
  useShortcuts(connected ? commands : []);
  useAttention();
  useFollowOverlaps();
  useFollowDrafts();

  useEffect(() => {
    if (connected) reportFailure(api.engine.setTheme(theme));
  }, [connected, theme]);
  useEffect(() => {
    if (connected) reportFailure(resumeSuspended());
  }, [connected]);
  useEffect(() => (connected ? focusView() : closeDialog()), [connected]);

  return (
    <>
      <div className="flex h-full" inert={!connected}>
        {projects.length > 0 && <Sidebar />}
        <main className="flex min-w-0 flex-1 flex-col">
          <WorkspaceNotices />
          <Page />
        </main>
      </div>
      {connected ? (
        <Dialogs commands={commands} />
      ) : (
        <div role="alert" className="fixed inset-0 z-20 grid animate-appear place-items-center bg-scrim">
          <div className="popup">
            <ConnectionState />
          </div>
        </div>
      )}
    </>
  );
}

function Page() {
  const workspace = useWorkspace();
  const page = useNavigation((navigation) => navigation.page);
  const taskId = useNavigation((navigation) => navigation.taskId);
  const session = useShownSession(workspace);
  const panes = usePanes(workspace);
  const project = useCurrentProject(workspace);
  if (!project) return <FirstRun />;
  if (page === 'closed-sessions') return <ClosedSessions />;
  if (page === 'task' && taskId) return <TaskView key={taskId} taskId={taskId} />;
  if (page === 'memory') return <MemoryView key={project.id} project={project} />;
  return session ? <Panes sessions={panes} shown={session} /> : <NoSession project={project} />;
}
