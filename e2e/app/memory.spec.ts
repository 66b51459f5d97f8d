import { expect } from '@playwright/test';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { writeFiles } from '../support/repository';
import { test } from './support/app';

const FILES = { 'src/cart.ts': 'cart\n', 'src/tax.ts': 'tax\n', 'src/login.ts': 'login\n' };
const CART = 'Where is the cart total computed?';
const LOGIN = 'ورود کاربر کجا بررسی می‌شود؟';

test('the Memory view follows charts, recalls and edits, and filters, removes, exports, imports and prunes @main', async ({
  app,
}) => {
  const root = await app.startWithProject(FILES);
  const { page, turnwise } = app;
  const memory = (...args) => turnwise.json(['memory', ...args], root);
  const view = page.getByRole('region', { name: 'Memory' });
  const rows = view.getByRole('listbox').getByRole('option');
  const chart = view.getByRole('article');
  const places = chart.getByRole('list', { name: 'Where it answers' }).getByRole('listitem');
  const filter = view.getByRole('searchbox');

  await app.button('Memory', app.sidebar).click();
  await expect(view).toContainText('Nothing is charted yet');
  await expect(view).toContainText('Only keywords are matched. The first chart fetches a model of 99 MB');
  await app.shoot('memory-empty');
  await app.button('Fetch it now').click();
  await expect(view).toContainText('cannot be fetched while HF_HUB_OFFLINE is set');
  await app.button('Import…').click();
  await app.button('Import', app.dialog).click();
  await expect(app.dialog).toContainText('There is no .capn/entries');
  await app.shoot('memory-import');
  await app.button('Cancel').click();

  const session = await app.newShell();
  await memory('chart', CART, '--files', 'src/cart.ts,src/tax.ts', '--details', 'See <b>total()</b>, before tax.');
  await app.shortcut('B');
  await expect(filter).toBeFocused();
  await expect(chart).toContainText('See <b>total()</b>, before tax.');
  await expect(chart).toContainText(/Charted bycommand line.*Recallednever/);
  await memory('chart', LOGIN, '--files', 'src/login.ts');
  await memory('ask', CART);
  writeFiles(session.cwd, { 'src/tax.ts': 'vat\n' });
  await expect(rows).toHaveText([new RegExp(`${LOGIN}fresh ·.*0 recalls`), /cart total.*fresh in 1 of 2.*1 recall$/]);
  await expect(places).toHaveText(['main checkoutfresh', `${session.name}stalesrc/tax.ts differs`]);
  await app.shoot('memory');

  for (const [query, question] of Object.entries({
    'computing cart totals': CART,
    کاربر: LOGIN,
    'TAX.ts before': CART,
    'login command': LOGIN,
  })) {
    await filter.fill(query);
    await expect(rows).toHaveCount(1);
    await expect(chart.getByRole('heading', { level: 2 })).toHaveText(question);
  }
  await filter.fill('"(*');
  await expect(view).toContainText('No chart matches');
  await page.keyboard.press('Escape');
  await expect(rows).toHaveCount(2);
  expect(await memory('list')).toMatchObject([{ recalls: 0 }, { recalls: 1 }]);

  await app.command('Export charts');
  await app.dialog.getByLabel('Checkout').selectOption({ label: session.name });
  await app.shoot('memory-export');
  await app.button('Export', app.dialog).click();
  await expect(page.getByText('Exported 1 chart to')).toBeVisible();
  expect(readdirSync(path.join(session.cwd, '.capn/entries'))).toHaveLength(1);
  expect(existsSync(path.join(root, '.capn'))).toBe(false);

  await rows.last().click();
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('Delete');
  await expect(app.dialog).toContainText(LOGIN);
  await app.shoot('memory-remove');
  await expect(app.button('Remove', app.dialog)).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(rows).toHaveText([/cart total/]);

  await app.button('Import…').click();
  await app.dialog.getByLabel('Checkout').selectOption({ label: session.name });
  await app.button('Import', app.dialog).click();
  await expect(rows).toHaveText([/import/, /cart total/]);

  // No snapshot has this file, so nothing can bring it back.
  writeFiles(root, { 'notes.txt': 'one\n' });
  await memory('chart', 'What is left to do?', '--files', 'notes.txt');
  writeFiles(root, { 'notes.txt': 'two\n' });
  const charts = path.join(turnwise.data.memory, readdirSync(turnwise.data.memory)[0], 'charts');
  writeFileSync(path.join(charts, 'torn.md'), 'half a chart');
  await expect(rows.first()).toHaveText(/left to do\?stale/);
  await expect(view).toContainText(/Skipped 1 damaged chart file.*torn\.md It has no front matter/);
  await app.shoot('memory-damaged');
  await app.button('Delete…').click();
  await app.shoot('memory-delete');
  await app.button('Delete', app.dialog).click();
  await expect(view).not.toContainText('damaged');
  expect(existsSync(path.join(charts, 'torn.md'))).toBe(false);
  await app.button('Prune…').click();
  await app.shoot('memory-prune');
  await app.button('Prune', app.dialog).click();
  await expect(page.getByText('Pruned 1 chart.')).toBeVisible();
  await expect(rows).toHaveCount(2);

  await memory('chart', LOGIN, '--files', 'notes.txt');
  await rows.filter({ hasText: 'import' }).click();
  await expect(places).toHaveText(['main checkoutreplaced', `${session.name}fresh`]);
  await app.shoot('memory-replaced');

  renameSync(root, `${root}-moved`);
  await expect(view).toContainText('The memory cannot be read');
  await expect(view).toContainText(root);
  await app.shoot('memory-unreadable');
  renameSync(`${root}-moved`, root);
  await app.button('Try again').click();
  await expect(rows).toHaveCount(3);

  await page.keyboard.press('Escape');
  await app.expectTerminalFocused();
});

