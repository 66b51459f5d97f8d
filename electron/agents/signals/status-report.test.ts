import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED, textOf } from '../../../e2e/support/arbitraries';
import { StatusReports } from './status-report';

const after = (...reports) => {
  const reader = new StatusReports();
  for (const report of reports) reader.read(report);
  return reader.status;
};

test('fields are read in any order and among unknown ones, and an error keeps its message', () => {
  const fields = textOf().chain((error) => {
    const all = ['state=error', `msg=${Buffer.from(error).toString('base64')}`, 'app=x', 'later_state=working'];
    return fc.tuple(fc.constant(error), fc.shuffledSubarray(all, { minLength: all.length }));
  });
  const property = fc.property(fields, ([error, shuffled]) => {
    expect(after(shuffled.join(':'))).toEqual({ state: 'resting', ending: { outcome: 'failed', error } });
  });
  fc.assert(property, SEEDED);
});

test('a report without a state changes nothing, however long it is', () => {
  const property = fc.property(textOf('kind=permission', 'id=1', 'working', '=', ':'), (noise) => {
    expect(after('state=working', noise)).toEqual({ state: 'working' });
  });
  fc.assert(property, { ...SEEDED, examples: [['a'.repeat(2_000_000)]] });
});
