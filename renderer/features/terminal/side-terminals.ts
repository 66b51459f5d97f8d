import { PanelBottomClose, Plus, SquareChevronRight, SquareTerminal, X } from 'lucide-react';
import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import { FIRST_SHELL, isOpen, SERVER_TAB, type Session, type SideTerminal } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { KEYS } from '../../lib/keys';
import { showTerminal, useNavigation } from '../../state/navigation';
import { available, type Command } from '../../ui/command';
import { reportFailure } from '../../ui/toasts';
import { typeAhead } from './type-ahead';

/** A `focused` pane is shown, and gets the keys that go to its session. */
type Visibility = 'hidden' | 'shown' | 'focused';
type Panes = Record<string, { visibility: Visibility; tab?: string } | undefined>;

const usePanes = create<Panes>()(
  persist(() => ({}), { name: 'turnwise.side-terminals', storage: createJSONStorage(() => sessionStorage) }),
);

/** The chosen tab, or while that is not there, the last one. */
const shownIn = (panes: Panes, { id, terminals }: Session): SideTerminal | undefined =>
  terminals.find(({ tab }) => tab === panes[id]?.tab) ?? terminals.at(-1);

const visibilityOf = (panes: Panes, { id, terminals }: Session): Visibility =>
  terminals.length > 0 ? (panes[id]?.visibility ?? 'shown') : 'hidden';

export const useSideVisibility = (session: Session) => usePanes((panes) => visibilityOf(panes, session));
export const useSideTerminal = (session: Session) => usePanes((panes) => shownIn(panes, session));

const change = ({ id }: Session, visibility: Visibility, tab = usePanes.getState()[id]?.tab) =>
  usePanes.setState({ [id]: { visibility, tab } });

/** Notes whether the keyboard has gone to the agent or to the pane beside it. */
export function terminalFocused(session: Session, beside: boolean) {
  if (visibilityOf(usePanes.getState(), session) !== 'hidden') change(session, beside ? 'focused' : 'shown');
}

export function showSideTerminal(session: Session, visibility: Visibility, tab?: string) {
  change(session, visibility, tab);
  showTerminal(session.id);
}

export function openShell(session: Session, tab: string) {
  showSideTerminal(session, 'focused', tab);
  // Also when it seems to run, as it may be about to end.
  const opened = api.terminal.openShell({ sessionId: session.id, tab });
  reportFailure(opened);
  if (session.terminals.some((one) => one.tab === tab && one.running)) return;
  const keys = typeAhead(tab);
  keys.goesTo(session.id);
  keys.awaits(opened.then(() => true));
}

export function openNewShell(session: Session) {
  let n = Number(FIRST_SHELL);
  while (session.terminals.some(({ tab }) => tab === String(n))) n++;
  openShell(session, String(n));
}

export function endTab(session: Session, tab: string) {
  if (session.terminals.length === 1) showSideTerminal(session, 'hidden');
  const sessionId = session.id;
  reportFailure(tab === SERVER_TAB ? api.run.stop({ sessionId }) : api.terminal.closeShell({ sessionId, tab }));
}

/** The shell on screen, or else the first. */
function currentShell(session: Session) {
  const shown = shownIn(usePanes.getState(), session);
  return shown && shown.tab !== SERVER_TAB ? shown.tab : (session.shell?.tab ?? FIRST_SHELL);
}

function switchTerminals(session: Session) {
  const { view, sessionId } = useNavigation.getState();
  const isBeside =
    view === 'terminal' &&
    (sessionId ?? session.id) === session.id &&
    visibilityOf(usePanes.getState(), session) === 'focused';
  if (isBeside) showSideTerminal(session, 'shown');
  else openShell(session, currentShell(session));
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
    !!session.shell && { title: 'Open another shell', icon: Plus, run: () => openNewShell(session) },
    !!session.shell && {
      title: 'Hide the shell',
      icon: PanelBottomClose,
      run: () => showSideTerminal(session, 'hidden'),
    },
    !!session.shell && { title: 'End the shell', icon: X, run: () => endTab(session, currentShell(session)) },
  ]);
