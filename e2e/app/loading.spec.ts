import { expect } from '@playwright/test';
import { test } from './support/app';

/** The browser logs each request that fails. */
const otherThanFailedLoads = (faults: string[]) =>
  faults.filter((fault) => !fault.startsWith('Failed to load resource'));

test('what is typed while a dialog loads goes to its first field, and an Enter confirms nothing', async ({ app }) => {
  await app.startWithProject();
  const { name } = await app.newShell();
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await app.page.route('**/RenameDialog-*.js', (route) => released.then(() => route.continue()));
  await app.page.reload();
  await app.shellReady();

  await app.command('Rename session');
  await app.page.keyboard.type('Cart totx');
  await app.page.keyboard.press('Backspace');
  await app.page.keyboard.press('Enter');
  await expect(app.dialog.getByLabel('Typed so far')).toHaveValue('Cart tot\n');
  release();
  await expect(app.dialog.getByLabel('Name')).toHaveValue('Cart tot');
  expect((await app.sessions())[0].name).toBe(name);
  await app.enter('als');
  await expect(app.page.getByRole('heading', { name: 'Cart totals' })).toBeVisible();
  await app.expectTerminalFocused();
  await expect(app.terminal).not.toContainText('Cart');
});

test('a dialog or view whose code cannot load says so, and a reload loses nothing typed', async ({ app }) => {
  await app.startWithProject();
  await app.newShell();
  await app.page.route(/(QueuePromptDialog|ReviewDesk)-.*\.js/, (route) => route.fulfill({ status: 404 }));
  await app.page.reload();
  await app.shellReady();

  await app.shortcut('G');
  await expect(app.page.getByText('Could not load the review desk')).toBeVisible();
  await app.shoot('view-not-loaded');
  await app.page.keyboard.press('Escape');
  await app.command('Queue a prompt');
  await app.page.keyboard.type('Add a cart');
  await expect(app.dialog).toContainText('Could not load this dialog');
  await app.shoot('dialog-not-loaded');

  await app.page.unrouteAll();
  await Promise.all([app.page.waitForEvent('load'), app.button('Reload', app.dialog).click()]);
  await app.shellReady();
  await app.command('Queue a prompt');
  await expect(app.dialog.getByLabel('Prompt')).toHaveValue('Add a cart');
  app.faults = otherThanFailedLoads(app.faults);
});

test('an error of the page is shown as itself, and not as a lost connection', async ({ app }) => {
  const breakEncoding = () => {
    const encode = TextEncoder.prototype.encode.bind(new TextEncoder());
    TextEncoder.prototype.encode = (text) => {
      if (text?.includes('"name":"Cart"')) throw new Error('The text cannot be encoded.');
      return encode(text);
    };
  };
  await app.startWithProject();
  await app.newShell();
  await app.command('Rename session');
  await app.dialog.getByLabel('Name').fill('Cart');
  await app.page.evaluate(breakEncoding);
  await app.button('Rename', app.dialog).click();
  await expect(app.dialog.getByRole('alert')).toHaveText('The text cannot be encoded.');

  await app.page.addInitScript(() => {
    crypto.subtle.sign = () => Promise.reject(new Error('Signing is switched off.'));
  });
  await app.page.reload();
  await expect(app.page.getByText('This page has run into an error')).toBeVisible();
  await expect(app.page.getByText('Signing is switched off.')).toBeVisible();
});
