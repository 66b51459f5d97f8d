import { expect } from '@playwright/test';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { readFiles, writeFiles } from '../support/repository';
import { test } from './support/app';

const CART = [
  "import { price } from './price';",
  '',
  '// Adds up the cart.',
  'export function total(items: Item[]): number {',
  '  return items.reduce((sum, item) => sum + price(item), 0);',
  '}',
  '',
].join('\r\n');

test('files are found, edited and saved, and neither the agent’s writes nor unsaved edits are lost @main', async ({
  app,
}) => {
  await app.startWithProject({ '.gitignore': '.env\n', 'src/cart.ts': CART, 'logo.png': Buffer.from([1, 0, 2]) });
  const { page } = app;
  const session = await app.newShell();
  const { api } = await app.turnwise.connect();
  const cart = () => readFiles(session.cwd)['src/cart.ts'];
  const editor = page.getByRole('textbox', { name: 'src/cart.ts' });
  const rows = page.getByRole('treeitem');
  const unsaved = page.getByRole('group', { name: 'Unsaved' });
  const save = () => page.keyboard.press('ControlOrMeta+s');

  await app.shortcut('E');
  await expect(rows).toHaveText(['src', '.gitignore', 'logo.png']);
  await expect(page.getByRole('tree')).toBeFocused();
  writeFiles(session.cwd, { '.env': 'KEY=1\n' });
  await expect(rows.nth(1)).toHaveAttribute('title', '.env, ignored by git');
  await page.keyboard.press('End');
  await page.keyboard.press('Enter');
  await expect(page.getByText('logo.png is binary')).toBeVisible();

  await app.shortcut('P');
  await page.getByRole('combobox').fill('scrt:3');
  await expect(page.getByRole('option')).toHaveText(['src/cart.ts']);
  await app.shoot('go-to-file');
  await page.keyboard.press('Enter');
  await expect(editor).toBeFocused();
  await app.enter('// In cents.');
  await expect(editor.getByText('export', { exact: true })).toHaveCSS('color', 'rgb(255, 171, 163)');
  await save();
  await expect(unsaved).toBeHidden();
  const mine = CART.replace('// Adds', '// In cents.\r\n// Adds');
  expect(cart()).toBe(mine);

  // With nothing unsaved, the editor follows the disk.
  writeFiles(session.cwd, { 'src/cart.ts': mine.replace('total', 'subtotal') });
  await expect(editor).toContainText('subtotal');
  // Undo takes back the user's own typing, and never that write.
  await page.keyboard.press('ControlOrMeta+z');
  await expect(unsaved).toBeVisible();
  await expect(editor).toContainText('subtotal');
  await page.keyboard.press('ControlOrMeta+Shift+Z');
  await expect(unsaved).toBeHidden();

  await app.enter('// Mine.');
  await rows.filter({ hasText: '.env' }).click();
  await expect(page.getByRole('textbox', { name: '.env' })).toHaveText('KEY=1');
  await app.command('close session');
  await expect(app.dialog).toContainText('unsaved edits to src/cart.ts');
  await app.button('Cancel').click();
  await expect
    .poll(async () => (await api.files.drafts({ sessionId: session.id }))[0]?.draft.text)
    .toContain('// Mine.\n');
  await page.reload();
  await unsaved.getByRole('button').click();
  await expect(editor).toContainText('// Mine.');
  await app.shoot('files');

  await api.turns.start({ sessionId: session.id });
  const theirs = mine.replace('total', 'grandTotal');
  writeFiles(session.cwd, { 'src/cart.ts': theirs });
  await expect(page.getByText('changed on disk while you were editing')).toBeVisible();
  await save();
  await expect(page.getByRole('textbox', { name: 'On disk' })).toContainText('grandTotal');
  await expect(page.getByRole('textbox', { name: 'Yours' })).toBeFocused();
  expect(cart()).toBe(theirs);
  await app.shoot('files-conflict');

  // The choice is about the version on screen, so a newer one is shown first.
  writeFiles(session.cwd, { 'src/cart.ts': theirs.replace('grandTotal', 'newest') });
  await app.button('Overwrite with mine').click();
  await expect(page.getByRole('textbox', { name: 'On disk' })).toContainText('newest');
  expect(cart()).toContain('newest');
  await page.getByTitle('Copy this into yours').last().click();
  await app.button('Overwrite with mine').click();
  await expect(page.getByText('counts as part of turn 1')).toBeVisible();
  expect(cart()).toBe(mine.replace('total', 'newest').replace('// Adds', '// Mine.\r\n// Adds'));

  await expect(editor).toBeFocused();
  await page.keyboard.type('scrap');
  await app.command('drop my edits');
  await expect(editor).not.toContainText('scrap');
  await expect(editor).toBeFocused();
  await page.keyboard.press('ControlOrMeta+z');
  await expect(editor).toContainText('scrap');
  rmSync(path.join(session.cwd, 'src/cart.ts'));
  await app.button('Compare').click();
  await app.button('Drop my edits').click();
  await expect(page.getByText('No such file')).toBeVisible();
  expect(existsSync(path.join(session.cwd, 'src/cart.ts'))).toBe(false);
  await page.keyboard.press('Escape');
  await app.expectTerminalFocused();

  writeFiles(session.cwd, { 'notes.md': 'From the desk\n' });
  await api.turns.end({ sessionId: session.id });
  await app.chip(1).click();
  await expect(app.desk.getByRole('article').first()).toContainText('From the desk');
  await page.keyboard.press('o');
  await expect(page.getByRole('textbox', { name: 'notes.md' })).toBeFocused();
});

