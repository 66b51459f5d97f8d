import { expect } from '@playwright/test';
import { readFileSync, rmSync } from 'node:fs';
import { readFiles, writeFiles } from '../support/repository';
import { test } from './support/app';
import { numberedLines } from './support/desk';

/** With a BOM, both kinds of line ending and no final newline. */
const config = (port, host, retries = 3) =>
  `\uFEFFexport const server = {\r\n  port: ${port},\r\n  secure: true,\n  backoff: 2,\r\n  retries: ${retries},\r\n  timeout: 30,\r\n  cache: false,\r\n  host: '${host}',\n};`;

const editor = (app) => app.dialog.getByRole('textbox', { name: /^Result for/ });
const conflict = (app, n) => app.dialog.getByRole('group', { name: `Conflict ${n}` });
const authors = (app) => app.dialog.locator('.cm-authors span');

async function editUndoOfTurnOne(app) {
  await app.chip(1).click();
  await app.button('Undo this turn…').click();
  await app.button('Edit the result').click();
}

test('the result is edited with each line’s author in view, and written byte for byte', async ({ app }) => {
  await app.startWithProject({ 'config.ts': config(80, 'localhost'), 'logo.bin': '\0old' });
  const session = await app.newShell();
  await app.turn(session, 'One', { 'config.ts': config(8080, 'shop'), 'logo.bin': '\0one', 'notes.md': 'one\n' });
  await app.turn(session, 'Two', { 'config.ts': config(9090, 'store'), 'logo.bin': '\0two', 'notes.md': 'two\n' });
  await app.turn(session, 'Three', { 'config.ts': config(9090, 'store', 5) });
  await editUndoOfTurnOne(app);

  const { keyboard } = app.page;
  await expect(editor(app)).toBeFocused();
  await expect(authors(app)).toHaveText(['turn 2', 'turn 3', 'turn 2']);
  await expect(conflict(app, 1)).toContainText('port: 80,');
  await keyboard.press('End');
  await keyboard.type(' // mine');
  await keyboard.press('Enter');
  await keyboard.type('ipv6: true,');
  await expect(authors(app)).toHaveText(['you', 'you', 'turn 3', 'turn 2']);
  await expect(conflict(app, 1)).toContainText('edited by you');
  await keyboard.press('F7');
  await expect(app.dialog).toContainText('Conflict 2 of 4');
  await app.button('Take it out', conflict(app, 2)).click();
  await expect(conflict(app, 2)).toContainText("host: 'store'");
  await app.shoot('edit-result');

  await app.button(/^Next conflict/).click();
  await expect(app.dialog).toContainText('cannot be edited here');
  await app.button('Take it out', conflict(app, 3)).click();
  await app.shoot('edit-binary');

  await keyboard.press('Escape');
  await expect(app.dialog).toContainText('Discard your edits?');
  await app.shoot('edit-discard');
  await app.button('Keep them').click();
  await app.button('Preview').click();
  await expect(app.dialog).toContainText('The conflicts are settled by you');
  await expect(app.dialog.getByRole('article', { name: 'config.ts' })).toContainText('+  ipv6: true,');
  await app.shoot('edit-preview');
  await app.page.mouse.click(5, 300);
  await app.button('Keep them').click();
  await app.button('Back to the editor').click();
  await expect(editor(app)).toContainText('ipv6: true,');

  // Esc closes the search, and nothing more.
  await keyboard.press('ControlOrMeta+f');
  await expect(app.dialog.getByRole('textbox', { name: 'Find' })).toBeFocused();
  await keyboard.press('Escape');
  await expect(editor(app)).toBeFocused();
  await keyboard.press('ControlOrMeta+Enter');
  await app.button('Undo turn 1').click();
  await expect(app.dialog).toBeHidden();
  expect(readFileSync(`${session.cwd}/config.ts`, 'utf8')).toBe(
    config(9090, 'localhost', 5).replace('9090,', '9090, // mine\r\n  ipv6: true,'),
  );
  expect(readFiles(session.cwd)).toMatchObject({ 'logo.bin': '\0old', 'notes.md': 'two\n' });
});

test('a result that no longer parses is warned of, and edits are discarded only on the user’s word', async ({
  app,
}) => {
  await app.startWithProject({ 'a.js': 'const total = 1;\n', 'gone.txt': 'start\n' });
  const session = await app.newShell();
  await app.turn(session, 'One', { 'a.js': 'const total = 2;\n', 'gone.txt': 'one\n' });
  await app.turn(session, 'Two', () => {
    writeFiles(session.cwd, { 'a.js': 'const total = 3;\n' });
    rmSync(`${session.cwd}/gone.txt`);
  });
  await editUndoOfTurnOne(app);
  await expect(editor(app)).toBeFocused();
  await app.button('Preview').click();
  await expect(app.dialog.getByRole('article', { name: 'a.js, line 1' })).toContainText('Keeps the work of turn 2');
  await app.button('Back to the editor').click();
  await expect(editor(app)).toBeFocused();
  await app.page.keyboard.type('} ) ');
  await app.button(/^gone\.txt/).click();
  await expect(conflict(app, 2)).toContainText('The file stays deleted');
  await app.button('Preview').click();
  await expect(app.dialog).toContainText('new syntax errors in a.js');

  await app.button('Cancel').click();
  await app.button('Discard').click();
  await expect(app.dialog).toBeHidden();
  expect(readFiles(session.cwd)).toEqual({ 'a.js': 'const total = 3;\n' });
});

test('a file that changes during the editing is not overwritten, and the edits can still be read', async ({ app }) => {
  await app.startWithProject({ 'a.txt': numberedLines(400) });
  const session = await app.newShell();
  await app.turn(session, 'One', { 'a.txt': numberedLines(400, { 300: 'one' }) });
  await app.turn(session, 'Two', { 'a.txt': numberedLines(400, { 300: 'two' }) });
  await editUndoOfTurnOne(app);
  await expect(conflict(app, 1)).toBeInViewport();
  await app.page.keyboard.type('edited ');

  writeFiles(session.cwd, { 'a.txt': numberedLines(400, { 295: 'meanwhile', 300: 'two' }) });
  await app.button('Preview').click();
  await expect(app.dialog).toContainText('because a file has changed since');
  await expect(editor(app)).toContainText('meanwhile');
  await app.shoot('edit-again');
  await app.button('Back to the earlier edits').click();
  await expect(editor(app)).toContainText('edited two');
});
