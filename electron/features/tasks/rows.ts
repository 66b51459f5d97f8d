import type { Attempt, Comparison } from '../../../shared/tasks';
import { defineTable } from '../../db';

export interface TaskRow extends Omit<Comparison, 'attempts'> {
  members: Pick<Attempt, 'agent' | 'label' | 'sessionId' | 'error'>[];
}

export const tasksTable = defineTable<TaskRow>('tasks', { members: 'json' });
