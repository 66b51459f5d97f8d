import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import type { Project, Session, Workspace } from '../../shared/workspace';
import { isOpen, openSessions } from '../engine/workspace';

/** Names what the review desk shows. */
export type Selection =
  | { kind: 'all' }
  | { kind: 'turn'; n: number }
  /** The turns from `anchor` to `n`, in either order. */
  | { kind: 'range'; anchor: number; n: number }
  | { kind: 'restore'; n: number }
  /** A change of gate or trust, by its place among them. */
  | { kind: 'event'; index: number }
  | { kind: 'outside'; afterTurn: number; afterRestore: number };

export type View = 'terminal' | 'review' | 'verify' | 'files';

interface Navigation {
  page: 'session' | 'closed-sessions' | 'memory';
  /** Whose memory is shown. */
  projectId?: string;
  sessionId: string | null;
  view: View;
  /** Null stands for the latest turn. */
  selection: Selection | null;
  /** Counts moves, so that asking for the view already shown still gives it the keyboard. */
  moves: number;
}

export const useNavigation = create<Navigation>()(
  persist((): Navigation => ({ page: 'session', sessionId: null, view: 'terminal', selection: null, moves: 0 }), {
    name: 'turnwise.navigation',
    storage: createJSONStorage(() => sessionStorage),
  }),
);

const move = (to: Partial<Navigation>) => useNavigation.setState(({ moves }) => ({ ...to, moves: moves + 1 }));

export const showTerminal = (sessionId: string) =>
  move({ page: 'session', sessionId, view: 'terminal', selection: null });

export const showReview = (sessionId: string, selection: Selection | null = null) =>
  move({ page: 'session', sessionId, view: 'review', selection });

export const showVerify = (sessionId: string) => move({ page: 'session', sessionId, view: 'verify', selection: null });

export const showFiles = (sessionId: string) => move({ page: 'session', sessionId, view: 'files', selection: null });

export const showClosedSessions = () => move({ page: 'closed-sessions' });

export const showMemory = (projectId: string) => move({ page: 'memory', projectId });

/** Returns to the session and the view that were last shown. */
export const leavePage = () => move({ page: 'session' });

/** Falls back to the first open session. */
export const leaveSession = () => move({ page: 'session', sessionId: null, view: 'terminal', selection: null });

export function useShownSession(workspace: Workspace): Session | undefined {
  const { page, sessionId } = useNavigation();
  if (page !== 'session') return undefined;
  return workspace.sessions.find((session) => session.id === sessionId) ?? openSessions(workspace)[0];
}

/** The project whose memory is shown, or else that of the session last shown. */
export function useCurrentProject(workspace: Workspace): Project | undefined {
  const { page, projectId, sessionId } = useNavigation();
  const session = workspace.sessions.find(({ id }) => id === sessionId) ?? openSessions(workspace)[0];
  const wanted = page === 'memory' ? projectId : session?.projectId;
  return workspace.projects.find(({ id }) => id === wanted) ?? workspace.projects.at(-1);
}

/** A closed session has only its review desk. */
export const useView = (session: Session | undefined): View =>
  useNavigation(({ view }) => (session && !isOpen(session) ? 'review' : view));
