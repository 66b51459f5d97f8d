import { createContext } from 'react';
import type { Conflict } from '../../../../shared/snapshots';
import { sourceList } from '../../../../shared/words';
import type { Side } from './edits';

/** What the conflict view calls the two sides. */
export interface ConflictWording {
  buttons: Record<Side, string>;
  captions: Record<Side, string>;
  /** What a conflict is with. */
  opponent(conflict: Conflict | undefined): string;
  /** For a whole file that takes the `restored` side. */
  replaced: string;
  deleted: string;
}

export const UNDO_WORDING: ConflictWording = {
  buttons: { current: 'Keep the later work', restored: 'Take it out' },
  captions: { current: 'With the later work kept', restored: 'With the later work taken out' },
  opponent: (conflict) => sourceList(conflict?.by ?? []) || 'later work',
  replaced: 'The whole file is replaced, and loses its later changes.',
  deleted: 'The file is deleted, with its later changes.',
};

export const PICK_WORDING: ConflictWording = {
  buttons: { current: 'Keep this session’s', restored: 'Take the turn’s' },
  captions: { current: 'In this session', restored: 'In the turn that is brought over' },
  opponent: () => 'this session’s work',
  replaced: 'The whole file becomes that of the turn.',
  deleted: 'The file is deleted, as in the turn.',
};

export const Wording = createContext(UNDO_WORDING);
