import { z } from 'zod';
import { shortened } from '../../../shared/words';

export type Evaluation = { met: boolean; reason: string } | { unusable: string };

const MAX_ANSWER_LENGTH = 50_000;
const MAX_REASON_LENGTH = 2000;
const QUOTED_LENGTH = 200;

/** Every object without nesting. It only looks ahead, so that a stray quote in prose cannot hide the next one. */
const FLAT_OBJECT = /(?=(\{\s*"(?:key|met|reason)"(?:[^{}"]|"(?:[^"\\]|\\.)*")*\}))/gs;

const verdict = z.object({ met: z.boolean(), reason: z.string().trim().min(1) });

/**
 * Finds the verdict among any prose and fences. Only an object that holds `key` is one: the key is drawn after the
 * agent's turn, so nothing that the evaluator quotes from the diff, the output or the reply can pass for it.
 */
export function parseAnswer(text: string, key: string): Evaluation {
  if (!text.trim()) return { unusable: 'it was empty.' };
  if (text.length > MAX_ANSWER_LENGTH) return { unusable: 'it was far too long.' };
  const unusable = (cause: string) => ({
    unusable: `${cause}. It said: ${shortened(text.trim().replace(/\s+/g, ' '), QUOTED_LENGTH)}`,
  });

  const objects = [...text.matchAll(FLAT_OBJECT)].flatMap(([, object = '']) => keyed(object, key));
  const verdicts = z.array(verdict).safeParse(objects).data;
  if (!verdicts) return unusable('its verdict lacked a yes or no, or a reason');
  const last = verdicts.at(-1);
  if (!last) return unusable('it held no verdict');
  if (verdicts.some(({ met }) => met !== last.met)) return unusable('it said both met and not met');
  return { met: last.met, reason: shortened(last.reason, MAX_REASON_LENGTH) };
}

function keyed(object: string, key: string): unknown[] {
  try {
    // Models break lines inside strings, which JSON forbids.
    const value: { key?: unknown } = JSON.parse(object.replace(/[\r\n\t]+/g, ' '));
    return value.key === key ? [value] : [];
  } catch {
    return [];
  }
}
