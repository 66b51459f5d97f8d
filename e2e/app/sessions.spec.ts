import { expect } from '@playwright/test';
import { rmSync } from 'node:fs';
import { readFiles, git, writeFiles } from '../support/repository';
import { test } from './support/app';

test('options choose the name, the base and the checkout, with a warning before a second agent there @main', async ({
  app,
}) => {
  const root = await app.startWithProject();
  git(root, 'switch', '--create', 'release');
  writeFiles(root, { 'release.txt': '1.0\n' });
  git(root, 'add', '--all');
  git(root, 'commit', '--message=Release');
  git(root, 'switch', 'main');

  await app.button('New session with options').click();
  await app.page.keyboard.type('Hotfix');
  await app.page.getByLabel('Base').fill('nowhere');
  await app.button('Start').click();
  await expect(app.dialog.getByRole('alert')).toContainText('nowhere');
  await app.page.getByLabel('Base').fill('release');
  await app.button('Start').click();
  await expect(app.page.getByRole('heading', { level: 1 })).toHaveText('Hotfix');
  expect(readFiles((await app.shellReady()).cwd)['release.txt']).toBe('1.0\n');

  await app.button('New session with options').click();
  await app.page.getByLabel('Work in the checkout itself').check();
  await app.button('Start').click();
  await expect(app.page.getByText('in the checkout', { exact: true })).toBeVisible();
  expect((await app.shellReady()).cwd).toBe(root);

  await app.button('New session with options').click();
  await app.page.getByLabel('Work in the checkout itself').check();
  await expect(app.dialog).toContainText('“Shell” already runs in this folder');
  await app.shoot('second-agent');
  await app.button('Start anyway').click();
  await expect(app.page.getByRole('heading', { level: 1 })).toHaveText('Shell 2');
  await app.shellReady();

  await app.enter('exit');
  await app.button('Restart').click();
  await expect(app.dialog).toContainText('“Shell” already runs in this folder');
  await app.shoot('shared-folder');
});

test('options pass arguments, and extra folders that are undone with the turn or shown as not covered', async ({
  app,
}) => {
  await app.startWithProject();
  const lib = app.turnwise.repository({ 'lib.txt': 'old\n' }, 'lib');
  writeFiles(app.turnwise.home, { 'notes/todo.txt': '' });
  await app.button('New session with options').click();
  await app.page.getByLabel('Extra folders').fill('~/lib\n\n~/notes\n');
  await app.page.getByLabel('Arguments').fill(`-c 'echo given as one argument; exec bash'`);
  await app.shoot('new-session');
  await app.button('Start').click();
  const session = await app.shellReady();
  await expect(app.terminal).toContainText('given as one argument');

  await app.turn(session, 'One', () => writeFiles(lib, { 'lib.txt': 'new\n' }));
  await app.chip(1).click();
  await expect(app.desk).toContainText('an extra folder that is no git repository');
  await app.shoot('extra-folders');
  await app.button('Undo this turn…').click();
  await app.button('Undo turn 1').click();
  await expect(app.chip(1)).toHaveAccessibleName(/undone$/);
  expect(readFiles(lib)).toEqual({ 'lib.txt': 'old\n' });
});

test('the keyboard alone starts, renames and finds a session', async ({ app }) => {
  await app.startWithProject();
  await app.command('new shell');
  await app.shellReady();

  await app.command('rename');
  await expect(app.page.getByLabel('Name', { exact: true })).toBeFocused();
  await app.shoot('rename');
  await app.enter('<b>Cart</b> work');
  await expect(app.page.getByRole('heading', { level: 1 })).toHaveText('<b>Cart</b> work');
  await app.expectTerminalFocused();

  await app.newShell();
  await app.shortcut('K');
  await app.shoot('palette');
  await app.page.keyboard.type('no such thing');
  await expect(app.dialog).toContainText('Nothing matches');
  await app.page.keyboard.press('Escape');
  await app.expectTerminalFocused();
  await app.command('cart');
  await expect(app.page).toHaveTitle('<b>Cart</b> work – Turnwise');

  await app.shortcut('G');
  await expect(app.page.getByText('No turns to review')).toBeVisible();
  await app.page.keyboard.press('Escape');
  await app.expectTerminalFocused();

  await app.sidebar.getByText('Cart').click({ button: 'right' });
  await app.shoot('session-menu');
  await app.page.getByRole('menuitem', { name: 'Rename' }).click();
  await expect(app.page.getByLabel('Name', { exact: true })).toBeFocused();
  await app.enter('Basket');
  await expect(app.sidebar).toContainText('Basket');
});

