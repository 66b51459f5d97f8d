import { defineTable } from '../../db';
import type { WrittenLine } from './match';

interface OfLanding {
  sessionId: string;
  landing: number;
}

/** The lines that a landing added to a file, in order. */
export const landedLinesTable = defineTable<OfLanding & { path: string; lines: WrittenLine[] }>('landedLines', {
  lines: 'json',
});

/** The commits that a landing made, each by what a rebase keeps of it. */
export const landedCommitsTable = defineTable<OfLanding & { head: string; pushedTo: string | null; stamps: string[] }>(
  'landedCommits',
  { stamps: 'json' },
);
