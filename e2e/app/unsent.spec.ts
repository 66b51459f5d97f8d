import { expect } from '@playwright/test';
import { readFileSync, writeFileSync } from 'node:fs';
import { writeFiles } from '../support/repository';
import { test } from './support/app';
import { IN_ELECTRON } from './support/host';

test('a session is kept back for what the user wrote, which is named before it goes', async ({ app }) => {
  writeFileSync(app.turnwise.data.settings, '{ "retentionDays": 0 }');
  await app.startWithProject({ 'notes.md': 'old\n' });
  const { page, dialog } = app;
  const { id: sessionId, cwd } = await app.newShell();
  const { api } = await app.turnwise.connect();
  await api.turns.start({ sessionId });
  const { version: base, style } = await api.files.read({ sessionId, path: 'notes.md' });
  await api.files.save({ sessionId, path: 'notes.md', draft: { text: 'mine\n', base, style } });
  writeFiles(cwd, { 'notes.md': 'theirs\n' });
  await api.turns.end({ sessionId });
  await api.files.keepDraft({ sessionId, path: 'plan.md', draft: { text: 'plan', base: 'missing', style } });
  await api.terminal.keys({ sessionId, text: 'half' });
  await api.queue.add({ sessionId, text: 'echo later' });
  await api.sessions.close({ sessionId, removeWorktree: true });
  await api.snapshots.sweep({});

  const reason = 'It has 1 unsaved edit (plan.md), 1 overwritten save (notes.md) and 1 queued prompt.';
  await expect(page.getByText(`kept back from expiry. ${reason}`)).toBeVisible();
  await expect(app.button('Copy your version')).toBeVisible();
  await app.shoot('unsent-kept');
  await app.button(/^Closed sessions/).click();
  await page.getByLabel('Select all that are listed').check();
  await app.button('Delete…').click();
  await app.button('Delete', dialog).click();
  await expect(dialog).toContainText(reason);
  await expect(app.button('Delete anyway')).toBeDisabled();
  await app.shoot('unsent-delete');
  await app.button('Cancel').click();
  await app.button('Review').click();

  await app.button('Discard…').click();
  await expect(dialog.getByRole('listitem')).toHaveText([/echo later.*queued/, /plan.md.*unsaved/, /notes.md.*overwr/]);
  await app.shoot('unsent-discard');
  await app.button('Delete for good').click();
  await expect(page.getByText(/· snapshots expired$/)).toBeVisible();
  await expect(page.getByText(/Resume|Your version is kept/)).toHaveCount(0);
});

test('saving settings keeps what was edited in the file meanwhile, and a reload asks first', async ({ app }) => {
  const file = app.turnwise.data.settings;
  const write = (word) =>
    writeFileSync(
      file,
      JSON.stringify({
        terminalFont: { family: word, size: 13 },
        editor: { command: 'vi', args: [word] },
        memory: { localModel: false, embeddings: { url: `http://localhost/${word}`, model: 'a' } },
      }),
    );
  write('Old');
  await app.startWithProject();
  const { page, dialog } = app;
  await app.button('Settings').click();
  await dialog.getByLabel('Font size').fill('15');
  await dialog.getByLabel('Your editor').fill('ed');
  await app.button('Memory', dialog).click();
  await dialog.getByLabel('Embeddings model').fill('b');
  // The desktop app asks in a dialog of the system's.
  if (!IN_ELECTRON) {
    const asked = page.waitForEvent('dialog');
    await page.evaluate(() => void setTimeout(() => location.reload()));
    await (await asked).dismiss();
  }

  write('ByHand');
  await app.button('Save').click();
  await expect(dialog).toBeHidden();
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual({
    terminalFont: { family: 'ByHand', size: 15 },
    editor: { command: 'ed', args: ['ByHand'] },
    memory: { localModel: false, embeddings: { url: 'http://localhost/ByHand', model: 'b' } },
  });
});
