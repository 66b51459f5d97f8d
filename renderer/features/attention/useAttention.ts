import { useEffect, useSyncExternalStore } from 'react';
import { badgeCount, notifier, type Notice } from '../../../shared/attention';
import { api, useConnected, useEngine } from '../../engine/connection';
import { currentWorkspace, useWorkspace } from '../../engine/workspace';
import { showTerminal, useShownSession, useVisibleSessions } from '../../state/navigation';

/** Tells the engine what the user looks at, and the user what they do not. */
export function useAttention(): void {
  useReportLooking();
  useTitle();
  // The desktop shell notifies by itself, as it must while it has no window.
  useEffect(() => (window.desktop ? window.desktop.onShowSession(showTerminal) : notifyInBrowser()), []);
}

const inFront = () => document.visibilityState === 'visible' && document.hasFocus();

function watchFront(changed: () => void) {
  const stop = new AbortController();
  for (const event of ['focus', 'blur', 'visibilitychange']) addEventListener(event, changed, { signal: stop.signal });
  return () => stop.abort();
}

function useReportLooking() {
  const connected = useConnected();
  const front = useSyncExternalStore(watchFront, inFront);
  const visible = useVisibleSessions().join();
  useEffect(() => {
    if (!connected || !front || !visible) return;
    const stop = new AbortController();
    // The call ends only by the abort, or with the connection.
    api.sessions.look({ sessionIds: visible.split(',') }, { signal: stop.signal }).catch(() => {});
    return () => stop.abort();
  }, [connected, front, visible]);
}

function useTitle() {
  const workspace = useWorkspace();
  const name = useShownSession(workspace)?.name;
  const count = window.desktop ? 0 : badgeCount(workspace);
  useEffect(() => {
    document.title = `${count ? `(${count}) ` : ''}${name ? `${name} – ` : ''}Turnwise`;
  }, [name, count]);
}

function notifyInBrowser() {
  const notify = notifier(showNotice);
  notify(currentWorkspace());
  return useEngine.subscribe(() => notify(currentWorkspace()));
}

function showNotice({ sessionId, title, body }: Notice) {
  if (window.Notification?.permission !== 'granted') return undefined;
  // With a tag, two tabs show it once.
  const notification = new Notification(title, { body, tag: sessionId });
  notification.addEventListener('click', () => {
    window.focus();
    showTerminal(sessionId);
  });
  return () => notification.close();
}
