import {
  Archive,
  ArrowDown,
  ArrowUp,
  BellDot,
  FolderOpen,
  PanelLeft,
  Plus,
  SlidersHorizontal,
  SquareTerminal,
} from 'lucide-react';
import { needingUser } from '../../shared/attention';
import type { Session, Workspace } from '../../shared/workspace';
import { useTimeline } from '../engine/timeline';
import { agentName, openSessions, useWorkspace } from '../engine/workspace';
import { bisectCommands } from '../features/bisect/commands';
import { useBisect } from '../features/bisect/store';
import { verifyCommands } from '../features/checks/commands';
import { useChecks } from '../features/checks/store';
import { filesCommands } from '../features/files/commands';
import { goalCommands } from '../features/goals/commands';
import { landingCommands } from '../features/landing/commands';
import { useMemoryCommands } from '../features/memory/commands';
import { paneCommands } from '../features/panes/commands';
import { openRepository } from '../features/projects/open-repository';
import { removeProjectCommand } from '../features/projects/remove-project';
import { launchAgent, showNextSession } from '../features/sessions/actions';
import { settingsCommands } from '../features/settings/commands';
import { newTaskCommand } from '../features/tasks/commands';
import { KEYS } from '../lib/keys';
import {
  showClosedSessions,
  showTerminal,
  useCurrentProject,
  useNavigation,
  usePanes,
  useShownSession,
  useView,
} from '../state/navigation';
import { available, type Command } from '../ui/command';
import { openDialog } from '../ui/dialog-state';
import { toggleSidebarFocus } from '../ui/focus';
import { pendingCommands } from './pending-commands';
import { sessionCommands, turnCommands } from './session-commands';

/** Everything that the user can do just now. The palette lists it, and shortcuts run it. */
export function useCommands(): Command[] {
  const workspace = useWorkspace();
  const session = useShownSession(workspace);
  const timeline = useTimeline(session?.id);
  const checks = useChecks(session?.id);
  const searching = useBisect(session?.id).running !== null;
  const panes = usePanes(workspace);
  const view = useView(session);
  const reviewing = view === 'review';
  const selection = useNavigation((navigation) => navigation.selection);
  const current = useCurrentProject(workspace);
  const memoryCommands = useMemoryCommands(workspace);
  return [
    ...(session ? turnCommands({ session, workspace, timeline, reviewing, selection }) : []),
    ...(session ? verifyCommands(session, view, checks) : []),
    ...(session ? filesCommands(session, view) : []),
    ...(session ? bisectCommands(session, checks, searching) : []),
    ...(session ? goalCommands(session) : []),
    ...(session ? sessionCommands(session) : []),
    ...(session ? landingCommands(session) : []),
    ...(session ? paneCommands(session, panes) : []),
    ...switchCommands(workspace, session),
    ...launchCommands(workspace),
    ...workspace.projects.map((project) => newTaskCommand(project, project === current)),
    ...memoryCommands,
    ...available([
      { title: 'Open a repository…', icon: FolderOpen, key: KEYS.openRepository, run: openRepository },
      workspace.projects.length > 0 && { title: 'Closed sessions', icon: Archive, run: showClosedSessions },
      workspace.projects.length > 0 && {
        title: 'Go to the sidebar, or back',
        icon: PanelLeft,
        key: KEYS.sidebar,
        run: toggleSidebarFocus,
      },
    ]),
    ...settingsCommands(workspace),
    ...workspace.projects.map(removeProjectCommand),
    // Last, so that the words of a prompt never put "Discard" ahead of what the user looks for.
    ...(session ? pendingCommands(session) : []),
  ];
}

function switchCommands(workspace: Workspace, shown: Session | undefined): Command[] {
  const sessions = openSessions(workspace);
  const others = sessions.filter((session) => session !== shown);
  const waiting = needingUser(sessions);
  return available([
    ...others.map((session) => ({
      title: session.name,
      detail: `${agentName(session, workspace)} · ${workspace.projects.find(({ id }) => id === session.projectId)?.name}`,
      icon: SquareTerminal,
      run: () => showTerminal(session.id),
    })),
    waiting.length > 0 && {
      title: 'Next session that needs you',
      icon: BellDot,
      key: KEYS.needsYou,
      run: () => showNextSession(waiting, shown),
    },
    others.length > 0 && {
      title: 'Next session',
      icon: ArrowDown,
      key: KEYS.nextSession,
      run: () => showNextSession(sessions, shown),
    },
    others.length > 0 && {
      title: 'Previous session',
      icon: ArrowUp,
      key: KEYS.previousSession,
      run: () => showNextSession(sessions.toReversed(), shown),
    },
  ]);
}

const launchCommands = ({ projects, agents }: Workspace): Command[] =>
  projects.flatMap((project) => [
    ...(agents ?? []).map((agent) => ({
      title: `New ${agent.name} session`,
      detail: agent.path ? project.name : 'not installed',
      icon: Plus,
      run: () => launchAgent(project, agent),
    })),
    {
      title: 'New session with options…',
      detail: project.name,
      icon: SlidersHorizontal,
      run: () => openDialog({ kind: 'new-session', project }),
    },
  ]);
