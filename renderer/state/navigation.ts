import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import { useShallow } from 'zustand/react/shallow';
import { isOpen, type Project, type Session, type Workspace } from '../../shared/workspace';
import { currentWorkspace, openSessions, useWorkspace } from '../engine/workspace';
import type { Selection } from './selection';

export type View = 'terminal' | 'review' | 'verify' | 'files';

export type Page = 'session' | 'closed-sessions' | 'memory' | 'task';

interface Navigation {
  page: Page;
  /** Whose memory or task is shown. */
  projectId?: string;
  taskId?: string;
  /** The project that was last opened or worked in. It is shown while no session is chosen. */
  lastProjectId?: string;
  /** The session that has the keyboard. */
  sessionId: string | null;
  /** The sessions that are side by side, which may have closed since. Fewer than two mean that none are. */
  panes: string[];
  /** The place among them that last had the keyboard, where the next session to be shown goes. */
  pane: number;
  view: View;
  /** Null stands for the latest turn. */
  selection: Selection | null;
  /** Counts moves, so that asking for the view already shown still gives it the keyboard. */
  moves: number;
}

export const useNavigation = create<Navigation>()(
  persist(
    (): Navigation => ({
      page: 'session',
      sessionId: null,
      panes: [],
      pane: 0,
      view: 'terminal',
      selection: null,
      moves: 0,
    }),
    {
      name: 'turnwise.navigation',
      storage: createJSONStorage(() => sessionStorage),
    },
  ),
);

const atProject = (lastProjectId: string) =>
  ({ page: 'session', lastProjectId, sessionId: null, view: 'terminal', selection: null }) as const;

/** `turnwise FOLDER` names its project in the address, which is cleared as the page connects. */
export function goToLinkedProject() {
  const projectId = new URLSearchParams(location.search).get('project');
  if (projectId) useNavigation.setState(atProject(projectId));
}

const move = (to: Partial<Navigation>) =>
  useNavigation.setState((from) => ({ ...arrival(from, to), moves: from.moves + 1 }));

function arrival(from: Navigation, to: Partial<Navigation>): Partial<Navigation> {
  const session = currentWorkspace().sessions.find(
    ({ id }) => id === (to.sessionId === undefined ? from : to).sessionId,
  );
  return { lastProjectId: session?.projectId ?? from.lastProjectId, ...to, ...placed({ ...from, ...to }) };
}

const openAmong = (ids: string[], { sessions }: Workspace) =>
  ids.flatMap((id) => sessions.find((session) => session.id === id && isOpen(session)) ?? []);

/** A session with no pane takes the one that had the keyboard. A closed one is shown alone, and leaves them be. */
function placed({ sessionId, panes: before, pane }: Navigation): Pick<Navigation, 'panes' | 'pane'> {
  const workspace = currentWorkspace();
  const closed = (id: string) => workspace.sessions.some((session) => session.id === id && !isOpen(session));
  const panes = openAmong(before, workspace).map(({ id }) => id);
  if (panes.length < 2) return { panes: [], pane: 0 };
  const at = sessionId && panes.includes(sessionId) ? panes.indexOf(sessionId) : Math.min(pane, panes.length - 1);
  return { panes: sessionId && !closed(sessionId) ? panes.with(at, sessionId) : panes, pane: at };
}

export const showView = (sessionId: string, view: View) => move({ page: 'session', sessionId, view, selection: null });

export const showTerminal = (sessionId: string) => showView(sessionId, 'terminal');

export const showReview = (sessionId: string, selection: Selection | null = null) =>
  move({ page: 'session', sessionId, view: 'review', selection });

export const showVerify = (sessionId: string) => showView(sessionId, 'verify');

export const showFiles = (sessionId: string) => showView(sessionId, 'files');

/** Shows one of its open sessions, or else the offer to start one. */
export function showProject(projectId: string) {
  const shown = lastShown(useNavigation.getState(), currentWorkspace());
  if (shown?.projectId === projectId && isOpen(shown)) showTerminal(shown.id);
  else move(atProject(projectId));
}

