import { Send, Trash2 } from 'lucide-react';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { available, type Command } from '../../ui/command';
import { reportFailure } from '../../ui/toasts';
import { discardPrompt } from './actions';

export const queueCommands = ({ id: sessionId, queue }: Session): Command[] =>
  available([
    ...queue.flatMap((prompt) => {
      const { id, text, sent, heldBecause } = prompt;
      const detail = text.slice(0, 200);
      return [
        !!heldBecause && {
          title: 'Send the held prompt now',
          detail,
          icon: Send,
          run: () => reportFailure(api.queue.release({ sessionId, id })),
        },
        !sent && {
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
  ]);
