import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { newWorld, startWorld } from '../../../e2e/support/world';
import { parseQuery, termsOf } from './terms';

test.for([
  ['Fix the Café menu', 'cafe MEN'],
  ['購入ボタンを直して', '購入'],
  ['修复购物车的总价', '购物车'],
  ['แก้ไขตะกร้าสินค้า', 'ตะกร้า'],
  ['Исправь корзину', 'КОРЗИН'],
  ['장바구니를 고쳐', '장바구니'],
  ['कार्ट ठीक करें', 'ठीक'],
  ['أَصْلِح السلة', 'أصلح'],
  ['call parseHttpHeader', 'header parsehttp'],
  ['src/cart_total.ts', 'cart_total.ts'],
  ['internationalisation', 'internationalisation'],
])('“%s” is found by “%s”', ([text, query]) => {
  const { terms } = parseQuery(query);
  expect(terms).not.toEqual([]);
  expect(termsOf(text)).toEqual(expect.arrayContaining(terms));
});

test('turns and names are found in open, expired and renamed sessions, and not in deleted ones @slow', async () => {
  const { turnwise, api, open } = await startWorld({ a: 'a\n' }, newWorld());
  const find = async (text) =>
    (await turnwise.json(['search', '--', text])).map(({ turn, field, excerpt }) => [turn, field, excerpt]);
  const [old, live] = [await open({ name: 'Old work' }), await open({ name: 'Live' })];
  await old.turn({ 'src/basket.ts': 'x\n' }, 'Empty the 购物车 internationalisation');
  expect(await find('basket')).toEqual([[1, 'path', 'src/basket.ts']]);
  await api.sessions.close({ sessionId: old.id, removeWorktree: true });
  await api.snapshots.sweep({ discard: old.id });
  await api.turns.start({ sessionId: live.id, prompt: 'Empty "the" bin OR (not) NEAR *' });
  await api.sessions.rename({ sessionId: live.id, name: 'Renamed' });

  expect((await find('empty')).map(([, , excerpt]) => excerpt.slice(0, 11))).toEqual(['Empty "the"', 'Empty the 购']);
  expect(await find('renamed')).toEqual([[null, 'name', 'Renamed']]);
  for (const text of ['购物', '"the" OR (not) NEAR *', 'empty basket']) expect(await find(text)).toHaveLength(1);
  for (const text of ['车购', 'internationalism', '*', 'empty missing', 'b.ts', 'b++'])
    expect(await find(text)).toEqual([]);

  await api.sessions.delete({ sessionId: old.id, force: true });
  expect(await find('basket')).toEqual([]);
  await turnwise.run(['stop']);
  writeFileSync(turnwise.data.search, 'damaged'.repeat(1000));
  expect(await find('bin')).toHaveLength(1);
});
