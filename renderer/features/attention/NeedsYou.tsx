import { BellDot } from 'lucide-react';
import { useState } from 'react';
import { needingUser } from '../../../shared/attention';
import type { Session } from '../../../shared/workspace';
import { useWorkspace } from '../../engine/workspace';
import { KEYS } from '../../lib/keys';
import { showNextSession, showTerminal } from '../../state/navigation';
import { Shortcut } from '../../ui/Shortcut';
import { NEED_STYLES } from './need-styles';

export function NeedsYou({ shown }: { shown: Session | undefined }) {
  const { sessions, preferences } = useWorkspace();
  const waiting = needingUser(sessions);
  if (waiting.length === 0) return null;
  return (
    <section aria-label="Needs you" className="flex shrink-0 flex-col border-y px-2 py-1">
      <button
        type="button"
        className="flex h-8 short:h-6.5 items-center gap-2 rounded-md px-2 hover:bg-raised"
        onClick={() => showNextSession(waiting, shown)}
      >
        <BellDot className="text-attention" />
        <span className="font-semibold whitespace-nowrap">Needs you</span>
        <span className="flex-1 text-left font-semibold text-attention">{waiting.length}</span>
        <Shortcut of={KEYS.needsYou} />
      </button>
      <ul className="max-h-[22vh] short:max-h-16 overflow-y-auto">
        {waiting.map(({ id, name, need }) => (
          <li key={id}>
            <button
              type="button"
              className="flex h-6.5 w-full items-center gap-2 rounded-md px-2 text-left hover:bg-raised"
              onClick={() => showTerminal(id)}
            >
              <span className={`mx-0.75 size-2 shrink-0 rounded-full ${NEED_STYLES[need.kind].dot}`} />
              <span dir="auto" title={name} className="flex-1 truncate">
                {name}
              </span>
              <span className={`shrink-0 text-sm ${NEED_STYLES[need.kind].ink}`}>{need.text}</span>
            </button>
          </li>
        ))}
      </ul>
      {preferences.notifications && !window.desktop && <AllowNotifications />}
    </section>
  );
}

/** A browser asks for its permission only after a click. */
function AllowNotifications() {
  const [permission, setPermission] = useState(window.Notification?.permission);
  if (permission !== 'default') return null;
  return (
    <button
      type="button"
      className="h-6.5 rounded-md px-2 text-left text-sm text-accent hover:bg-raised"
      onClick={() => void Notification.requestPermission().then(setPermission)}
    >
      Allow notifications in this browser
    </button>
  );
}
