import { Tooltip } from '@base-ui/react/tooltip';
import { useEffect } from 'react';
import { useAttention } from '../attention/useAttention';
import { useCommands } from '../commands/commands';
import { useShortcuts } from '../commands/useShortcuts';
import { api, useConnected, useEngine } from '../engine/connection';
import { useWorkspace } from '../engine/workspace';
import { useFollowDrafts } from '../files/Unsaved';
import { MemoryView } from '../memory/MemoryView';
import { useFollowOverlaps } from '../overlaps/overlaps';
import { Panes } from '../panes/Panes';
import { FirstRun } from '../projects/FirstRun';
import { resumeSuspended } from '../sessions/actions';
import { ClosedSessions } from '../sessions/ClosedSessions';
import { NoSession } from '../sessions/NoSession';
import { Sidebar } from '../sidebar/Sidebar';
import { TaskView } from '../tasks/TaskView';
import { ErrorBoundary } from '../ui/ErrorBoundary';
import { attempt, Toasts } from '../ui/toasts';
import { ConnectionState } from './ConnectionState';
import { closeDialog } from './dialog-state';
import { Dialogs } from './Dialogs';
import { focusView } from './focus';
import { useCurrentProject, useNavigation, usePanes, useShownSession } from './navigation';
import { useTheme } from './theme';
import { WorkspaceNotices } from './WorkspaceNotices';

export function App() {
  const loaded = useEngine((engine) => engine.workspace !== null);
  return (
    <ErrorBoundary>
      <Tooltip.Provider delay={400}>{loaded ? <Window /> : <ConnectionState />}</Tooltip.Provider>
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
    if (connected) attempt(api.engine.setTheme(theme));
  }, [connected, theme]);
  useEffect(() => {
    if (connected) attempt(resumeSuspended());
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
