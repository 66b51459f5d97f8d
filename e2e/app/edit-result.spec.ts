import { expect } from '@playwright/test';
import { readFileSync, rmSync } from 'node:fs';
import { readFiles, writeFiles } from '../support/repository';
import { test } from './support/app';
import { numberedLines } from './support/desk';
import { IN_ELECTRON } from './support/host';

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

  await app.button('Discard my edits…').click();
  await expect(app.dialog).toContainText('Discard your edits?');
  await app.shoot('edit-discard');
  await app.button('Keep them').click();
  await app.button('Preview').click();
  await expect(app.dialog).toContainText('The conflicts are settled by you');
  await expect(app.dialog.getByRole('article', { name: 'config.ts' })).toContainText('+  ipv6: true,');
  await app.shoot('edit-preview');
  await app.button('Back to the editor').click();
  await expect(editor(app)).toContainText('ipv6: true,');

  await app.page.reload();
  await app.chip(1).click();
  await app.button('Undo this turn…').click();
  await expect(app.button('Edit the result')).toContainText('Go on with the edits');
  await app.button('Edit the result').click();
  await expect(authors(app)).toHaveText(['you', 'you', 'turn 3']);
  await expect(conflict(app, 2)).toContainText("host: 'store'");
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

  await app.page.keyboard.press('Escape');
  await app.button('Undo this turn…').click();
  await app.button('Edit the result').click();
  await expect(editor(app)).toHaveText(/\} \) const total = 3;/);
  await app.button('Discard my edits…').click();
  await app.button('Discard').click();
  await expect(editor(app)).toContainText('const total = 3;');
  await expect(editor(app)).not.toContainText('} )');
  await expect(app.button('Discard my edits…')).toBeHidden();
  await app.button('Close', app.dialog).click();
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

test('edits that were made on other content are offered, and never applied', async ({ app }) => {
  await app.startWithProject({ 'a.txt': numberedLines(20) });
  const session = await app.newShell();
  await app.turn(session, 'One', { 'a.txt': numberedLines(20, { 10: 'one' }) });
  await app.turn(session, 'Two', { 'a.txt': numberedLines(20, { 10: 'two' }) });
  await editUndoOfTurnOne(app);
  await expect(editor(app)).toBeFocused();
  await app.page.keyboard.type('edited ');
  await app.page.reload();

  writeFiles(session.cwd, { 'a.txt': numberedLines(20, { 5: 'meanwhile', 10: 'two' }) });
  await app.chip(1).click();
  await app.button('Undo this turn…').click();
  const earlier = app.dialog.getByRole('region', { name: 'Earlier edits to a.txt' });
  await expect(earlier).toContainText('10: edited two');
  await app.shoot('earlier-edits-ways');
  await app.button('Edit the result').click();
  await expect(editor(app)).toContainText('meanwhile');
  await expect(editor(app)).not.toContainText('edited two');
  await app.button('Copy your version', earlier).click();
  await expect.poll(() => app.host.readClipboard()).toBe(numberedLines(20, { 10: 'edited two' }));
  await app.shoot('earlier-edits');
  await app.page.keyboard.press('Escape');

  // They are offered even once the conflict is gone.
  writeFiles(session.cwd, { 'a.txt': numberedLines(20, { 10: 'one' }) });
  await app.button('Undo this turn…').click();
  await expect(app.button('Undo turn 1')).toBeVisible();
  await app.button('Discard…', earlier).click();
  await app.button('Discard').click();
  await expect(app.button('Undo turn 1')).toBeVisible();
  await expect(earlier).toBeHidden();
});

test('an open editor takes in the edits of a tab that closes, and a restore uses them up', async ({ app }) => {
  test.skip(IN_ELECTRON, 'The desktop app has one window.');
  await app.startWithProject({ 'a.txt': 'start\n' });
  const session = await app.newShell();
  await app.turn(session, 'One', { 'a.txt': 'one\n' });
  await app.turn(session, 'Two', { 'a.txt': 'two\n' });
  await editUndoOfTurnOne(app);
  await expect(editor(app)).toBeFocused();
  await app.page.keyboard.type('edited ');
  const first = app.page;

  await app.newTab();
  await editUndoOfTurnOne(app);
  await expect(editor(app)).toBeFocused();
  await expect(editor(app)).not.toContainText('edited two');
  await first.close();
  await expect(editor(app)).toContainText('edited two');
  await app.button('Preview').click();
  await app.button('Undo turn 1').click();
  await expect(app.dialog).toBeHidden();
  expect(readFiles(session.cwd)).toEqual({ 'a.txt': 'edited two\n' });

  await app.button('Oops').first().click();
  await app.button('Reverse it').click();
  await app.button('Undo this turn…').click();
  await expect(app.button('Edit the result')).toContainText('Pick a side');
});

test('a conflict in text that is not UTF-8 takes sides only, and no byte of it is lost', async ({ app }) => {
  const latin1 = (first, last) => Buffer.from(`caf\xe9 ${first}\r\n${'na\xefve\n'.repeat(9)}\xa3${last}\n`, 'latin1');
  await app.startWithProject({ 'prices.txt': latin1(1, 1) });
  const session = await app.newShell();
  await app.turn(session, 'One', { 'prices.txt': latin1(2, 2) });
  await app.turn(session, 'Two', { 'prices.txt': latin1(3, 3) });
  await editUndoOfTurnOne(app);
  await expect(app.dialog).toContainText('cannot be edited here');
  await expect(editor(app)).toBeHidden();
  await app.button('Take it out', conflict(app, 2)).click();
  await app.shoot('edit-latin1');
  await app.button('Preview').click();
  await app.button('Undo turn 1').click();
  await expect(app.dialog).toBeHidden();
  expect(readFileSync(`${session.cwd}/prices.txt`)).toEqual(latin1(3, 1));
});

test('an oops that conflicts has ways out, and its result can be edited', async ({ app }) => {
  await app.startWithProject({ 'a.txt': 'limit = 1\n' });
  const session = await app.newShell();
  await app.turn(session, 'One', { 'a.txt': 'limit = 20\n', 'b.txt': 'b\n' });
  await app.turnwise.json(['undo', '1'], session.cwd);
  await app.turn(session, 'Two', { 'a.txt': 'limit = 30\n' });
  await app.command('Oops');
  await expect(app.dialog).toContainText('This conflicts with turn 2, so nothing was changed.');
  await expect(app.button('Take out what builds on it')).toContainText('Loses 1 later line');
  await app.shoot('oops-conflict');
  await app.button('Edit the result').click();
  await app.button('Take it out', conflict(app, 1)).click();
  await app.page.keyboard.type('# ');
  await app.button('Preview').click();
  await app.button('Reverse it').click();
  await expect(app.dialog).toBeHidden();
  expect(readFiles(session.cwd)).toEqual({ 'a.txt': '# limit = 20\n', 'b.txt': 'b\n' });
});
