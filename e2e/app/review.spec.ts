import { expect } from '@playwright/test';
import { chmodSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { writeFiles } from '../support/repository';
import { test } from './support/app';

const numbered = (lines: number, word = 'line') => Array.from({ length: lines }, (_, n) => `${word} ${n}\n`).join('');

test('chips fold into a searchable list, and open the desk', async ({ app }) => {
  await app.startWithProject();
  const session = await app.newShell();
  for (let n = 1; n <= 10; n++) await app.turn(session, `Step ${n}`, n === 5 ? {} : { [`file-${n}.txt`]: numbered(n) });

  await expect(app.button('+2 earlier')).toBeVisible();
  await expect(app.chip(5)).toHaveText(/no changes/);
  await app.chip(7).hover();
  await expect(app.page.getByRole('tooltip')).toContainText(/Step 7.*file-7\.txt/);
  await app.shoot('chip-hover');

  await app.page.setViewportSize({ width: 900, height: 600 });
  await expect(app.chip(5)).toBeHidden();
  const last = (await app.chip(10).boundingBox())!;
  expect(last.x + last.width).toBeLessThan((await app.button('Review', app.turnBar).boundingBox())!.x);

  await app.button(/earlier$/).click();
  await expect(app.page.getByRole('option')).toHaveCount(10);
  await app.enter('FILE-2');
  await expect(app.desk.getByRole('heading', { name: 'Turn 2 · Step 2' })).toBeVisible();
  await expect(app.desk.getByRole('listbox')).toBeFocused();
  await app.page.keyboard.press('ArrowDown');
  await app.page.keyboard.press('j');
  await expect(app.desk.getByRole('article', { name: 'file-4.txt' })).toContainText('line 3');

  await app.page.reload();
  await expect(app.desk.getByRole('heading', { name: 'Turn 4 · Step 4' })).toBeVisible();
  await app.page.keyboard.press('Escape');
  await app.expectTerminalFocused();
});

test('the desk shows every kind of change, as text @posix', async ({ app }) => {
  writeFileSync(app.turnwise.data.settings, '{ "maxFileMegabytes": 1 }');
  await app.startWithProject({
    'a.ts': 'export const price = 1;\n',
    'gone.txt': 'bye\n',
    'old.txt': numbered(20),
    'run.sh': 'true\n',
    'logo.bin': Buffer.from([0, 1, 2]),
  });
  const session = await app.newShell();
  const at = (name: string) => path.join(session.cwd, name);
  const markup = '<img src=x onerror=alert(1)>';
  await app.turn(session, `سلام دنیا ${markup}`, () => {
    writeFiles(session.cwd, {
      'a.ts': `export const price = 2; // ${markup}\n`,
      'empty.txt': '',
      'logo.bin': Buffer.alloc(2048),
      'video.mov': Buffer.alloc(2 * 1024 ** 2, 1),
    });
    rmSync(at('gone.txt'));
    renameSync(at('old.txt'), at('new.txt'));
    chmodSync(at('run.sh'), 0o755);
  });
  await app.chip(1).click();

  const card = (name: string) => app.desk.getByRole('article', { name });
  await expect(app.desk.getByRole('heading', { name: /^Turn 1/ })).toContainText(markup);
  await expect(card('a.ts')).toContainText(markup);
  const colour = (word: string) =>
    card('a.ts')
      .getByText(word)
      .first()
      .evaluate((token) => getComputedStyle(token).color);
  await expect.poll(async () => (await colour('export')) !== (await colour('price'))).toBe(true);
  await expect(app.desk.getByRole('list', { name: 'Not covered' })).toContainText('video.movover the size limit');
  await app.shoot('kinds-of-change');
  await expect(card('empty.txt')).toContainText('Empty file');
  await expect(card('gone.txt')).toContainText('bye');
  await expect(card('logo.bin')).toContainText('Binary file, 3 B → 2 KB');
  await expect(card('new.txt')).toContainText('old.txt→new.txt');
  await expect(card('run.sh')).toContainText('plain file → executable');
});

test('a running turn shows its changes as they happen', async ({ app }) => {
  await app.startWithProject();
  const { cwd } = await app.newShell();
  await app.button('Start turn').click();
  await app.chip(1).click();
  await expect(app.desk).toContainText('No file has changed yet');
  writeFiles(cwd, { 'draft.txt': 'one\n' });
  await expect(app.desk.getByRole('article')).toContainText('one');
  writeFiles(cwd, { 'draft.txt': 'one\ntwo\n' });
  await expect(app.desk.getByRole('article')).toContainText('two');
  await expect(app.chip(1)).toHaveAccessibleName('Turn 1, +2 −0, running');
  await expect(app.button('Undo this turn…')).toBeHidden();
  await app.shoot('running');
  await app.shortcut('Enter');
  await expect(app.button('Undo this turn…')).toBeVisible();
});
