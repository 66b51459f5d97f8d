import { History, MessageSquareText, MessageSquareX, Redo2, Undo2 } from 'lucide-react';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import type { Timeline } from '../../engine/timeline';
import type { Selection } from '../../state/selection';
import { available, type Command } from '../../ui/command';
import { reportFailure } from '../../ui/toasts';
import { previewRestore } from './requests';
import { restoresFor } from './turn-restores';

export function restoreCommands(session: Session, timeline: Timeline, selection: Selection | null): Command[] {
  const turn = timeline.turns.findLast(({ n }) => !selection || (selection.kind === 'turn' && selection.n === n));
  const { undo, putBack, back } = turn ? restoresFor(turn) : {};
  const last = timeline.restores.at(-1);
  return available([
    undo && { title: `Undo turn ${turn?.n}…`, icon: Undo2, run: () => previewRestore(session, undo) },
    putBack && { title: `Put turn ${turn?.n} back…`, icon: Redo2, run: () => previewRestore(session, putBack) },
    back && { title: `Go back to turn ${turn?.n}…`, icon: History, run: () => previewRestore(session, back) },
    last && {
      title: 'Oops…',
      detail: last.title,
      icon: Redo2,
      run: () => previewRestore(session, { kind: 'oops', restore: last.n }),
    },
  ]);
}

export const noteCommands = ({ id: sessionId, note, state }: Session): Command[] =>
  available([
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
  ]);
