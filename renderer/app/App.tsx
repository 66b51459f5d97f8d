import { Tooltip } from '@base-ui/react/tooltip';
import { QueryClientProvider } from '@tanstack/react-query';
import { useEffect } from 'react';
import { api, useConnected } from '../engine/connection';
import { queryClient } from '../engine/queries';
import { useKeptTexts } from '../engine/typed-text';
import { useWorkspace } from '../engine/workspace';
import { NoSession } from '../features/launch';
import { FirstRun } from '../features/projects';
import { useCurrentProject, useNavigation, usePanes, useShownSession } from '../state/navigation';
import { useTheme } from '../state/theme';
import { Banner } from '../ui/Banner';
import { closeDialog, useDialog } from '../ui/dialog-state';
import { ErrorBoundary } from '../ui/ErrorBoundary';
import { focusView } from '../ui/focus';
import { reportFailure, Toasts } from '../ui/toasts';
import { useCommands } from './commands';
import { ConnectionState } from './ConnectionState';
import { FEATURES } from './features';
import { Panes } from './Panes';
import { Sidebar } from './Sidebar';
import { useShortcuts } from './useShortcuts';

export function App() {
  // The texts are asked for once the workspace is there.
  const loaded = useKeptTexts();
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
  const { projects, problems } = useWorkspace();
  const commands = useCommands();
  useShortcuts(connected ? commands : []);
  for (const feature of FEATURES) feature.useInWindow?.();

  useEffect(() => {
    if (connected) reportFailure(api.engine.setTheme(theme));
  }, [connected, theme]);
  useEffect(() => (connected ? focusView() : closeDialog()), [connected]);

  return (
    <>
      <div className="flex h-full" inert={!connected}>
        {projects.length > 0 && <Sidebar />}
        <main className="flex min-w-0 flex-1 flex-col">
          {problems.map((problem) => (
            <Banner key={problem} tone="error">
              {problem}
            </Banner>
          ))}
          {FEATURES.map(({ WorkspaceNotices: Slot }, index) => Slot && <Slot key={index} />)}
          <Page />
        </main>
      </div>
      {connected ? (
        <OpenDialog />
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

function OpenDialog() {
  return useDialog(({ dialog }) => dialog?.element);
}

function Page() {
  const workspace = useWorkspace();
  const page = useNavigation((navigation) => navigation.page);

  const session = useShownSession(workspace);
  const panes = usePanes(workspace);
  const project = useCurrentProject(workspace);
  if (!project) return <FirstRun />;
  const Content = FEATURES.find((feature) => feature.page?.name === page)?.page?.Content;
  if (Content) return <Content project={project} />;
  return session ? <Panes sessions={panes} shown={session} /> : <NoSession project={project} />;
}
