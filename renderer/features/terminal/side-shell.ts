import { PanelBottomClose, SquareChevronRight, SquareTerminal, X } from 'lucide-react';
import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import { isOpen, type Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { KEYS } from '../../lib/keys';
import { showTerminal, useNavigation } from '../../state/navigation';
import { available, type Command } from '../../ui/command';
import { reportFailure } from '../../ui/toasts';
import { typeAhead } from './type-ahead';

/** A `focused` shell is shown, and gets the keys that go to its session. */
type ShellVisibility = 'hidden' | 'shown' | 'focused';

const useVisibilities = create<Record<string, ShellVisibility>>()(
  persist(() => ({}), { name: 'turnwise.shells', storage: createJSONStorage(() => sessionStorage) }),
);

const visibilityOf = (visibilities: Record<string, ShellVisibility>, { id, shell }: Session) =>
  shell ? (visibilities[id] ?? 'shown') : 'hidden';

export const useShellVisibility = (session: Session): ShellVisibility =>
  useVisibilities((visibilities) => visibilityOf(visibilities, session));

/** Notes which of a session's terminals has been given the keyboard. */
export function terminalFocused(session: Session, shell: boolean) {
  if (visibilityOf(useVisibilities.getState(), session) === 'hidden') return;
  useVisibilities.setState({ [session.id]: shell ? 'focused' : 'shown' });
}

function setVisibility({ id }: Session, visibility: ShellVisibility) {
  useVisibilities.setState({ [id]: visibility });
  showTerminal(id);
}

export function openShell(session: Session) {
  setVisibility(session, 'focused');
  // Also when it seems to run, as it may be about to end.
  const opened = api.terminal.openShell({ sessionId: session.id });
  reportFailure(opened);
  if (session.shell?.running) return;
  const keys = typeAhead(true);
  keys.goesTo(session.id);
  keys.awaits(opened.then(() => true));
}

export const hideShell = (session: Session) => setVisibility(session, 'hidden');

export function closeShell(session: Session) {
  hideShell(session);
  reportFailure(api.terminal.closeShell({ sessionId: session.id }));
}

function switchTerminals(session: Session) {
  const { view, sessionId } = useNavigation.getState();
  const inShell =
    view === 'terminal' &&
    (sessionId ?? session.id) === session.id &&
    visibilityOf(useVisibilities.getState(), session) === 'focused';
  if (inShell) setVisibility(session, 'shown');
  else openShell(session);
}

export const shellCommands = (session: Session): Command[] =>
  available([
    isOpen(session) &&
      !session.folderGone && {
        title: session.shell ? 'Switch between agent and shell' : 'Open a shell here',
        icon: session.shell ? SquareTerminal : SquareChevronRight,
        key: KEYS.shell,
        run: () => switchTerminals(session),
      },
    !!session.shell && { title: 'Hide the shell', icon: PanelBottomClose, run: () => hideShell(session) },
    !!session.shell && { title: 'End the shell', icon: X, run: () => closeShell(session) },
  ]);
