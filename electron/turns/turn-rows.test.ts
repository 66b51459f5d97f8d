import { expect, test } from 'vitest';
import { TurnRows } from './turn-rows';

test('a turn whose snapshots found no room shows as ended, and is stored as running until they have', () => {
  const stored = new Map();
  const table = {
    put: (key, rest) => void stored.set(key.n, { ...key, ...rest }),
    select: () => [...stored.values()],
  };
  const rows = new TurnRows(table, 'session');
  const outcomes = () => [rows.all(['outcome'])[0].outcome, stored.get(1).outcome];
  rows.unfinished.add(1);
  rows.put({ sessionId: 'session', n: 1, outcome: 'done' });
  expect(outcomes()).toEqual(['done', 'running']);
  rows.unfinished.delete(1);
  rows.flush();
  expect(outcomes()).toEqual(['done', 'done']);
});
