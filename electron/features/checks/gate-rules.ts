import { MAX_GATE_BLOCKS } from '../../../shared/checks';
import type { Turn } from '../../../shared/turns';

/** What the gate remembers since the user last took a hand. */
export interface GateCounters {
  blocks: number;
  /** Answers to a block in a row that changed no file. */
  idle: number;
  /** The user interrupted a turn, and has not prompted since. */
  interrupted: boolean;
  stopped: string | null;
}

export const noStreak: GateCounters = { blocks: 0, idle: 0, interrupted: false, stopped: null };

export function afterTurn(
  streak: GateCounters,
  turn: Pick<Turn, 'startedBy' | 'outcome' | 'files'>,
  answersBlock: boolean,
): GateCounters {
  const going = answersBlock || turn.startedBy === 'agent' ? streak : noStreak;
  if (turn.outcome === 'interrupted') return { ...noStreak, interrupted: true };
  return { ...going, idle: turn.files.length > 0 ? 0 : going.idle + Number(answersBlock) };
}

/** Either one more block, or the reason to stop. */
export function afterFailure(streak: GateCounters): GateCounters {
  if (streak.idle >= 2) return { ...streak, stopped: 'The agent twice changed nothing, and the checks still fail.' };
  if (streak.blocks < MAX_GATE_BLOCKS) return { ...streak, blocks: streak.blocks + 1 };
  return { ...streak, stopped: `The checks still fail after ${MAX_GATE_BLOCKS} blocks in a row.` };
}
