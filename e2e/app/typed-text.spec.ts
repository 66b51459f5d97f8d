import { expect } from '@playwright/test';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { writeFiles } from '../support/repository';
import { test } from './support/app';

test('a prompt or goal that is being typed outlasts Esc and a reload, until it is sent', async ({ app }) => {
  const agents = { echo: { name: 'Echo', command: process.execPath, args: ['-e', 'process.stdin.resume()'] } };
  writeFileSync(app.turnwise.data.settings, JSON.stringify({ agents }));
  await app.startWithProject();

  for (const [command, label, submit] of [
    ['New session with options', 'First prompt', 'Start'],
    ['Queue a prompt', 'Prompt', 'Queue'],
    ['Set a goal', 'Condition', null],
  ] as const) {
    const field = app.dialog.getByLabel(label);
    await app.command(command);
    await field.fill(`Half of a ${label}`);
    await app.page.keyboard.press('Escape');
    await expect(app.dialog).toBeHidden();
    await app.page.reload();
    await expect(app.sidebar.getByRole('heading', { name: 'shop' })).toBeVisible();
    await app.command(command);
    await expect(field).toHaveValue(`Half of a ${label}`);
    if (!submit) continue;

    await app.button(submit, app.dialog).click();
    await expect(app.dialog).toBeHidden();
    await app.command(command);
    await expect(field).toHaveValue('');
    await app.page.keyboard.press('Escape');
    await expect(app.dialog).toBeHidden();
  }
});

test('a session that cannot start gives its form and its prompts back', async ({ app }) => {
  const agents = { echo: { name: 'Echo', command: 'cat' } };
  writeFileSync(app.turnwise.data.settings, JSON.stringify({ agents }));
  const root = await app.startWithProject();
  writeFiles(root, { '.git/hooks/.keep': '' });
  const go = path.join(app.turnwise.home, 'go');
  const hook = `#!/bin/sh\nuntil [ -e '${go}' ]; do sleep 0.05; done; exit 1\n`;
  writeFileSync(path.join(root, '.git/hooks/post-checkout'), hook, { mode: 0o755 });
  await app.command('New session with options');
  await app.dialog.getByLabel('Arguments').fill('-u');
  await app.dialog.getByLabel('First prompt').fill('The first');
  await app.button('Start').click();
  await expect(app.page.getByLabel('Early prompt')).toBeFocused();
  await app.page.keyboard.type('The second');
  writeFileSync(go, '');
  await expect(app.page.getByText('Your prompt is kept')).toBeVisible();
  await app.command('New session with options');
  await expect(app.dialog.getByLabel('First prompt')).toHaveValue('The first\n\nThe second');
  await expect(app.dialog.getByLabel('Arguments')).toHaveValue('-u');
});

test('a double click discards one prompt, which can be undone; a close keeps prompts, and Expire keeps settings', async ({
  app,
}) => {
  await app.startWithProject();
  const { page, dialog } = app;
  const { id: sessionId } = await app.newShell();
  const { api } = await app.turnwise.connect();
  await api.terminal.keys({ sessionId, text: 'half' });
  for (const n of [1, 2, 3]) await api.queue.add({ sessionId, text: `echo said-$((${n}))` });
  const rows = page.getByRole('list', { name: 'Queued prompts' }).getByRole('listitem');
  await expect(rows.first()).toContainText('text at its prompt');
  await app.button('Discard').last().dblclick({ delay: 80 });
  await expect(page.getByText('Discarded the prompt.')).toBeVisible();
  await expect(rows).toHaveText([/\(1\)/, /\(2\)/]);
  await app.shoot('discarded');
  await app.button('Undo').click();
  await expect(rows).toHaveCount(3);

  await api.sessions.close({ sessionId });
  await expect(rows.last()).toContainText('when the session closed');
  await app.shoot('closed-queue');

  const limit = page.getByLabel('File size limit');
  await app.command('settings snapshots');
  await limit.fill('20');
  await app.button('Expire closed sessions early…').click();
  await expect(dialog).toContainText('deleted for good');
  await app.button('Cancel').click();
  await expect(limit).toHaveValue('20');
  await app.shoot('settings-unsaved');
  await page.keyboard.press('Escape');
  await expect(dialog).toBeHidden();
  await app.command('settings snapshots');
  await expect(limit).toHaveValue('20');
  await app.button('Cancel').click();
  await app.command('settings snapshots');
  await expect(limit).toHaveValue('50');
  await app.button('Cancel').click();

  await app.button('Resume').click();
  await expect(app.button('Send all 3')).toBeVisible();
  await app.shoot('paused-queue');
  await app.button('Send all 3').click();
  await expect(app.terminal).toContainText(/said-1.*said-2.*said-3/);
});
