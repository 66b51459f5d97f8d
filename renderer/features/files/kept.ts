import { create } from 'zustand';
import type { DraftLocation } from '../../../shared/files';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';

/** The unsaved edits of the other tabs and windows. */
export const useOtherDrafts = create<{ all: DraftLocation[] }>(() => ({ all: [] }));

/** A version of a file that the user wrote, and that is neither on disk nor in this page's editor. */
export interface KeptVersion {
  id: string;
  kind: 'save' | 'open-draft' | 'left-draft';
  title: string;
  read(): Promise<string>;
  /** Unset for edits that another page is still making. */
  forget?: () => Promise<unknown>;
}

export function useKeptVersions({ id: sessionId, overwritten }: Session, path: string): KeptVersion[] {
  const drafts = useOtherDrafts(({ all }) => all).filter((one) => one.sessionId === sessionId && one.path === path);
  const saves = overwritten.filter((one) => one.path === path);
  return [
    ...saves.map(({ id, turn }): KeptVersion => ({
      id,
      kind: 'save',
      title: `Your save in ${turn}`,
      read: () => api.files.readSave({ sessionId, id }),
      forget: () => api.files.forgetSave({ sessionId, id }),
    })),
    ...drafts.map(({ page, open }): KeptVersion => ({
      id: `draft ${page}`,
      kind: open ? 'open-draft' : 'left-draft',
      title: open ? 'Unsaved in another tab' : 'Unsaved in a closed tab',
      read: () => api.files.readDraft({ sessionId, path, page }),
      forget: open ? undefined : () => api.files.keepDraft({ sessionId, path, page, draft: null }),
    })),
  ];
}
