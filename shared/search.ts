import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import { textUpTo } from './limits';

const MOST_HITS = 200;

export interface SearchHit {
  sessionId: string;
  sessionName: string;
  projectId: string;
  agent: string;
  /** Null where the session's name or branch matches. */
  turn: number | null;
  at: number;
  field: 'name' | 'prompt' | 'reply' | 'path';
  /** One line, around the first word that was asked for. */
  excerpt: string;
}

export const searchContract = {
  /** The newest turns and sessions that have every word of `text`, or a word that begins so. */
  find: oc
    .input(
      z.object({
        text: textUpTo(500, 'A search'),
        most: z.int().positive().max(MOST_HITS, `A search gives at most ${MOST_HITS} results.`).default(20),
      }),
    )
    .output(type<SearchHit[]>()),
};
