import { createContext, use } from 'react';
import type { Hunk } from '../../../../shared/snapshots';

/** What every file and line on screen has in common. */
export interface DiffScope {
  sessionId: string;
  /** Whether changed lines name their authors. */
  blamed: boolean;
  /** Previews undoing a file or a hunk. Null unless one turn is shown, and can be undone. */
  undo: ((file: string, hunk?: Hunk) => void) | null;
}

export const DiffContext = createContext<DiffScope | null>(null);
export const useDiffContext = () => use(DiffContext)!;

/** The extra folder that a path lies in, spelled as the path spells it. Empty for the session's own. */
export const folderOf = (path: string, addDirs: string[]) =>
  addDirs
    .map((folder) => folder.replaceAll('\\', '/'))
    .reduce((best, folder) => (path.startsWith(`${folder}/`) && folder.length > best.length ? folder : best), '');
