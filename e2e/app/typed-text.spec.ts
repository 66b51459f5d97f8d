import { expect } from '@playwright/test';
import { writeFileSync } from 'node:fs';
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
