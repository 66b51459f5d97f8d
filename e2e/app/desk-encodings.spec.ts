import { expect } from '@playwright/test';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { writeFiles } from '../support/repository';
import { test } from './support/app';
import { Desk, numberedLines } from './support/desk';

const bytes = (text) => Buffer.from(text, 'latin1');
const wide = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

test('bytes that are not UTF-8 are labelled until an encoding is picked, and a hunk of them undoes exactly', async ({
  app,
}) => {
  await app.startWithProject({ 'menu.js': bytes('name = "caf\xe9";\n'), 'sign.txt': bytes('\x93\xfa\n') });
  const desk = new Desk(app);
  const session = await app.newShell();
  await app.turn(session, 'Respell', { 'menu.js': bytes('name = "caf\xe8";\n'), 'sign.txt': bytes('\x96\x7b\n') });
  await app.shortcut('G');
  const changed = (name) => desk.lines(name, 'removed').or(desk.lines(name, 'added'));
  await expect(changed('menu.js')).toHaveText(['name = "caf\\xE9";', 'name = "caf\\xE8";']);
  await expect(desk.card('menu.js').locator('mark [data-byte]')).toHaveText(['\\xE9', '\\xE8']);
  await expect(desk.card('menu.js')).toContainText('The labelled bytes are not UTF-8.Pick an encoding…');
  writeFiles(session.cwd, { '.gitattributes': 'sign.txt working-tree-encoding=klingon\n' });
  await app.page.reload();
  await expect(desk.card('sign.txt')).toContainText('.gitattributes names “klingon”, an encoding that Turnwise cannot');
  await app.shoot('encodings-labelled');

  await desk.card('menu.js').getByLabel('Encoding').selectOption('windows-1252');
  await expect(changed('menu.js')).toHaveText(['name = "café";', 'name = "cafè";']);
  writeFiles(session.cwd, { '.gitattributes': 'sign.txt working-tree-encoding=SHIFT-JIS\n' });
  await app.newTab();
  await app.shortcut('G');
  await desk.entries.filter({ hasText: 'Respell' }).click();
  await expect(changed('menu.js')).toHaveText(['name = "café";', 'name = "cafè";']);
  await expect(changed('sign.txt')).toHaveText(['日', '本']);

  await app.button('Undo this hunk…', desk.card('menu.js')).click();
  await app.button(/menu\.js/, app.dialog).click();
  await expect(app.dialog).toContainText('−name = "cafè";+name = "café";');
  await desk.confirm();
  expect(readFileSync(path.join(session.cwd, 'menu.js'))).toEqual(bytes('name = "caf\xe9";\n'));
});

test('UTF-16 is shown as text, and is undone only whole', async ({ app }) => {
  const old = wide(numberedLines(30));
  await app.startWithProject({ 'app.rc': old, 'bom.txt': 'same\n', 'logo.bin': bytes('\0a') });
  const desk = new Desk(app);
  const session = await app.newShell();
  const edited = wide(numberedLines(30, { 2: 'zwei ü', 25: '二十五' }));
  await app.turn(session, 'Translate', { 'app.rc': edited, 'bom.txt': wide('same\n'), 'logo.bin': bytes('\0b') });
  await app.shortcut('G');
  await expect(desk.lines('app.rc', 'added')).toHaveText(['zwei ü', '二十五']);
  await expect(desk.card('app.rc')).toContainText('+2 −2');
  await expect(desk.card('bom.txt')).toContainText(/changes from UTF-8 to UTF-16 LE.*Its text is unchanged/);
  await expect(app.button('Undo this hunk…')).toHaveCount(0);
  await app.shoot('encodings-utf16');
  await desk.press('n', 'u');
  await expect(app.page.getByText('can only be undone whole')).toBeVisible();
  await desk.press('Shift+U');
  await desk.confirm();
  expect(readFileSync(path.join(session.cwd, 'app.rc'))).toEqual(old);
});