test('no save, undo or second tab loses the user’s text or the agent’s', async ({ app }) => {
  await app.startWithProject({ 'notes.md': 'one\ntwo\nthree\n' });
  const { page } = app;
  const session = await app.newShell();
  const { api } = await app.turnwise.connect();
  const notes = () => readFiles(session.cwd)['notes.md'];
  const editorOf = (tab) => tab.getByRole('textbox', { name: 'notes.md' });
  const editor = editorOf(page);
  await app.shortcut('E');
  await page.getByRole('treeitem').click();
  await editor.press('ControlOrMeta+Home');

  // Edits that are dropped and brought back still rest on the old version.
  await app.enter('dropped');
  writeFiles(session.cwd, { 'notes.md': 'one\ntwo\nthree\nagent\n' });
  await app.button('Compare').click();
  await app.button('Drop my edits').click();
  await expect(editor).toBeFocused();
  await page.keyboard.press('ControlOrMeta+z');
  await expect(page.getByText('changed on disk while you were editing')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+s');
  await expect(page.getByRole('textbox', { name: 'On disk' })).toContainText('agent');
  expect(notes()).toBe('one\ntwo\nthree\nagent\n');
  await app.button('Drop my edits').click();

  await api.turns.start({ sessionId: session.id });
  await editor.press('ControlOrMeta+Home');
  await app.enter('saved');
  await page.keyboard.press('ControlOrMeta+s');
  await expect(page.getByText('counts as part of turn 1')).toBeVisible();
  await app.newShell();
  writeFiles(session.cwd, { 'notes.md': 'one\ntwo\nthree\nrewritten\n' });
  await expect(app.sidebar).toContainText('overwrote your save');
  await app.shoot('overwritten-elsewhere');
  await api.turns.end({ sessionId: session.id });
  await page.reload();
  await app.expectTerminalFocused();
  await app.shortcut('Y');
  await expect(page.getByText('What you saved in notes.md during turn 1 was overwritten')).toBeVisible();
  await app.shoot('overwritten');
  await app.button('Compare with your save').click();
  await expect(page.getByRole('textbox', { name: 'Your save in turn 1' })).toContainText('saved');
  await app.shoot('overwritten-compared');
  await page.getByTitle('Copy this into yours').first().click();
  await app.button('Save').click();
  await expect(editor).toBeVisible();
  expect(notes()).toBe('saved\none\ntwo\nthree\nrewritten\n');
  await expect(page.getByText('was overwritten')).toBeHidden();

  await editor.press('ControlOrMeta+Home');
  await app.enter('first tab');
  const second = await page.context().browser().newPage();
  await second.goto(app.url);
  await second.getByRole('button', { name: /^Files/ }).click();
  await second.getByRole('treeitem').click();
  await expect(second.getByText('unsaved edits in another tab')).toBeVisible();
  await editorOf(second).pressSequentially('scrap');
  await second.getByRole('button', { name: /^Drop my edits/ }).click();
  await editorOf(second).pressSequentially('second tab');
  const drafts = async () => (await api.files.drafts({ sessionId: session.id })).map(({ draft }) => draft.text);
  await expect.poll(drafts).toEqual([expect.stringContaining('first tab'), expect.stringContaining('second tab')]);
  await second.close();
  await page.reload();
  await expect(editor).toContainText('first tab');
  await expect(page.getByText('from a tab that was closed')).toBeVisible();
  await app.shoot('other-tab');
  await app.button('See them').click();
  await app.button('Take all of it').click();
  await expect.poll(drafts).toEqual([expect.stringContaining('second tab')]);
  await expect(editor).toBeFocused();
  await page.keyboard.press('ControlOrMeta+z');
  await expect(editor).toContainText('first tab');
});

test('settings change the theme and the agents at once, and keep keys and comments; the sheet lists the keys', async ({
  app,
}) => {
  const file = app.turnwise.data.settings;
  writeFileSync(file, '{\n  // Mine\n  "agents": { "shell": { "env": { "KEY": "sesame" } } }\n}\n');
  await app.startWithProject();
  const { page, dialog } = app;
  const received = [];
  page.on('websocket', (socket) => socket.on('framereceived', ({ payload }) => received.push(String(payload))));
  await page.reload();

  await app.button('Settings').click();
  await dialog.getByLabel('Font size').fill('99');
  await app.shoot('settings-general');
  await app.button('Save').click();
  await expect(dialog.getByRole('alert')).toContainText('from 8 to 32');
  await dialog.getByLabel('Font size').fill('15');
  await dialog.getByLabel('Light').check();
  await app.button('Agents', dialog).click();
  await dialog.getByLabel('Agent', { exact: true }).selectOption('Shell');
  await app.button('Add a variable').click();
  await page.keyboard.type('MORE');
  await dialog.getByLabel('Value of MORE').fill('yes');
  await app.shoot('settings-agents');
  await app.button('Add your own').click();
  await page.keyboard.type('My Echo');
  await dialog.getByLabel('Program').fill('sh');
  await dialog.getByLabel('Arguments').fill('-c\necho hello from mine; cat');
  await app.button('Save').click();
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(255, 255, 255)');
  expect(readFileSync(file, 'utf8')).toContain('// Mine');
  expect(received.join()).toContain('"KEY"');
  expect(received.join()).not.toContain('sesame');

  await app.newShell();
  await app.enter('echo "$KEY-$MORE"');
  await expect(app.terminal).toContainText('sesame-yes');
  await app.command('new my echo session');
  await expect(app.terminal).toContainText('hello from mine');

  await expect(app.button('My Echo', app.sidebar)).toBeVisible();
  await app.command('settings agents');
  await dialog.getByLabel('Agent', { exact: true }).selectOption('My Echo');
  await app.button('Remove').click();
  await app.button('Save').click();
  await expect(dialog).toBeHidden();
  await expect(app.button('My Echo', app.sidebar)).toBeHidden();
  await app.command('system theme');
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(17, 18, 20)');

  await app.shortcut('Slash');
  await expect(dialog.getByRole('listitem').filter({ hasText: 'Go to file' })).toContainText(/(⌘|Ctrl\+Shift\+)P/);
  await app.shoot('shortcuts');
});
