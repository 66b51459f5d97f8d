import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../../../e2e/support/repository';
import { newWorld } from '../../../e2e/support/world';
import { ChartWatcher } from './chart-watcher';
import { Checkout } from './checkout';
import { Memory } from './memory';
import { NO_MODEL } from './testing';

test('a watcher sends everything once, and then only what changed', async () => {
  const turnwise = newWorld();
  const root = turnwise.repository({ 'a.ts': 'a\n', 'b.ts': 'b\n', 'c.ts': 'c\n' });
  const checkout = await Checkout.around(root);
  const memory = new Memory(turnwise.data, checkout, NO_MODEL);
  onTestFinished(() => memory.chartStore.close());
  const chart = (question, files) =>
    memory.chart(checkout, { question, files, details: '', by: 'Codex', sessionId: 's' });
  const watcher = new ChartWatcher(memory.chartStore, checkout.repository);
  const checkouts = [{ root, name: 'main checkout' }];
  const look = async () => {
    const updates = [];
    for await (const update of watcher.look(checkouts)) updates.push(update);
    return updates;
  };
  const end = { kind: 'end', removed: [], checkouts, damaged: [] };
  expect(await look()).toEqual([end]);

  const { key } = await chart('Where is the cart?', ['a.ts', 'b.ts']);
  await chart('Who sends mail?', ['c.ts']);
  expect((await look())[0].charts).toHaveLength(2);
  expect(await look()).toEqual([]);

  const only = (status) => [{ kind: 'part', charts: [], statuses: [{ key, replaced: [], ...status }] }, end];
  memory.chartStore.countRecall(key);
  expect(await look()).toEqual(only({ recalls: 1, differing: [[]] }));
  writeFiles(root, { 'b.ts': 'changed\n' });
  expect(await look()).toEqual(only({ recalls: 1, differing: [[1]] }));
  writeFiles(root, { 'b.ts': 'b\n' });
  expect(await look()).toEqual(only({ recalls: 1, differing: [[]] }));

  const file = path.join(memory.chartStore.charts, `${key}.md`);
  const text = readFileSync(file);
  writeFileSync(file, 'torn');
  const damaged = [{ file, problem: expect.stringContaining('front matter') }];
  expect(await look()).toEqual([{ ...end, removed: [key], damaged }]);
  writeFileSync(file, text);
  expect(await look()).toMatchObject([
    { charts: [{ key, by: 'Codex', sessionId: 's', files: ['a.ts', 'b.ts'] }] },
    end,
  ]);
});
