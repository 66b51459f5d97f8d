import type { Restore, RestoreRequest, Turn } from '../../shared/turns';
import type { Session } from '../../shared/workspace';
import { openDialog } from '../shell/dialog-state';

export const canRestore = (session: Session) => !session.expired && !session.folderGone;

export const previewRestore = (session: Session, request: RestoreRequest) =>
  openDialog({ kind: 'restore', session, request });

type Offers = Partial<Record<'undo' | 'putBack' | 'back', RestoreRequest>>;

/** The restores that make sense for a turn. */
export function turnRestores(turn: Turn, restores: Restore[]): Offers {
  if (turn.outcome === 'running') return {};
  const back = { kind: 'back', turn: turn.n, before: true } as const;
  if (!turn.undone) return { back, undo: turn.files.length > 0 ? { kind: 'undo', turn: turn.n } : undefined };

  const undoes = (request: RestoreRequest) => request.kind === 'undo' && request.turn === turn.n && !request.file;
  const undoing = restores.findLast(({ request, reversed }) => !reversed && undoes(request));
  return { back, putBack: undoing && { kind: 'oops', restore: undoing.n } };
}
