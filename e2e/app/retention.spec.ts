import { expect } from '@playwright/test';
import { randomBytes } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { createRepository, git, readFiles, writeFiles } from '../support/repository';
import { test } from './support/app';

test('removing a worktree lists what would be lost; the closed session is reviewed, pinned and resumed @main', async ({
  app,
}) => {
  const root = await app.startWithProject({ '.gitignore': '.env\nout/\n' });
  const session = await app.newShell();
  await app.turn(session, 'Add the cart', { 'cart.txt': 'three apples\n' });
  writeFiles(session.cwd, { '.env': 'KEY=1\n', 'out/results.csv': '0.93\n' });
  createRepository(path.join(session.cwd, 'fork'), {});

  await app.button('Session actions').click();
  await app.page.getByRole('menuitem', { name: 'Close session' }).click();
  await expect(app.dialog).toContainText('for 14 days');
  await app.page.getByLabel('Also remove the worktree').check();
  await app.shoot('close');
  await app.button('Close session').click();
  await expect(app.dialog.getByRole('listitem')).toHaveText([/fork.*nested repository/, /\.env.*ignored by git/]);
  await expect(app.button('Delete and close')).toBeDisabled();
  expect(readFiles(session.cwd)['.env']).toBe('KEY=1\n');
  await app.page.getByLabel('I do not need what is deleted').check();
  await app.shoot('close-losses');
  await app.button('Delete and close').click();
  await expect(app.page.getByText(`Its work is committed to ${session.branch}`)).toContainText(
    'Set aside with the session: .env, out/.',
  );
  expect(existsSync(session.cwd)).toBe(false);
  expect(git(root, 'show', `${session.branch}:cart.txt`)).toBe('three apples');

  await app.button(/^Closed sessions/).click();
  const row = app.page.getByRole('list', { name: 'Closed sessions' }).getByRole('listitem');
  await expect(row).toContainText('kept back from expiry. It has files set aside: .env, out/.');
  await app.shoot('closed-sessions');
  await app.button('Pin', row).click();
  await expect(row).toContainText('pinned, never expires');
  await app.button('Review', row).click();
  await expect(app.desk.getByRole('article')).toContainText('three apples');
  await expect(app.button('Undo this turn…')).toBeHidden();
  await app.shoot('closed-review');

  await app.button('Resume').click();
  await app.shellReady();
  await app.enter('cat cart.txt');
  await expect(app.terminal).toContainText('three apples');
  expect(readFiles(session.cwd)).toMatchObject({ '.env': 'KEY=1\n', 'out/results.csv': '0.93\n' });
});

test('files that a resume leaves set aside are named, with their folder', async ({ app }) => {
  const root = await app.startWithProject();
  writeFiles(root, { '.git/info/exclude': '.env\n' });
  const session = await app.newShell();
  await app.turn(session, 'Add a key', { '.env': 'KEY=1\n' });
  const { api } = await app.turnwise.connect();
  await api.sessions.close({ sessionId: session.id, removeWorktree: true, force: true });
  // A file that git no longer ignores would land, and so does not come back.
  writeFiles(root, { '.git/info/exclude': '' });
  await app.button('Resume').click();
  await app.shellReady();

  const notice = app.page.getByRole('status').filter({ hasText: 'These did not come back: .env.' });
  const folder = await notice.locator('code').textContent();
  expect(readFiles(folder)).toMatchObject({ '1/.env': 'KEY=1\n' });
  await app.shoot('still-set-aside');
  await app.button('Hide until the next resume').click();
  await expect(notice).toBeHidden();
  await app.expectTerminalFocused();
});

test('a session that holds the only copy of something says so, and goes only when it is discarded', async ({ app }) => {
  const root = await app.startWithProject({ '.gitignore': '.env\n' });
  const session = await app.newShell();
  await app.turn(session, 'Add the cart', { 'cart.txt': 'three apples\n', '.env': 'KEY=1\n' });
  await app.command('close session');
  await app.page.getByLabel('Also remove the worktree').check();
  await app.button('Close session').click();
  await expect(app.dialog).toContainText('sets the ignored files aside');
  await app.shoot('close-set-aside');
  await app.button('Set aside and close').click();
  await expect(app.dialog).toBeHidden();
  git(root, 'branch', '-D', session.branch);
  const { api } = await app.turnwise.connect();
  await api.settings.update({ retentionDays: 0 });

  await app.button(/^Closed sessions/).click();
  const row = app.page.getByRole('list', { name: 'Closed sessions' }).getByRole('listitem');
  await expect(row).toContainText('Only its last snapshot has the changes to 1 file: cart.txt.');
  await app.shoot('kept-back');
  await app.button('Discard…', row).click();
  await expect(app.dialog.getByRole('listitem')).toHaveText([/cart\.txt.*last snapshot/, /\.env.*set aside/]);
  await app.shoot('discard');
  await app.button('Delete for good').click();
  await expect(row).toHaveText(/snapshots expired.*BReview$/);
});

