import type { Comment } from '../../../shared/review';
import { defineTable } from '../../db';

export interface CommentRow extends Omit<Comment, 'queued'> {
  sessionId: string;
}

export const commentsTable = defineTable<CommentRow>('comments', { finding: 'json' });

export interface ViewedRow {
  sessionId: string;
  key: string;
}

export const viewedTable = defineTable<ViewedRow>('viewed', {});