test('Settings switches the memory off for agents and names an endpoint, whose key stays unseen', async ({ app }) => {
  await app.startWithProject(FILES);
  const file = app.turnwise.data.settings;
  const saved = () => JSON.parse(readFileSync(file, 'utf8')).memory;
  const edit = async (url, model) => {
    if (await app.dialog.isHidden()) await app.button('Settings').click();
    await app.button('Memory', app.dialog).click();
    await app.dialog.getByLabel('Embeddings address').fill(url);
    await app.dialog.getByLabel('Embeddings model').fill(model);
    await app.button('Save').click();
  };
  const url = 'http://127.0.0.1:9/v1';
  await edit('nowhere', 'small');
  await expect(app.dialog).toContainText('http or https');
  await app.dialog.getByLabel('Give agents the memory').uncheck();
  await edit(url, 'small');
  await expect(app.dialog).toBeHidden();
  expect(saved()).toEqual({ agents: false, localModel: true, embeddings: { url, model: 'small' } });
  await edit('', '');
  await expect(app.dialog).toBeHidden();
  expect(saved()).toEqual({ agents: false, localModel: true });

  writeFileSync(file, JSON.stringify({ memory: { embeddings: { url, model: 'small', apiKey: 'sesame' } } }));
  await edit('', '');
  await expect(app.dialog).toContainText("That would delete the endpoint's key");
  await app.shoot('memory-settings');
  await edit(url, 'large');
  await expect(app.dialog).toBeHidden();
  expect(saved()).toEqual({ embeddings: { url, model: 'large', apiKey: 'sesame' } });
  const { api } = await app.turnwise.connect();
  expect(JSON.stringify([await api.memory.endpoint(), await api.settings.get()])).not.toContain('sesame');
});

test("the Memory view shows the model's download, and why it failed", async ({ app }) => {
  const hub = createServer((_, response) => response.write(Buffer.alloc(3_000_000)));
  const request = once(hub, 'request');
  await once(hub.listen(0, '127.0.0.1'), 'listening');
  Object.assign(app.turnwise.env, { HF_HUB_OFFLINE: '', HF_ENDPOINT: `http://127.0.0.1:${hub.address().port}` });
  await app.startWithProject(FILES);
  const view = app.page.getByRole('region', { name: 'Memory' });
  await app.button('Memory', app.sidebar).click();
  await app.button('Fetch it now').click();
  await expect(view).toContainText('3 of 99 MB');
  await expect(view.getByRole('progressbar')).toBeVisible();
  await app.shoot('memory-download');
  (await request)[1].end();
  await expect(view).toContainText('has the wrong hash');
  await expect(app.button('Try again')).toBeVisible();
  hub.close().closeAllConnections();
});
