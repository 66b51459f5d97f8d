import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import { currentWorkspace } from '../../engine/workspace';
import { showFiles } from '../../state/navigation';

export interface OpenFile {
  /** From the session's folder, with `/` between names. */
  path: string;
  /** A line to go to. It is dropped once the editor is there. */
  line?: number;
  /** The id of a kept version that is being compared with the file. */
  kept?: string;
}

/** The file that each session's Files tab shows. */
export const useOpenFiles = create<Record<string, OpenFile | undefined>>()(
  persist(() => ({}), { name: 'turnwise.files', storage: createJSONStorage(() => sessionStorage) }),
);

/** `path` is absolute, or starts from the session's folder. Lines count from 1. */
export function showFile(sessionId: string, path: string, line?: number) {
  const cwd = currentWorkspace().sessions.find(({ id }) => id === sessionId)?.cwd ?? '';
  const slashed = (text: string) => (cwd.startsWith('/') ? text : text.replaceAll('\\', '/'));
  const [root, given] = [`${slashed(cwd)}/`, slashed(path)];
  const inside = given.startsWith(root) ? given.slice(root.length) : given;
  useOpenFiles.setState({ [sessionId]: { path: inside.replace(/^(\.\/)+/, ''), line } });
  showFiles(sessionId);
}

export function showKeptVersion(sessionId: string, path: string, kept: string) {
  useOpenFiles.setState({ [sessionId]: { path, kept } });
  showFiles(sessionId);
}
