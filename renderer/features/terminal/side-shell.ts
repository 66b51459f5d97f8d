import { PanelBottomClose, SquareChevronRight, SquareTerminal, X } from 'lucide-react';
import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import { isOpen, type Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { KEYS } from '../../lib/keys';
import { showTerminal, useNavigation } from '../../state/navigation';
import { available, type Command } from '../../ui/command';
import { attempt } from '../../ui/toasts';
import { typeAhead } from './type-ahead';

/** A `focused` shell is shown, and gets the keys that go to its session. */
type Place = 'hidden' | 'shown' | 'focused';

const usePlaces = create<Record<string, Place>>()(
  persist(() => ({}), { name: 'turnwise.shells', storage: createJSONStorage(() => sessionStorage) }),
);

const placeOf = (places: Record<string, Place>, { id, shell }: Session) => (shell ? (places[id] ?? 'shown') : 'hidden');

export const useShellPlace = (session: Session): Place => usePlaces((places) => placeOf(places, session));

/** Notes which of a session's terminals has been given the keyboard. */
export function terminalFocused(session: Session, shell: boolean) {
  if (placeOf(usePlaces.getState(), session) === 'hidden') return;
  usePlaces.setState({ [session.id]: shell ? 'focused' : 'shown' });
}

function put({ id }: Session, place: Place) {
  usePlaces.setState({ [id]: place });
  showTerminal(id);
}

export function openShell(session: Session) {
  put(session, 'focused');
  // Also when it seems to run, as it may be about to end.
  const opened = api.terminal.openShell({ sessionId: session.id });
  attempt(opened);
  if (session.shell?.running) return;
  const keys = typeAhead(true);
  keys.goesTo(session.id);
  keys.awaits(opened.then(() => true));
}

export const hideShell = (session: Session) => put(session, 'hidden');

export function closeShell(session: Session) {
  hideShell(session);
  attempt(api.terminal.closeShell({ sessionId: session.id }));
}

function switchTerminals(session: Session) {
  const { view, sessionId } = useNavigation.getState();
  const inShell =
    view === 'terminal' &&
    (sessionId ?? session.id) === session.id &&
    placeOf(usePlaces.getState(), session) === 'focused';
  if (inShell) put(session, 'shown');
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
