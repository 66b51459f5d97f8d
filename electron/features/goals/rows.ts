import { defineTable } from '../../db';
import type { GoalState } from './machine';

export interface GoalRow {
  sessionId: string;
  state: GoalState;
}

export const goalsTable = defineTable<GoalRow>('goals', { state: 'json' });