export const showClosedSessions = () => move({ page: 'closed-sessions' });

export const showMemory = (projectId: string) => move({ page: 'memory', projectId });

export const showTask = (taskId: string, projectId: string) => move({ page: 'task', taskId, projectId });

/** Returns to the session and the view that were last shown. */
export const leavePage = () => move({ page: 'session' });

/** Leaves the project's memory or task, if one is shown. */
export function leaveProject(id: string) {
  const { page, projectId } = useNavigation.getState();
  move({ page: page !== 'closed-sessions' && projectId === id ? 'session' : page });
}

/** Shows these sessions side by side, and gives one of them the keyboard. */
export const showPanes = (panes: string[], sessionId: string | null) =>
  move({ page: 'session', panes, sessionId, view: 'terminal', selection: null });

/** Follows the focus into a pane, without moving it. */
export const enterPane = (sessionId: string) => useNavigation.setState((from) => arrival(from, { sessionId }));

/** The keyboard goes to the pane that takes its place, or else to the project's first open session. */
export function removePane(sessionId: string | null) {
  const { panes, pane } = useNavigation.getState();
  const rest = openAmong(panes, currentWorkspace()).flatMap(({ id }) => (id === sessionId ? [] : id));
  showPanes(rest, rest[pane] ?? rest.at(-1) ?? null);
}

export const leaveSession = () => removePane(useNavigation.getState().sessionId);

function lastShown({ sessionId, lastProjectId }: Navigation, workspace: Workspace): Session | undefined {
  const listed = workspace.projects.some(({ id }) => id === lastProjectId);
  return (
    workspace.sessions.find(({ id }) => id === sessionId) ??
    openSessions(workspace).find(({ projectId }) => !listed || projectId === lastProjectId)
  );
}

function panesOf(navigation: Navigation, workspace: Workspace): Session[] {
  const shown = lastShown(navigation, workspace);
  const panes = openAmong(navigation.panes, workspace);
  return !shown ? [] : panes.includes(shown) ? panes : [shown];
}

/** The session that has the keyboard. */
export const useShownSession = (workspace: Workspace): Session | undefined =>
  useNavigation((navigation) => (navigation.page === 'session' ? lastShown(navigation, workspace) : undefined));

/** The shown session among those beside it, in order. */
export const usePanes = (workspace: Workspace): Session[] =>
  useNavigation(useShallow((navigation) => panesOf(navigation, workspace)));

export const currentPanes = (): string[] =>
  panesOf(useNavigation.getState(), currentWorkspace()).flatMap((session) => (isOpen(session) ? session.id : []));

/** The ids of the sessions on screen. Any view but the terminal covers the other panes. */
export function useVisibleSessions(): string[] {
  const workspace = useWorkspace();
  return useNavigation(
    useShallow((navigation) => {
      const shown = lastShown(navigation, workspace);
      if (navigation.page !== 'session' || !shown) return [];
      return navigation.view === 'terminal' ? panesOf(navigation, workspace).map(({ id }) => id) : [shown.id];
    }),
  );
}

/** The project whose memory or task is shown, or else that of the session last shown, or else the one last opened. */
export function useCurrentProject(workspace: Workspace): Project | undefined {
  const navigation = useNavigation();
  const { page, projectId, lastProjectId } = navigation;
  const worked = lastShown(navigation, workspace)?.projectId ?? lastProjectId;
  const wanted = page === 'memory' || page === 'task' ? projectId : worked;
  return workspace.projects.find(({ id }) => id === wanted) ?? workspace.projects.at(-1);
}

/** A closed session has only its review desk. */
export const useView = (session: Session | undefined): View =>
  useNavigation(({ view }) => (session && !isOpen(session) ? 'review' : view));

export const MAX_PANES = 4;

/** Moves to the session after `shown`, round the end of the list. */
export function showNextSession(sessions: Session[], shown: Session | undefined) {
  const next = sessions[(sessions.findIndex(({ id }) => id === shown?.id) + 1) % sessions.length];
  if (next) showTerminal(next.id);
}
