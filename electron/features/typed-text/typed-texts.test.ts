import { mkdtempSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openDatabase } from '../../db/database';
import { typedTextsTable } from './rows';
import { TypedTexts } from './typed-texts';

const field = (page) => ({ page, kind: 'typed', key: 'prompt' });

function start() {
  const folder = mkdtempSync(path.join(os.tmpdir(), 'turnwise-typed-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const table = openDatabase(path.join(folder, 'turnwise.db')).table(typedTextsTable);
  const texts = new TypedTexts(table);
  const open = async (page, previous = null) => {
    const stream = texts.watch(page, previous);
    const next = async () => (await stream.next()).value;
    return { first: await next(), next, close: () => stream.return() };
  };
  return { texts, open, stored: () => table.select().map(({ value }) => value) };
}

test('the text of an open page is its own, also against a duplicate of its tab', async () => {
  const { texts, open } = start();
  const a = await open('a');
  texts.keep(field('a'), 'mine');
  const duplicate = await open('b', 'a');
  expect(duplicate.first).toEqual({ own: [], left: [] });
  texts.release(field('a'));

  await a.close();
  expect((await duplicate.next()).left).toMatchObject([{ page: 'a', value: 'mine' }]);
  expect((await open('reloaded', 'a')).first).toMatchObject({ own: [{ value: 'mine' }], left: [] });
  expect((await duplicate.next()).left).toEqual([]);
});

test('the text of a closed page goes only with its session', () => {
  const { texts, stored } = start();
  for (const key of ['task', 'queue 0a1b2c3d', 'retry 0a1b2c3d 2', 'queue 99887766'])
    texts.keep({ ...field('closed'), key }, key);
  texts.forget('0a1b2c3d');
  expect(stored().sort()).toEqual(['queue 99887766', 'task']);
});
