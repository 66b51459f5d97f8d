import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import type { Session, Workspace } from '../../shared/workspace';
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

export type View = 'terminal' | 'review' | 'verify';

interface Navigation {
  page: 'session' | 'closed-sessions';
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

export const showClosedSessions = () => move({ page: 'closed-sessions' });

/** Falls back to the first open session. */
export const leaveSession = () => move({ page: 'session', sessionId: null, view: 'terminal', selection: null });

export function useShownSession(workspace: Workspace): Session | undefined {
  const { page, sessionId } = useNavigation();
  if (page !== 'session') return undefined;
  return workspace.sessions.find((session) => session.id === sessionId) ?? openSessions(workspace)[0];
}

/** A closed session has only its review desk. */
export const useView = (session: Session | undefined): View =>
  useNavigation(({ view }) => (session && !isOpen(session) ? 'review' : view));
