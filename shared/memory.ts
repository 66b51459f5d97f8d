import { oc, type } from '@orpc/contract';
import { z } from 'zod';

/** A remembered question, with the files that answer it. */
export interface Chart {
  /** The first 8 hex digits of the question's SHA-256. All versions of a question share it. */
  id: string;
  question: string;
  details: string;
  /** Each file's SHA-256, by its path from the checkout's root. */
  files: Record<string, string>;
  /** An ISO time. */
  at: string;
  /** An agent's name, `command line` or `import`. */
  by: string;
  sessionId: string | null;
}

export interface StoredChart extends Chart {
  /** Names this version: the id, a dash, and 8 more hex digits. */
  key: string;
}

export interface Hit {
  id: string;
  question: string;
  files: string[];
  details: string;
  /** Over 0, and 1 for the very question. */
  score: number;
}

export interface ListedChart extends Omit<StoredChart, 'files'> {
  files: string[];
  /** The roots of the checkouts in which it answers. */
  freshIn: string[];
  /** How often it was among the hits of a question. */
  recalls: number;
}

export interface DamagedChart {
  file: string;
  problem: string;
}

export const memoryContract = {
  /** Takes any folder of a checkout, and returns the charts that it removed. */
  prune: oc.input(z.object({ folder: z.string().min(1) })).output(type<StoredChart[]>()),
};
