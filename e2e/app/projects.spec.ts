import { expect } from '@playwright/test';
import path from 'node:path';
import { readFiles } from '../support/repository';
import { test } from './support/app';
import { Desk } from './support/desk';
import { IN_ELECTRON } from './support/host';

test('a project leaves the sidebar once its sessions are closed, and comes back whole', async ({ app }) => {
  const root = await app.startWithProject();
  const { page } = app;
  const projects = app.sidebar.getByRole('heading');
  const remove = (name) => app.button('Remove from the sidebar', app.sidebar.getByRole('region', { name }));
  const session = await app.newShell();
  await app.turn(session, 'Add a cart', { 'cart.txt': 'cart\n' });
  await app.host.openRepository(app.turnwise.repository(undefined, 'blog'));
  await expect(projects).toHaveCount(2);
  await expect(remove('shop')).toBeHidden();
  await app.command('Remove from the sidebar shop');
  await expect(page.getByText('shop has an open session. Close it first.')).toBeVisible();
  await app.shoot('remove-project-refused');

  await app.sidebar.getByRole('listitem').getByRole('button').click();
  await app.command('Close session');
  await new Desk(app).confirm();
  await app.command('Memory blog');
  await remove('blog').click();
  await expect(projects).toHaveText(['shop']);
  await expect(page.locator('main :focus')).toContainText('Start a session in shop');
  await remove('shop').click();
  await expect(app.button('Open a repository')).toBeFocused();
  await app.shoot('remove-project');
  expect(readFiles(session.cwd)['cart.txt']).toBe('cart\n');
  expect(readFiles(root)).toEqual({ 'README.md': '# Shop\n' });

  await app.button('Undo').click();
  await expect(projects).toHaveText(['shop']);
  await app.button(/^Closed sessions/).click();
  await expect(page.getByRole('list', { name: 'Closed sessions' })).toContainText(session.name);
});

test('opening a repository goes to it, and what is started next lands there', async ({ app }) => {
  const first = await app.startWithProject();
  const { page } = app;
  const old = await app.newShell();
  const second = app.turnwise.repository(undefined, 'client-with-a-long-name/shop');
  const [one, other] = [first, second].map((root) => path.join(path.basename(path.dirname(root)), 'shop'));
  const offer = page.getByRole('heading', { name: `Start a session in ${other}` });
  await app.host.openRepository(second);
  await expect(offer).toBeVisible();
  await expect(app.sidebar.getByRole('heading')).toHaveText([one, other]);
  await page.reload();
  await expect(offer).toBeVisible();
  await app.shoot('same-name');
  expect(await app.turnwise.json(['usage'])).toMatchObject([one, other].map((label) => ({ name: 'shop', label })));

  await app.button('Remove from the sidebar').click();
  await expect(app.sidebar.getByRole('heading')).toHaveText(['shop']);
  await app.button('Undo').click();
  await expect(offer).toBeVisible();

  await app.shortcut('R');
  await expect(app.dialog).toContainText(`worktree of ${other},`);
  await app.button('Cancel').click();
  await app.command('New shell session');
  expect((await app.shellReady()).projectId).not.toBe(old.projectId);
  await app.command('Close session');
  await new Desk(app).confirm();
  await expect(offer).toBeVisible();

  await app.host.openRepository(first);
  await expect(app.sidebar.getByRole('listitem').getByRole('button')).toHaveAttribute('aria-current', 'true');
});

test('the address that `turnwise FOLDER` prints goes to that project', async ({ app }) => {
  test.skip(IN_ELECTRON || process.platform !== 'linux', 'Only without a display is the app served to a browser.');
  await app.startWithProject();
  await app.newShell();
  const { url } = await app.turnwise.serve([app.turnwise.repository(undefined, 'blog')]);
  await app.page.goto(url);
  await expect(app.page.getByRole('heading', { name: 'Start a session in blog' })).toBeVisible();
  expect(new URL(app.page.url()).search).toBe('');
});
