import { useNavigation } from '../../state/navigation';
import { useDialog } from '../../ui/dialog-state';

/** Text for a terminal that is on its way. */
interface TypeAhead {
  /** Names the session, once it is known. */
  goesTo(sessionId: string): void;
  /** Drops the text if `starting` fails, or gives no terminal. */
  awaits(starting: Promise<boolean>): void;
}

interface Pending {
  sessionId: string | null;
  tab: string | null;
  text: string;
  /** What had the focus when it began. */
  from: Element | null;
}

let pending: Pending | null = null;

function onKeyDown(event: KeyboardEvent) {
  const { key, target } = event;
  // A field, menu or button that the user has gone to since keeps its keys.
  const astray = target === pending?.from || (target instanceof Element && target.matches('body, .xterm *'));
  if (!pending || !astray || useDialog.getState().dialog || event.isComposing) return;
  if (event.metaKey || (event.ctrlKey && !event.getModifierState('AltGraph'))) return;
  if (key.length === 1) pending.text += key;
  else if (key === 'Backspace') pending.text = pending.text.slice(0, -1);
  else if (key === 'Enter') pending.text += event.shiftKey && !pending.tab ? '\n' : '\r';
  else return;
  event.preventDefault();
  event.stopPropagation();
}

function stop() {
  pending = null;
  removeEventListener('keydown', onKeyDown, true);
}

/**
 * Collects what is typed from now until the side shell, or a new session's field for an early prompt, is there.
 * Those keys would be lost, or would reach the button
 * that was clicked or the terminal that was shown before. Going anywhere else ends it.
 */
export function typeAhead(tab: string | null): TypeAhead {
  const own: Pending = (pending = { sessionId: null, tab, text: '', from: document.activeElement });
  const cancel = () => {
    unsubscribe();
    if (pending === own) stop();
  };
  const unsubscribe = useNavigation.subscribe(({ page, view, sessionId }) => {
    if (page !== 'session' || view !== 'terminal' || sessionId !== own.sessionId || pending !== own) cancel();
  });
  addEventListener('keydown', onKeyDown, true);
  return {
    goesTo: (sessionId) => void (own.sessionId = sessionId),
    awaits: (starting) => void starting.then((started) => started || cancel(), cancel),
  };
}

export function takeTypedAhead(sessionId: string, tab: string | null): string {
  if (pending?.sessionId !== sessionId || pending.tab !== tab) return '';
  const { text } = pending;
  stop();
  return text;
}
