import { CircleStop, MessageSquareText, MessageSquareX, Send, Trash2 } from 'lucide-react';
import type { Session } from '../../shared/workspace';
import { api } from '../engine/connection';
import { discardPrompt } from '../features/sessions/actions';
import { available, type Command } from '../ui/command';
import { reportFailure } from '../ui/toasts';

/** Settles what waits around a session's terminal: queued prompts, the note for the agent, and the set-up. */
export function pendingCommands({ id: sessionId, queue, note, state, setup }: Session): Command[] {
  return available([
    ...queue.flatMap((prompt) => {
      const { id, text, heldBecause } = prompt;
      const detail = text.slice(0, 200);
      return [
        !!heldBecause && {
          title: 'Send the held prompt now',
          detail,
          icon: Send,
          run: () => reportFailure(api.queue.release({ sessionId, id })),
        },
        {
          title: 'Discard the queued prompt',
          detail,
          icon: Trash2,
          run: () => discardPrompt(sessionId, prompt),
        },
      ];
    }),
    queue.some(({ paused }) => paused) && {
      title: 'Send all paused prompts',
      icon: Send,
      run: () => reportFailure(api.queue.continue({ sessionId })),
    },
    !!note &&
      state === 'idle' && {
        title: 'Insert the note for the agent',
        icon: MessageSquareText,
        run: () => reportFailure(api.review.insertNote({ sessionId })),
      },
    !!note && {
      title: 'Dismiss the note for the agent',
      icon: MessageSquareX,
      run: () => reportFailure(api.review.dismissNote({ sessionId })),
    },
    setup?.status === 'running' && {
      title: 'Cancel the set-up',
      icon: CircleStop,
      run: () => reportFailure(api.setup.cancel({ sessionId })),
    },
  ]);
}
