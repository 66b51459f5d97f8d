import { useEffect, useEffectEvent } from 'react';
import { useDialog } from '../ui/dialog-state';
import { hasOwnKeys } from '../ui/focus';

/** Esc leaves a view, wherever the focus is, unless it is there to leave a popup or a field. */
export function useEscape(leave: (() => void) | null) {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (!leave || event.key !== 'Escape' || event.repeat || event.isComposing) return;
    if (hasOwnKeys(event) || useDialog.getState().dialog) return;
    // An Esc that reached the agent would interrupt it.
    event.stopPropagation();
    leave();
  });
  useEffect(() => {
    const stop = new AbortController();
    addEventListener('keydown', (event) => onKeyDown(event), { capture: true, signal: stop.signal });
    return () => stop.abort();
  }, []);
}
