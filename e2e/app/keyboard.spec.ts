import { expect, type Locator } from '@playwright/test';
import { setUpAgentHome } from '../support/agent-homes';
import { readFiles, writeFiles } from '../support/repository';
import { ScriptedModel } from '../support/scripted-model/model';
import { test, type App } from './support/app';
import { Desk } from './support/desk';
import { IN_ELECTRON } from './support/host';
import { needsRealAgents } from './support/platform';

needsRealAgents();

let model: ScriptedModel;
test.beforeEach(async () => void (model = await ScriptedModel.start()));
test.afterEach(() => model.close());

/** Describes the focused element if nothing marks it. A text field has its caret, and a list its ringed row. */
function unmarkedFocus(): string | null {
  const focused = document.activeElement!;
  const ringed = focused.querySelector('[aria-selected=true]');
  const marked =
    getComputedStyle(focused).outlineStyle !== 'none' ||
    focused.matches('textarea, input:not([type])') ||
    (focused.matches('[role=listbox], [role=tree]') && ringed && getComputedStyle(ringed).boxShadow !== 'none');
  return focused !== document.body && marked ? null : focused.outerHTML.slice(0, 200);
}

/** Presses Tab until `target` has the keyboard. Every stop on the way has to show that it has it. */
async function tabTo({ page }: App, target: Locator, key = 'Tab') {
  await expect(target).toBeEnabled();
  for (let stops = 0; stops < 60; stops++) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press(key);
    await expect.poll(() => page.evaluate(unmarkedFocus)).toBeNull();
  }
  await expect(target).toBeFocused();
}

async function confirm(app: App, label: string) {
  await tabTo(app, app.button(label, app.dialog));
  await app.page.keyboard.press('Enter');
  await expect(app.dialog).toBeHidden();
}

test('the main story needs no mouse, and the focus is never hidden, trapped or lost', async ({ app }) => {
  test.slow();
  const root = app.turnwise.repository({ 'README.md': '# Shop\n' });
  Object.assign(app.turnwise.env, setUpAgentHome(app.turnwise.home, model.url, [root]));
  writeFiles(app.turnwise.home, { '.gitconfig': '[user]\nname = Shop Owner\nemail = owner@example.com\n' });
  await app.start();
  const desk = new Desk(app);
  const timeline = app.desk.getByRole('listbox');
  const start = app.button('Claude Code', app.page.getByRole('main'));

  await expect(app.button('Open a repository')).toBeFocused();
  // Electron's folder picker is the system's, which a test cannot type into.
  if (IN_ELECTRON) await app.host.openRepository(root);
  else {
    await desk.press('Enter');
    await expect(app.dialog.getByLabel('Folder')).toBeFocused();
    await app.enter(root);
  }
  await expect(app.page.locator('main :focus')).toContainText('Start a session in shop');
  await tabTo(app, start);
  await desk.press('Enter');
  const row = app.sidebar.getByRole('listitem').getByRole('button');
  await expect(row).toContainText('idle', { timeout: 60_000 });
  await app.expectTerminalFocused();
  const [{ cwd }] = await app.sessions();

  for (const [index, name] of ['cart', 'orders', 'users'].entries()) {
    model.on(`Add ${name}`, `[[write ${name}.txt ${name}]]`);
    await app.page.keyboard.type(`Add ${name}`);
    await expect(app.terminal).toContainText(`Add ${name}`);
    await desk.press('Enter');
    await expect(app.chip(index + 1)).toHaveAccessibleName(`Turn ${index + 1}, +1 −0`);
  }
  const all = readFiles(cwd);

  // The terminal keeps Tab, so the way out is a shortcut.
  await app.shortcut('Semicolon');
  await expect(row).toBeFocused();
  await tabTo(app, app.button('Settings', app.sidebar));
  await desk.press('Enter');
  await tabTo(app, app.button('Cancel', app.dialog));
  await desk.press('Escape');
  await app.expectTerminalFocused();
  await app.command('Go to the sidebar');
  await expect(row).toBeFocused();
  await app.shortcut('Semicolon');
  await app.expectTerminalFocused();

  await app.shortcut('G');
  await expect(timeline).toBeFocused();
  await desk.expectTitle('Turn 3 · Add users');
  await desk.press('k');
  await desk.expectTitle('Turn 2 · Add orders');
  await expect(desk.lines('orders.txt', 'added')).toHaveText(['orders']);
  await desk.press('c');
  await desk.write('Sort these');
  await expect(timeline).toBeFocused();
  await tabTo(app, app.chip(1));
  await tabTo(app, app.button('Undo this turn…'), 'Shift+Tab');
  await desk.press('Enter');
  await confirm(app, 'Undo turn 2');
  await expect(timeline).toBeFocused();
  expect(Object.keys(readFiles(cwd)).toSorted()).toEqual(['README.md', 'cart.txt', 'users.txt']);

  await expect(app.chip(2)).toHaveAccessibleName(/undone$/);
  await app.command('Oops');
  await confirm(app, 'Reverse it');
  await expect(timeline).toBeFocused();
  expect(readFiles(cwd)).toEqual(all);

  model.on('Sort these', '[[say Sorted.]]');
  await app.shortcut('Enter');
  await expect(app.chip(4)).toHaveAccessibleName('Turn 4, no changes');
  await desk.press('Escape');
  await app.expectTerminalFocused();

  await app.shortcut('L');
  await confirm(app, 'Squash and land');
  await app.expectTerminalFocused();
  expect(readFiles(root)).toEqual(all);

  await app.command('Close session');
  await confirm(app, 'Close session');
  await expect(app.page.locator('main :focus')).toContainText('Start a session in shop');
  await tabTo(app, start);
});
