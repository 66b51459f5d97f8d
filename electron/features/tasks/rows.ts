import type { Attempt, Comparison } from '../../../shared/tasks';
import { defineTable } from '../../db';

/** The turn that a task tries again, as one of its sessions has it. */
export interface Retried {
  turn: number;
  /** The snapshot from before the turn. */
  from: string;
  isOriginal: boolean;
}

export interface TaskRow extends Omit<Comparison, 'attempts'> {
  members: (Pick<Attempt, 'agent' | 'label' | 'sessionId' | 'error'> & { retried?: Retried })[];
}

export const tasksTable = defineTable<TaskRow>('tasks', { members: 'json' });
