import { expect } from '@playwright/test';
import { test } from './support/app';
import { IN_ELECTRON } from './support/host';

/** The browser logs each request that fails. */
const otherThanFailedLoads = (faults: string[]) =>
  faults.filter((fault) => !fault.startsWith('Failed to load resource'));

/** Holds back a chunk until the function that it returns is called. */
async function delay(page, chunk) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(`**/${chunk}-*.js`, (route) => released.then(() => route.continue()));
  return release;
}

const held = (app) => app.page.getByLabel('Typed so far');

test('the code of a dialog, the desk or the editor is not asked for before its first use @main', async ({ app }) => {
  await app.startWithProject({ 'cart.ts': 'export {};\n' });
  const session = await app.newShell();
  const chunks = [];
  app.page.on('request', (request) => chunks.push(...(/(?<=\/assets\/)\w+(?=-.*\.js$)/.exec(request.url()) ?? [])));
  const loaded = () =>
    chunks.filter((name) => /Dialog.|.Dialog|Palette|Sheet|QuickOpen|Desk|FilesTab|Editor/.test(name));
  await app.page.reload();
  await app.shellReady();
  await app.turn(session, 'Add a total', { 'total.ts': 'export {};\n' });
  expect(chunks).toContain('Terminals');
  expect(loaded()).toEqual([]);

  await app.command('Rename session');
  await expect(app.dialog.getByLabel('Name')).toBeFocused();
  expect(loaded()).toEqual(['Palette', 'RenameDialog']);
  await app.page.keyboard.press('Escape');
  await app.shortcut('G');
  await expect(app.desk).toBeVisible();
  expect(loaded()).toContain('ReviewDesk');
  expect(loaded()).not.toContain('FilesTab');
  await app.shortcut('E');
  await expect(app.page.getByRole('treeitem', { name: 'cart.ts' })).toBeVisible();
  expect(loaded()).toContain('FilesTab');
});

test('keys typed straight after the shortcut run a command and fill its dialog, though neither has loaded @main', async ({
  app,
}) => {
  await app.startWithProject();
  await app.newShell();
  const releasePalette = await delay(app.page, 'Palette');
  const releaseRename = await delay(app.page, 'RenameDialog');

  await app.shortcut('K');
  await app.page.keyboard.type('Rename session\nCart');
  await expect(held(app)).toHaveValue('Rename session\nCart');
  await app.shoot('dialog-loading');
  releasePalette();
  await expect(held(app)).toHaveValue('Cart');
  await app.page.keyboard.type(' tot');
  releaseRename();
  await app.page.keyboard.type('als for the checkout');
  await expect(app.dialog.getByLabel('Name')).toHaveValue('Cart totals for the checkout');

  await app.page.keyboard.press('Escape');
  await app.expectTerminalFocused();
  await app.enter('echo $((6 * 7))');
  await expect(app.terminal).toContainText('42');
  await expect(app.terminal).not.toContainText(/ename|Cart|tot|checkout/);
});

test('held text that no field takes is shown, and does not reach the terminal', async ({ app }) => {
  await app.startWithProject();
  await app.newShell();
  const release = await delay(app.page, 'Palette');
  await app.shortcut('K');
  await app.page.keyboard.type('Go to the sidebar\nstray words\n');
  release();
  await expect(app.page.getByText('“stray words” was typed while a dialog loaded').first()).toBeVisible();
  await expect(app.terminal).not.toContainText('stray');
});

test('arrows and Enter choose from a list that had not loaded', async ({ app }) => {
  await app.startWithProject();
  const session = await app.newShell();
  await app.turn(session, 'Add a cart', { 'cart.ts': '' });
  await app.turn(session, 'Add a total', { 'total.ts': '' });
  await app.turn(session, 'Tidy up', { 'tidy.ts': '' });
  const release = await delay(app.page, 'TurnPicker');
  await app.button('Find a turn').click();
  await app.page.keyboard.type('Add a');
  await app.page.keyboard.press('ArrowDown');
  await app.page.keyboard.press('Enter');
  await expect(held(app)).toHaveValue('Add a\n');
  release();
  await expect(app.desk).toBeVisible();
  await expect(app.chip(2)).toHaveAttribute('aria-current', 'true');
});

