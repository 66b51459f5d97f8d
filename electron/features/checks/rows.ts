import type { CheckEdit, CheckResult, VerifyEvent } from '../../../shared/checks';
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

export interface VerifyEventRow extends VerifyEvent {
  sessionId: string;
}

export const verifyEventsTable = defineTable<VerifyEventRow>('verifyEvents', {});
