import type { EditorState } from '@codemirror/state';
import { createStore } from 'zustand';
import type { Conflict } from '../../../../shared/snapshots';

export type Side = 'current' | 'restored';

export const SIDES: Side[] = ['current', 'restored'];
export const SIDE_LABELS: Record<Side, string> = { current: 'Keep the later work', restored: 'Take it out' };

interface State {
  /** By the id of a `ConflictedFile`. One that was never opened has none. */
  files: Record<string, { editor: EditorState; text: () => string }>;
  /** By the id of a conflict in a file that cannot be edited. */
  sides: Record<string, Side>;
  /** Whether the user has changed anything. */
  touched: boolean;
}

/** What the user has made of the conflicts. It lasts as long as the restore dialog, whichever step that shows. */
export const createEdits = () => createStore<State>(() => ({ files: {}, sides: {}, touched: false }));

export type Edits = ReturnType<typeof createEdits>;

export interface FileViewProps {
  /** Those of every file, in order. */
  conflicts: Conflict[];
  /** The conflict to bring into view. A new object does so again. */
  target: { id: string };
  edits: Edits;
}
