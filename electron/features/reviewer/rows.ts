import type { Review } from '../../../shared/reviewer';
import { defineTable } from '../../db';

/** A session's last review. */
export interface ReviewRow {
  sessionId: string;
  review: Review;
}

export const reviewsTable = defineTable<ReviewRow>('reviews', { review: 'json' });
