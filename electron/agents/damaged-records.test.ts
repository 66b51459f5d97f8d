import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AGENT_IDS } from '../../e2e/support/agent-profiles';
import { SEEDED, textOf } from '../../e2e/support/arbitraries';
import { interpreterOf, recording, replay } from './testing';

/** Each object in an agent's own record, with one of its keys. */
function fieldsIn(value) {
  if (typeof value !== 'object' || !value) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...fieldsIn(value[key])]);
}

const damage = fc.array(
  fc.tuple(fc.nat(), fc.oneof(fc.constant(undefined), fc.jsonValue({ maxDepth: 1 }), textOf('<command-name>'))),
  { minLength: 1, maxLength: 30, size: 'max' },
);

test.each(AGENT_IDS)(
  'whatever a later %s puts in its records, turns take turns and hold text and numbers',
  async (agent) => {
    const interpreter = await interpreterOf(agent);
    const scenario = fc.constantFrom('two-turns', 'dialogs', 'subagent', 'commands', 'api-error', 'interrupts');
    const property = fc.property(scenario, damage, (name, changes) => {
      const batches = recording(agent, name);
      const fields = batches.flatMap(({ signals }) =>
        signals.flatMap((one) => fieldsIn(one.row ?? one.record ?? one.event)),
      );
      for (const [place, value] of changes) {
        const [holder, key] = fields[place % fields.length];
        holder[key] = value;
      }
      const events = replay(interpreter, batches);
      const bounds = events.flatMap(({ type }) => ({ 'turn-started': '(', 'turn-ended': ')' })[type] ?? []);
      expect(bounds.join('')).toMatch(/^(\(\))*\(?$/);
      for (const { prompt = '', reply = '', error = '', model = '', tokens = {} } of events) {
        expect([prompt, reply, error, model].map((text) => typeof text)).toEqual(Array(4).fill('string'));
        expect(Object.values(tokens).filter((n) => !Number.isFinite(n))).toEqual([]);
      }
    });
    fc.assert(property, { ...SEEDED, numRuns: 60 });
  },
);