test('a Tab typed while a dialog loads moves to its next field', async ({ app }) => {
  await app.startWithProject();
  await app.newShell();
  const releasePalette = await delay(app.page, 'Palette');
  const release = await delay(app.page, 'NewSessionDialog');
  await app.shortcut('K');
  await app.page.keyboard.type('New session with options\nCart');
  await app.page.keyboard.press('Tab');
  releasePalette();
  await expect(held(app)).toHaveValue(/^Cart⇥/);
  await app.page.keyboard.type('main');
  release();
  await expect(app.dialog.getByRole('textbox', { name: /^Name/ })).toHaveValue('Cart');
  await expect(app.dialog.locator(':focus')).toHaveValue('main');
});

test('what is typed while a dialog loads goes to its first field, and an Enter confirms nothing', async ({ app }) => {
  await app.startWithProject();
  const { name } = await app.newShell();
  const release = await delay(app.page, 'RenameDialog');

  await app.command('Rename session');
  await app.page.keyboard.type('Cart totx');
  await app.page.keyboard.press('Backspace');
  await app.page.keyboard.press('Enter');
  await expect(held(app)).toHaveValue('Cart tot\n');
  release();
  await expect(app.dialog.getByLabel('Name')).toHaveValue('Cart tot');
  expect((await app.sessions())[0].name).toBe(name);
  await app.enter('als');
  await expect(app.page.getByRole('heading', { name: 'Cart totals' })).toBeVisible();
  await app.expectTerminalFocused();
  await expect(app.terminal).not.toContainText('Cart');
});

test('Esc on the placeholder drops what was typed', async ({ app }) => {
  await app.startWithProject();
  const { name } = await app.newShell();
  const release = await delay(app.page, 'RenameDialog');
  await app.command('Rename session');
  await app.page.keyboard.type('Never mind');
  await expect(held(app)).toHaveValue('Never mind');
  await app.page.keyboard.press('Escape');
  await app.command('Rename session');
  await expect(held(app)).toHaveValue('');
  release();
  await expect(app.dialog.getByLabel('Name')).toHaveValue(name);
});

test('text that a failed load has kept comes back only for its own session', async ({ app }) => {
  await app.startWithProject();
  await app.newShell();
  await app.page.route('**/QueuePromptDialog-*.js', (route) => route.abort());
  await app.command('Queue a prompt');
  await expect(app.dialog).toContainText('Could not load this dialog');
  await app.page.keyboard.type('Add a cart');
  await app.page.keyboard.press('Escape');
  await app.page.unrouteAll();

  await app.newShell();
  await app.command('Queue a prompt');
  await app.page.keyboard.type('Tidy up');
  await expect(app.dialog.getByLabel('Prompt')).toHaveValue('Tidy up');
  await app.page.keyboard.press('Escape');
  await app.sidebar.getByRole('listitem').first().getByRole('button').click();
  await app.command('Queue a prompt');
  await expect(app.dialog.getByLabel('Prompt')).toHaveValue('Add a cart');
  app.faults = otherThanFailedLoads(app.faults);
});

test('text that was held when the engine stopped comes back', async ({ app }) => {
  test.skip(IN_ELECTRON, 'The desktop app starts its own engine.');
  await app.startWithProject();
  const release = await delay(app.page, 'NewSessionDialog');
  await app.command('New session with options');
  await app.page.keyboard.type('Cart');
  await expect(held(app)).toHaveValue('Cart');
  await app.turnwise.run(['stop']);
  await expect(app.dialog).toBeHidden();
  await app.turnwise.serve();
  await expect(app.page.getByRole('alert')).toBeHidden({ timeout: 30_000 });
  release();
  await app.command('New session with options');
  await expect(app.dialog.getByRole('textbox', { name: /^Name/ })).toHaveValue('Cart');
  app.faults = otherThanFailedLoads(app.faults).filter((fault) => !fault.startsWith('WebSocket'));
});

test('held text keeps its pasted tabs, and like typed text follows a kept draft', async ({ app }) => {
  await app.startWithProject();
  await app.newShell();
  const prompt = app.dialog.getByLabel('Prompt');
  await app.command('Queue a prompt');
  await prompt.fill('Fix');
  await app.page.keyboard.press('Escape');
  await app.command('Queue a prompt');
  await app.page.keyboard.type(' this:');
  await expect(prompt).toHaveValue('Fix this:');

  const release = await delay(app.page, 'QueuePromptDialog');
  await app.page.reload();
  await app.shellReady();
  await app.command('Queue a prompt');
  await expect(held(app)).toBeFocused();
  await app.page.keyboard.insertText('\nall:\n\tmake\t⇥ cart');
  release();
  await expect(prompt).toHaveValue('Fix this:\nall:\n\tmake\t⇥ cart');
});

