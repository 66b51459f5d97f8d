import { expect } from '@playwright/test';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { onCheckOut } from '../support/repository';
import { test } from './support/app';
import { Desk } from './support/desk';
import { IN_ELECTRON } from './support/host';

const ECHO = { echo: { name: 'Echo', command: process.execPath, args: ['-e', 'process.stdin.resume()'] } };

/** Waits until the engine has `text`, which it lists once its tab has closed. */
async function closeTab(app, page, text) {
  const { api } = await app.turnwise.connect();
  await page.close({ runBeforeUnload: true });
  for await (const { left } of await api.typedText.watch({ page: 'test', previous: null }))
    if (left.some(({ value }) => value.includes(text))) return;
}

test('a prompt or goal that is being typed outlasts Esc and a reload, until it is sent', async ({ app }) => {
  writeFileSync(app.turnwise.data.settings, JSON.stringify({ agents: ECHO }));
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

test('a prompt, goal, name and comment outlast their window, and an engine that comes back on another port', async ({
  app,
}) => {
  test.skip(IN_ELECTRON, 'The test opens tabs.');
  writeFileSync(app.turnwise.data.settings, JSON.stringify({ agents: ECHO }));
  await app.startWithProject();
  await app.turn(await app.newShell(), 'One', { 'a.txt': 'one\n' });
  await app.chip(1).click();
  await new Desk(app).number('a.txt', 'new', 1).click();
  const comment = () => app.desk.getByRole('textbox', { name: 'Comment on line 1' });
  await comment().fill('Half a comment');
  await app.button('Echo', app.sidebar).click();
  await expect(app.sidebar.getByRole('listitem').nth(1).getByRole('button')).toHaveAttribute('aria-current', 'true');
  const fields = [
    ['Queue a prompt', 'Prompt'],
    ['Set a goal', 'Condition'],
    ['Rename', 'Name'],
  ];
  for (const [command, label] of fields) {
    await app.command(command);
    await app.dialog.getByLabel(label).fill(`Half a ${label}\u202e 😀`);
    await app.page.keyboard.press('Escape');
    await expect(app.dialog).toBeHidden();
  }
  await closeTab(app, app.page, 'Half a Name');

  await app.turnwise.json(['stop']);
  const { port } = new URL(app.url);
  const squatter = createServer().listen(Number(port), '127.0.0.1');
  await once(squatter, 'listening');
  ({ url: app.url } = await app.turnwise.serve());
  squatter.close();
  expect(new URL(app.url).port).not.toBe(port);
  await app.newTab();
  await app.sidebar.getByRole('listitem').nth(1).click();
  for (const [command, label] of fields) {
    await app.command(command);
    await expect(app.dialog.getByLabel(label)).toHaveValue(`Half a ${label}\u202e 😀`);
    await app.page.keyboard.press('Escape');
    await expect(app.dialog).toBeHidden();
  }
  await app.sidebar.getByRole('listitem').first().click();
  await app.chip(1).click();
  await expect(comment()).toHaveValue('Half a comment');
});

test('two tabs keep their own text, and that of a closed tab comes once the field is free', async ({ app }) => {
  test.skip(IN_ELECTRON, 'The desktop app has one window.');
  await app.startWithProject();
  const session = await app.newShell();
  const first = app.page;
  const name = (page = app.page) => page.getByLabel('Name of the next turn');
  await name().fill('From the first');
  const second = await app.newTab();
  await expect(name()).toHaveValue('');
  await name().fill('From the second');
  for (const page of [first, second]) await page.reload();
  await expect(name(first)).toHaveValue('From the first');
  await expect(name(second)).toHaveValue('From the second');

  await closeTab(app, first, 'From the first');
  await expect(name()).toHaveValue('From the second');
  for (const next of ['From the first', '']) {
    await app.button('Start turn').click();
    await app.button('End turn').click();
    await expect(name()).toHaveValue(next);
  }
  await second.reload();
  await expect(name()).toHaveValue('');
  const { api } = await app.turnwise.connect();
  expect(await api.turns.list({ sessionId: session.id })).toMatchObject([
    { prompt: 'From the second' },
    { prompt: 'From the first' },
  ]);
});

test('a session that cannot start gives its form and its prompts back', async ({ app }) => {
  const agents = { echo: { name: 'Echo', command: 'cat' } };
  writeFileSync(app.turnwise.data.settings, JSON.stringify({ agents }));
  const root = await app.startWithProject();
  const go = path.join(app.turnwise.home, 'go');
  onCheckOut(root, `until [ -e '${go}' ]; do sleep 0.05; done; exit 1`);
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
  await expect(dialog).toContainText('Nothing can expire');
  await app.button('Close', dialog).click();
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
