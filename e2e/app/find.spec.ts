import { expect } from '@playwright/test';
import { readFiles, writeFiles } from '../support/repository';
import { test } from './support/app';

test('a closed turn is found in the palette, brought over, and named beside its landed lines @main', async ({
  app,
}) => {
  writeFiles(app.turnwise.home, { '.gitconfig': '[user]\nname = Shop Owner\nemail = owner@example.com\n' });
  await app.startWithProject({ 'cart.ts': 'const items = [];\n' });
  const first = await app.newShell();
  await app.turn(first, 'Sum the cart', { 'cart.ts': 'const items = [];\nconst total = sum(items);\n' });
  await app.turn(first, 'Translate 购物车 for the shop', { 'zh.json': '{}\n' });
  await app.turnwise.json(['land', '--turns', '1', '--close'], first.cwd);
  await expect(app.sidebar.getByRole('listitem')).toHaveCount(0);

  const second = await app.newShell();
  await app.command('bring a turn');
  await app.enter('sum');
  await app.dialog.getByRole('option', { name: /Translate/ }).click();
  await app.button('Bring it over').click();
  await expect.poll(() => readFiles(second.cwd)['zh.json']).toBe('{}\n');

  await app.button('Files').click();
  await app.page.getByText('cart.ts').click();
  await app.button('Show who wrote each line').click();
  const gutter = app.page.locator('.cm-blame');
  await expect(gutter).toHaveText('unknownshell · turn 1 · Sum the cart');
  await app.shoot('blame');
  await gutter.getByText('Sum the cart').click();
  await expect(app.desk.getByRole('heading', { name: 'Turn 1 · Sum the cart' })).toBeVisible();

  await app.shortcut('K');
  await app.page.keyboard.type('购物');
  await expect(app.dialog.getByRole('option')).toHaveText([/Translate 购物车.*turn 2 of Sum the cart/]);
  await app.shoot('palette-search');
  await app.page.keyboard.press('Enter');
  await expect(app.desk.getByRole('heading', { name: /^Turn 2 · Translate/ })).toBeVisible();
});

test('a conflict in bringing a turn over names the two sides', async ({ app }) => {
  await app.startWithProject({ 'cart.ts': 'const total = 0;\n' });
  await app.turn(await app.newShell(), 'Sum the cart', { 'cart.ts': 'const total = 1;\n' });
  const second = await app.newShell();
  await app.turn(second, 'Count', { 'cart.ts': 'const total = 2;\n' });
  await app.command('bring a turn');
  await app.enter('sum');
  await app.dialog.getByRole('listbox', { name: 'Turns' }).getByRole('option').click();
  await expect(app.button('Keep this session’s lines')).toBeVisible();
  await expect(app.dialog).not.toContainText('later');
  await app.shoot('pick-conflict');
  await app.button('Take the turn’s lines').click();
  await expect(app.button('Bring it over')).toBeVisible();
  await expect(app.dialog).not.toContainText('later');
  await app.shoot('pick-preview');
  await app.button('Bring it over').click();
  await expect.poll(() => readFiles(second.cwd)['cart.ts']).toBe('const total = 1;\n');
});
