import { Columns2, Maximize2, Minus, SquareTerminal } from 'lucide-react';
import { isOpen, type Session } from '../../../shared/workspace';
import { currentWorkspace, openSessions } from '../../engine/workspace';
import { KEYS } from '../../lib/keys';
import { currentPanes, MAX_PANES, removePane, showPanes, showTerminal } from '../../state/navigation';
import { available, type Command } from '../../ui/command';
import { showError } from '../../ui/toasts';
import { addPaneDialog } from './dialogs';

/** Adds a pane for the session. If it has one already, asks which session to put beside it. */
function showBeside({ id }: Session) {
  const panes = currentPanes();
  if (panes.length >= MAX_PANES) showError(`At most ${MAX_PANES} sessions fit side by side. Remove a pane first.`);
  else if (!panes.includes(id)) showPanes([...panes, id], id);
  else if (openSessions(currentWorkspace()).length > panes.length) addPaneDialog.open({ onPick: showBeside });
  else showError('There is no other open session to show. Start one first.');
}

export const besideCommand = (session: Session): Command | false =>
  isOpen(session) && { title: 'Show side by side', icon: Columns2, key: KEYS.addPane, run: () => showBeside(session) };

export const paneCommands = (shown: Session, panes: Session[]): Command[] =>
  panes.length < 2
    ? []
    : available([
        { title: 'Remove this pane', icon: Minus, key: KEYS.removePane, run: () => removePane(shown.id) },
        { title: 'Show only this session', icon: Maximize2, run: () => showPanes([shown.id], shown.id) },
        ...panes.map(({ id, name }, index) => ({
          title: `Go to pane ${index + 1}`,
          detail: name,
          icon: SquareTerminal,
          key: String(index + 1),
          run: () => showTerminal(id),
        })),
      ]);
