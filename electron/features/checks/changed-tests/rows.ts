import type { ChangedTests } from '../../../../shared/checks';
import { defineTable } from '../../../db';

/** One run of the checks in a session whose tests were changed, and how they fared with the tests as they were. */
export interface TestTrialRow {
  sessionId: string;
  /** The numbers of that run's results. */
  firstResult: number;
  lastResult: number;
  snapshot: string;
  /** The same snapshot with the tests as they were. */
  original: string;
  /** Each changed file's path when the session began, and now. */
  files: [from: string, path: string][];
  outcome: 'pending' | 'passed' | ChangedTests['verdict'];
  checks: string[];
  output: string;
  accepted: boolean;
}

export const testTrialsTable = defineTable<TestTrialRow>('testTrials', {
  files: 'json',
  checks: 'json',
  accepted: 'boolean',
});
