import type { Draft, OverwrittenSave } from '../../../shared/files';
import { defineTable } from '../../db';
import type { EditedText } from './line-edits';

export interface FileDraftRow {
  sessionId: string;
  path: string;
  /** The browser tab or window that the edits were made in. */
  page: string;
  draft: Draft;
}

export const fileDraftsTable = defineTable<FileDraftRow>('fileDrafts', { draft: 'json' });

/** A save from the Files tab during a turn. */
export interface FileSaveRow extends OverwrittenSave {
  sessionId: string;
  saved: EditedText;
  overwritten: boolean;
}

export const fileSavesTable = defineTable<FileSaveRow>('fileSaves', { saved: 'json', overwritten: 'boolean' });
