import type { ChangedTests, CheckEdit, CheckResult, VerifyEvent } from '../../../shared/checks';
import { defineTable } from '../../db';

export interface CheckResultRow extends Omit<CheckResult, 'stale'> {
  sessionId: string;
  /** Stands for the files of `after`, and stays the same across a commit. */
  content: string;
  output: string;
}

export const checkResultsTable = defineTable<CheckResultRow>('checkResults', { notFound: 'boolean' });

export interface CheckEditsRow {
  sessionId: string;
  turn: number;
  edits: CheckEdit[];
}

export const checkEditsTable = defineTable<CheckEditsRow>('checkEdits', { edits: 'json' });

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

export interface VerifyEventRow extends VerifyEvent {
  sessionId: string;
}

export const verifyEventsTable = defineTable<VerifyEventRow>('verifyEvents', {});
