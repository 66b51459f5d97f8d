import { MessageSquareText } from 'lucide-react';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { Button } from '../../ui/Button';
import { focusView } from '../../ui/focus';
import { reportFailure } from '../../ui/toasts';

/** What the agent has yet to be told of restores. */
export function AgentNote({ session }: { session: Session }) {
  if (!session.note) return null;
  const settle = (how: 'insertNote' | 'dismissNote') => {
    reportFailure(api.review[how]({ sessionId: session.id }));
    focusView();
  };
  return (
    <section
      aria-label="Note for the agent"
      data-above-turn-bar
      className="flex shrink-0 items-center gap-2.5 border-t bg-panel px-3.5 py-1.5"
    >
      <MessageSquareText className="text-accent" />
      <div className="min-w-0 flex-1">
        <p dir="auto" title={session.note} className="truncate">
          {session.note}
        </p>
        <p className="truncate text-sm text-muted">
          The agent does not know of this yet. The note goes with your next prompt.
        </p>
      </div>
      <Button variant="quiet" onClick={() => settle('dismissNote')}>
        Dismiss
      </Button>
      <Button disabled={session.state !== 'idle'} onClick={() => settle('insertNote')}>
        Insert note
      </Button>
    </section>
  );
}