test('an agent that exits keeps its last screen, and restarts', async ({ app }) => {
  await app.startWithProject();
  await app.newShell();
  await app.shortcut('Enter');
  await expect(app.page.getByText('Recording turn 1')).toBeVisible();
  await app.enter('echo "last $((2 + 2))" | tee half.txt; exit 3');
  await expect(app.page.getByText('Shell exited with code 3.')).toBeVisible();
  await expect(app.chip(1)).toHaveAccessibleName('Turn 1, +1 −0, interrupted');
  await app.page.reload();
  await expect(app.terminal).toContainText('last 4');
  await app.shoot('exited');

  await app.button('Restart').click();
  await expect(app.terminal).toContainText(/last 4[^]*exit[^]*[$#] /);
  await app.expectTerminalFocused();
  await app.enter('sed s/last/kept/ half.txt');
  await expect(app.terminal).toContainText('kept 4');
});

test('a queued prompt waits in view while the input is in use, to be sent or discarded @posix', async ({ app }) => {
  await app.startWithProject();
  await app.newShell();
  await app.enter('echo "reading $((1 + 1))"; cat');
  await expect(app.terminal).toContainText('reading 2');

  const queue = app.page.getByRole('list', { name: 'Queued prompts' });
  for (const prompt of ['first thought', 'second thought']) {
    await app.command('queue');
    await app.dialog.getByLabel('Prompt').fill(prompt);
    await app.shoot('queue-prompt');
    await app.page.keyboard.press('ControlOrMeta+Enter');
    await expect(queue).toContainText(prompt);
  }
  await expect(queue).toContainText('The shell is running a program');
  await expect(app.button(/^Needs you/)).toBeVisible();
  await app.shoot('queued');

  await app.button('Discard').first().click();
  await expect(queue).not.toContainText('first thought');
  await app.button('Send now').click();
  await expect(app.terminal).toContainText('second thought');
  await expect(app.terminal).not.toContainText('first thought');
  await expect(queue).toBeHidden();
});

test('a large repository shows its session at once, with the progress of the first snapshot', async ({ app }) => {
  const files = Array.from({ length: 6000 }, (_, n) => [`src/${n % 60}/${n}.txt`, `${n}\n`]);
  await app.startWithProject(Object.fromEntries(files));
  // It can be gone again before a locator looks.
  await app.page.evaluate(() =>
    new MutationObserver(() => {
      window.progress ??= document.querySelector('[role=progressbar]')?.parentElement?.textContent;
    }).observe(document.body, { childList: true, subtree: true }),
  );
  await app.newShell();
  expect(await app.page.evaluate(() => window.progress)).toMatch(/^Taking the first snapshot[\d,]+ of [\d,]+ files/);
  await expect(app.page.getByRole('progressbar')).toBeHidden();
});

test('a worktree deleted from outside is reported, and comes back on restart', async ({ app }) => {
  await app.startWithProject();
  const session = await app.newShell();
  await app.turn(session, 'Only copy', { 'only.txt': 'precious\n' });
  rmSync(session.cwd, { recursive: true });
  await expect(app.page.getByText('Its folder is gone')).toBeVisible();
  await app.shoot('folder-gone');
  await app.button('Restart').click();
  await expect(app.sidebar.getByRole('listitem')).toContainText('idle');
  expect(readFiles(session.cwd)['only.txt']).toBe('precious\n');
});