test('a sentence that is typed as the Close dialog arrives does not confirm it', async ({ app }) => {
  await app.startWithProject();
  await app.newShell();
  const release = await delay(app.page, 'CloseDialog');
  await app.command('Close session');
  await app.page.keyboard.type('now add');
  release();
  await expect(app.page.getByText('“now add” was typed while a dialog loaded').first()).toBeVisible();
  await app.enter(' a cart');
  await expect(app.dialog).toBeFocused();
  await app.shoot('dialog-took-no-text');
  await app.page.keyboard.press('Escape');
  await app.expectTerminalFocused();
  await app.enter('echo $((6 * 7))');
  await expect(app.terminal).toContainText('42');
  await expect(app.terminal).not.toContainText('a cart');
});

test('a path and Enter open the file once the paths are there, and text for its editor is shown', async ({ app }) => {
  await app.startWithProject({ 'cart.ts': '', 'lib/index.ts': 'export {};\n' });
  await app.newShell();
  const releasePicker = await delay(app.page, 'QuickOpen');
  const releaseFiles = await delay(app.page, 'FilesTab');
  await app.shortcut('P');
  await app.enter('lib/index');
  releasePicker();
  await expect(app.page.getByText('Opening the files…')).toBeVisible();
  await app.page.keyboard.type('// a note');
  releaseFiles();
  await expect(app.page.getByText('“// a note” was typed while a view loaded').first()).toBeVisible();
  await expect(app.page.locator('.cm-content')).toHaveText('export {};');
});

test('arrows and Enter choose from a list that comes after its dialog', async ({ app }) => {
  await app.startWithProject({ 'a.ts': 'total one\n', 'b.ts': 'total two\n' });
  await app.newShell();
  const release = await delay(app.page, 'SearchFiles');
  await app.command('Search in files');
  await app.page.keyboard.type('total');
  await app.page.keyboard.press('ArrowDown');
  await app.page.keyboard.type('\nstray');
  release();
  await expect(app.page.locator('.cm-content')).toHaveText('total two');
  await expect(app.page.getByText('“stray” was typed while a dialog loaded').first()).toBeVisible();
});

test('the terminal loads before there is a session', async ({ app }) => {
  await app.startWithProject();
  const request = app.page.waitForRequest('**/Terminals-*.js');
  await app.page.reload();
  await request;
  expect(await app.sessions()).toEqual([]);
});

test('what is typed while the terminal loads is shown, and is not run', async ({ app }) => {
  await app.startWithProject();
  await app.newShell();
  const release = await delay(app.page, 'Terminals');
  await app.page.reload();
  await expect(app.page.getByText('Opening the terminal…')).toBeVisible();
  await app.enter('echo early');
  release();
  await expect(app.page.getByText('“echo early” was typed while a view loaded').first()).toBeVisible();
  await app.shellReady();
  await app.shoot('view-took-no-text');
  await app.enter('echo $((6 * 7))');
  await expect(app.terminal).toContainText('42');
  await expect(app.terminal).not.toContainText('early');
});

test('a dialog or view whose code cannot load says so, and a reload loses nothing typed', async ({ app }) => {
  await app.startWithProject();
  await app.newShell();
  await app.page.route(/(QueuePromptDialog|ReviewDesk)-.*\.js/, (route) => route.fulfill({ status: 404 }));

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

test('code that failed to load is tried again on its next use, with all that it imports', async ({ app }) => {
  await app.startWithProject();
  await app.newShell();
  const failed = app.page.getByText(/^Could not load/);
  await app.page.route('**/assets/*.js', (route) => route.abort());
  await app.shortcut('G');
  await expect(failed).toBeVisible();
  await app.page.keyboard.press('Escape');
  await app.shortcut('K');
  await expect(failed).toHaveText('Could not load this dialog');
  await app.enter('Rename');
  await app.page.keyboard.press('Escape');
  await app.shortcut('E');
  await expect(failed).toHaveText('Could not load the files');

  await app.page.unrouteAll();
  await app.button('Try again').click();
  await expect(app.page.getByRole('tree')).toBeVisible();
  await app.shortcut('G');
  await expect(app.page.getByText('No turns to review')).toBeVisible();
  await app.shortcut('K');
  // The Enter of the failed opening chooses nothing.
  await expect(app.page.getByRole('combobox', { name: /^Search sessions/ })).toHaveValue('Rename');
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
