import { modelAnswered } from '../../../shared/turns';
import type { Database } from '../../db';

/** The failure of the last turn, or of one that only turns without the model, such as shell commands, have followed. */
export function standingFailure({ turns }: Database, sessionId: string, turnCount: number): string | null {
  for (let n = turnCount; n > 0; n--) {
    const [turn] = turns.select({ sessionId, n }, ['outcome', 'error', 'prompt', 'reply', 'tokens', 'estimated']);
    if (turn?.outcome === 'failed') return `Turn ${n} failed. ${turn.error ?? ''}`.trim();
    if (!turn || turn.outcome === 'running' || modelAnswered(turn)) break;
  }
  return null;
}
