import { z } from 'zod';
import type { Tokens } from '../../../shared/turns';

export const count = z.number().catch(0);

/** The text of a message that is a list of blocks. */
export const blocksText = z
  .array(z.object({ text: z.string().optional() }))
  .transform((blocks) => blocks.flatMap((block) => block.text ?? []).join('\n'));

/** The records that have this shape. */
export const matching = <Shape>(shape: z.ZodType<Shape>, records: unknown[]): Shape[] =>
  records.flatMap((record) => shape.safeParse(record).data ?? []);

export function totalTokens(rounds: Tokens[]): Tokens | null {
  const sum = (kind: 'input' | 'cached' | 'output') => rounds.reduce((total, round) => total + round[kind], 0);
  return rounds.length > 0 ? { input: sum('input'), cached: sum('cached'), output: sum('output') } : null;
}
