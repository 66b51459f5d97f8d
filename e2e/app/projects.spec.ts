import { expect } from '@playwright/test';
import { readFiles } from '../support/repository';
import { test } from './support/app';
import { Desk } from './support/desk';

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

  await app.command('Close session');
  await new Desk(app).confirm();
  await app.button('Memory', app.sidebar).click();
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
