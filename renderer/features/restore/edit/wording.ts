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

export const Wording = createContext<ConflictWording>({
  buttons: { current: 'Keep the later work', restored: 'Take it out' },
  captions: { current: 'With the later work kept', restored: 'With the later work taken out' },
  opponent: (conflict) => sourceList(conflict?.by ?? []) || 'later work',
  replaced: 'The whole file is replaced, and loses its later changes.',
  deleted: 'The file is deleted, with its later changes.',
});
