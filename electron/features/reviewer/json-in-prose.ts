import { parseTree } from 'jsonc-parser';
import type { z } from 'zod';
import { parseJson } from '../../agents';
import { refuseDeepNesting } from '../../base/jsonc';
import { messageOf } from '../../base/refusal';

/**
 * Models wrap their JSON in prose and fences. Finds each object that opens with one of `keys`, with the text around
 * it. One that is broken or does not fit `schema` throws the error that `unusable` makes.
 */
export function jsonInProse<Value>(
  reply: string,
  keys: string[],
  schema: z.ZodType<Value>,
  unusable: (why: string) => Error,
) {
  const found: { value: Value; before: string; after: string }[] = [];
  const opening = new RegExp(`\\{\\s*"(${keys.join('|')})"\\s*:`, 'g');
  for (let match; (match = opening.exec(reply));) {
    const rest = reply.slice(match.index);
    try {
      refuseDeepNesting(rest);
    } catch (error) {
      throw unusable(messageOf(error));
    }
    const json = rest.slice(0, parseTree(rest)?.length);
    const parsed = parseJson(json);
    if (!parsed) throw unusable('its JSON is broken or cut short');
    const { data, error } = schema.safeParse(parsed);
    if (error) throw unusable(error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`)[0] ?? '');
    found.push({ value: data, before: reply.slice(0, match.index), after: rest.slice(json.length) });
    opening.lastIndex = match.index + json.length;
  }
  return found;
}
