import { expect } from '@playwright/test';
import { test } from './support/app';

test('sessions stand side by side, and keys, shortcuts and dialogs go to the marked one', async ({ app }) => {
  await app.startWithProject();
  const { page } = app;
  const { api } = await app.turnwise.connect();
  const first = await app.newShell();
  await api.sessions.rename({ sessionId: first.id, name: 'Anchovy' });
  await app.turn(first, 'Salt it', { 'salt.txt': 'salt\n' });
  for (const name of ['Bream', 'Cod', 'Dab', 'Eel']) {
    await api.sessions.create({ projectId: first.projectId, agent: 'shell', name });
  }
  const panes = page.getByRole('group', { name: /^Pane \d/ });
  const pane = (name: string) => page.getByRole('group', { name: new RegExp(`^Pane \\d: ${name}`) });
  const screen = (name: string) => pane(name).locator('.xterm-rows');
  const row = (name: string) => app.sidebar.getByRole('listitem').filter({ hasText: name }).last();
  const expectPanes = async (names: string[], active: string) => {
    await expect(panes.getByRole('heading', { level: 1 })).toHaveText(names);
    await expect(pane(active).getByRole('img', { name: 'Has the keyboard' })).toBeVisible();
    await expect(page.getByRole('img', { name: 'Has the keyboard' })).toHaveCount(1);
    await expect(pane(active).locator('.xterm textarea')).toBeFocused();
  };
  const addByMouse = async (name: string) => {
    await row(name).click({ button: 'right' });
    await page.getByRole('menuitem', { name: 'Show side by side' }).click();
  };

  await app.shortcut('Backslash');
  await expect(page.getByRole('combobox')).toBeFocused();
  await app.shoot('add-pane');
  await app.enter('Bream');
  await expectPanes(['Anchovy', 'Bream'], 'Bream');
  await app.enter('echo "for $((1 + 1))"');
  await expect(screen('Bream')).toContainText('for 2');
  await expect(screen('Anchovy')).not.toContainText('for 2');
  await expect(app.button(/^Turn 1,/, pane('Anchovy'))).toBeVisible();
  await expect(pane('Bream').getByRole('region', { name: 'Agent replies' })).toContainText('none yet');
  await app.shoot('two-panes');

  // The desk takes the whole window, and the program is not made to redraw for it.
  await app.shortcut('Digit1');
  await expectPanes(['Anchovy', 'Bream'], 'Anchovy');
  // Windows has no signal for a resize.
  const onResize = process.platform === 'win32' ? '' : `trap 'echo "re""sized"' WINCH;`;
  await app.enter(`clear; ${onResize} echo "armed $((2 + 2))"`);
  await expect(screen('Anchovy')).toContainText('armed 4');
  await app.shortcut('G');
  await expect(app.desk).toContainText('salt.txt');
  await expect(panes).toHaveCount(1);
  await page.keyboard.press('Escape');
  await expectPanes(['Anchovy', 'Bream'], 'Anchovy');
  await app.enter('echo "back $((3 + 3))"');
  await expect(screen('Anchovy')).toContainText('back 6');
  await expect(screen('Anchovy')).not.toContainText('resized');

  await addByMouse('Cod');
  await addByMouse('Dab');
  await expectPanes(['Anchovy', 'Bream', 'Cod', 'Dab'], 'Dab');
  await app.enter('exit');
  await expect(app.button('Restart', pane('Dab'))).toBeVisible();
  await app.shoot('four-panes');
  await addByMouse('Eel');
  await expect(page.getByText('At most 4 sessions').first()).toBeVisible();

  await pane('Bream').getByRole('heading', { level: 1 }).click();
  await expectPanes(['Anchovy', 'Bream', 'Cod', 'Dab'], 'Bream');
  await row('Eel').click();
  await expectPanes(['Anchovy', 'Eel', 'Cod', 'Dab'], 'Eel');
  await page.setViewportSize({ width: 900, height: 600 });
  await page.reload();
  await expectPanes(['Anchovy', 'Eel', 'Cod', 'Dab'], 'Eel');
  for (const each of await panes.all()) {
    await expect(each.getByRole('region', { name: 'Agent replies' })).toBeInViewport({ ratio: 1 });
    await expect(app.button('Remove this pane', each)).toBeInViewport({ ratio: 1 });
  }

  await app.command('Close session');
  await expect(app.dialog).toContainText('Close “Eel”?');
  await app.button('Close session', app.dialog).click();
  await expectPanes(['Anchovy', 'Cod', 'Dab'], 'Cod');
  await app.button('Remove this pane', pane('Anchovy')).click();
  await expectPanes(['Cod', 'Dab'], 'Cod');
  await app.shortcut('Period');
  await expect(panes).toHaveCount(0);
  await expect(page.getByRole('main').getByRole('heading', { level: 1 })).toHaveText('Dab');
  await app.expectTerminalFocused();
});
