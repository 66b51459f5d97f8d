import type { Step } from '../../../shared/steps';
import { defineTable } from '../../db';

export const stepsTable = defineTable<Step & { sessionId: string; turn: number; id: string }>('steps', {
  bySubagent: 'boolean',
});
