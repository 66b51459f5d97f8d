import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { typedStore } from '../../lib/typed-text';
import { showTerminal } from '../../state/navigation';
import { reportFailure } from '../../ui/toasts';

/** What the user has typed to name each shell session's next turn. */
export const useTurnNames = typedStore<string>('turn-labels');

export function startTurn({ id }: Session) {
  const started = api.turns.start({ sessionId: id, prompt: useTurnNames.getState()[id]?.trim() });
  reportFailure(started.then(() => useTurnNames.setState({ [id]: undefined })));
  showTerminal(id);
}

export function endTurn({ id }: Session) {
  reportFailure(api.turns.end({ sessionId: id }));
}