test('a session whose undo may have taken the last copy of an ignored file says so', async ({ app }) => {
  await app.startWithProject({ '.gitignore': 'data/\n' });
  const session = await app.newShell();
  writeFiles(session.cwd, { 'data/prices.csv': 'apple,3\n' });
  await app.turn(session, 'Convert the prices', { 'prices.json': '{ "Apple": 3 }\n' });
  rmSync(path.join(session.cwd, 'data/prices.csv'));
  const { api } = await app.turnwise.connect();
  await api.snapshots.restore({ sessionId: session.id, request: { kind: 'undo', turn: 1 } });
  await api.sessions.close({ sessionId: session.id });
  await api.settings.update({ retentionDays: 0 });

  await app.button(/^Closed sessions/).click();
  const row = app.page.getByRole('list', { name: 'Closed sessions' }).getByRole('listitem');
  await expect(row).toContainText('prices.json may be all that is left of the ignored data/prices.csv,');
  await app.shoot('kept-undone');
  await app.button('Discard…', row).click();
  await expect(app.dialog.getByRole('listitem')).toHaveText([/prices\.json.*undone/]);
  await app.shoot('discard-undone');
});

test('settings are checked and kept; past the quota, closed sessions can expire early', async ({ app }) => {
  await app.startWithProject();
  // Too small to start a packing, during which the store holds it twice.
  await app.turn(await app.newShell(), 'Add a photo', { 'photo.bin': randomBytes(1.5 * 1024 ** 2) });
  await app.command('close session');
  await app.button('Close session').click();
  await expect(app.dialog).toBeHidden();

  await app.shortcut('Comma');
  await app.button('Snapshots', app.dialog).click();
  await expect(app.dialog.getByRole('listitem')).toHaveText([/shop.*1\.\d MB/]);
  await app.shoot('settings');
  await app.page.getByLabel('File size limit').fill('0');
  await app.button('Save').click();
  await expect(app.dialog.getByRole('alert')).toContainText('file size limit');
  await app.page.getByLabel('File size limit').fill('20');
  await app.page.getByLabel('Keep closed sessions').fill('3');
  await app.page.getByLabel('Quota').fill('0.001');
  await app.button('Save').click();
  await expect(app.page.getByText('are over the quota')).toBeVisible();
  const { api } = await app.turnwise.connect();
  const saved = await api.settings.get();
  expect(saved).toMatchObject({ maxFileMegabytes: 20, retentionDays: 3, quotaGigabytes: 0.001 });
  expect(saved).not.toHaveProperty('agents');

  await app.button('Expire closed sessions early…').click();
  await expect(app.dialog.getByRole('listitem')).toHaveText([/Add a photo.*3 days left/]);
  await app.shoot('expire-early');
  await app.button('Expire 1 session').click();
  await expect(app.page.getByText(/Expired 1 session and freed 1\.\d MB/)).toBeVisible();
  await expect(app.page.getByText('are over the quota')).toBeHidden();

  await app.button(/^Closed sessions/).click();
  await app.button('Review').click();
  await expect(app.desk.getByRole('option')).toHaveText([/Add a photo/]);
  await expect(app.desk).toContainText('snapshots have expired');
  await expect(app.button('Go back…')).toBeHidden();
  await expect(app.button('Resume')).toBeHidden();
  await app.shoot('expired');
});

test('a shorter retention says what it will delete before it is taken', async ({ app }) => {
  await app.startWithProject();
  await app.turn(await app.newShell(), 'Add the cart', { 'cart.txt': 'cart\n' });
  await app.command('close session');
  await app.button('Close session').click();
  await expect(app.dialog).toBeHidden();
  const { api } = await app.turnwise.connect();
  const days = app.page.getByLabel('Keep closed sessions');

  await app.shortcut('Comma');
  await app.button('Snapshots', app.dialog).click();
  await days.fill('3');
  await expect(app.dialog).toContainText('will be deleted 3 days after it closes');
  await expect(app.button('Save')).toBeEnabled();
  for (const soon of ['0.01', '0']) {
    await days.fill(soon);
    await expect(app.dialog).toContainText('Due within the hour: 1 closed session, “Add the cart”.');
    await expect(app.button('Save')).toBeDisabled();
  }
  await days.press('ControlOrMeta+Enter');
  await app.shoot('retention-zero');
  expect(await api.settings.get()).toMatchObject({ retentionDays: 14 });
  await app.page.getByLabel('I do not need those snapshots').check();
  await app.button('Save').click();
  await expect(app.dialog).toBeHidden();
  expect(await api.settings.get()).toMatchObject({ retentionDays: 0 });
});
