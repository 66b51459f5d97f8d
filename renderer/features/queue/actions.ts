import type { QueuedPrompt } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { reportFailure, showSuccess } from '../../ui/toasts';

/** What Turnwise wrote has no Undo, since what it was made from is still there. */
export function discardPrompt(sessionId: string, { id, own }: QueuedPrompt) {
  const undo = { label: 'Undo', run: () => reportFailure(api.queue.restore({ sessionId, id })) };
  reportFailure(api.queue.discard({ sessionId, id }).then(() => own && showSuccess('Discarded the prompt.', undo)));
}
