import { CirclePause, Clock } from 'lucide-react';
import type { Session } from '../../shared/workspace';
import { api } from '../engine/connection';
import { focusView } from '../shell/focus';
import { Button } from '../ui/Button';
import { attempt } from '../ui/toasts';

export function QueuedPrompts({ session }: { session: Session }) {
  if (session.queue.length === 0) return null;
  const settle = (how: 'release' | 'discard', id: string) => {
    attempt(api.queue[how]({ sessionId: session.id, id }));
    focusView();
  };
  return (
    <ul
      aria-label="Queued prompts"
      data-above-turn-bar
      className="max-h-36 shrink-0 divide-y overflow-y-auto border-t bg-panel"
    >
      {session.queue.map(({ id, text, heldBecause }) => (
        <li key={id} className="flex items-center gap-2.5 px-3.5 py-1.5">
          {heldBecause ? <CirclePause className="text-attention" /> : <Clock className="text-muted" />}
          <div className="min-w-0 flex-1">
            <p dir="auto" title={text.slice(0, 2000)} className="truncate">
              {text}
            </p>
            <p className={`text-sm ${heldBecause ? 'text-attention' : 'text-muted'}`}>
              {heldBecause ?? 'Goes to the agent when it is idle.'}
            </p>
          </div>
          <Button variant="quiet" onClick={() => settle('discard', id)}>
            Discard
          </Button>
          {heldBecause && <Button onClick={() => settle('release', id)}>Send now</Button>}
        </li>
      ))}
    </ul>
  );
}
