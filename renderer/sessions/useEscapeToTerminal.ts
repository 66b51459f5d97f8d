import { useEffect } from 'react';
import type { Session } from '../../shared/workspace';
import { isOpen } from '../engine/workspace';
import { useDialog } from '../shell/dialog-state';
import { hasOwnKeys } from '../shell/focus';
import { showClosedSessions, showTerminal } from '../shell/navigation';

/** Esc leaves the other views, wherever the focus is, unless it is there to leave a popup or a field. */
export function useEscapeToTerminal(session: Session, covered: boolean) {
  const { id } = session;
  const open = isOpen(session);
  useEffect(() => {
    if (!covered) return;
    const onKeyDown = (event: KeyboardEvent) => {
      if (
        event.key !== 'Escape' ||
        event.repeat ||
        event.isComposing ||
        hasOwnKeys(event) ||
        useDialog.getState().dialog
      )
        return;
      // An Esc that reached the agent would interrupt it.
      event.stopPropagation();
      if (open) showTerminal(id);
      else showClosedSessions();
    };
    window.addEventListener('keydown', onKeyDown, true);
    return () => window.removeEventListener('keydown', onKeyDown, true);
  }, [id, open, covered]);
}
