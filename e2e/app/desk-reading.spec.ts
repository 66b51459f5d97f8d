import { expect } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { writeFiles } from '../support/repository';
import { test } from './support/app';
import { Desk, numberedLines } from './support/desk';

test('turns, ranges, outside edits and all changes, with each line’s turn, a filter and a search @main', async ({
  app,
}) => {
  const desk = new Desk(app);
  await app.startWithProject({ 'src/a.txt': numberedLines(9) });
  const session = await app.newShell();
  await app.turn(session, 'Rename things', { 'src/a.txt': numberedLines(9, { 2: 'one' }) });
  writeFiles(session.cwd, { 'src/a.txt': numberedLines(9, { 2: 'one', 5: 'mine' }) });
  await app.turn(session, 'Add a manual', { 'docs/guide/b.md': '# Manual\n' });
  await app.turn(session, 'Finish', { 'src/a.txt': numberedLines(9, { 2: 'one', 5: 'mine', 8: 'three' }) });

  await app.chip(1).click();
  await expect(desk.entries).toHaveText([/Rename/, /Outside a turn1 file/, /manual/, /Finish/]);
  await desk.press('j');
  await desk.expectTitle('Outside a turn');
  await expect(desk.lines('src/a.txt', 'added')).toHaveText(['mine']);
  await app.shoot('outside');

  await desk.press('j', 'Shift+ArrowDown');
  await desk.expectTitle('Turns 2 to 3');
  await expect(desk.lines('src/a.txt', 'added')).toHaveText(['three']);
  await expect(desk.treeItems).toHaveText([/^docs\/guide$/, /b\.md/, /^src$/, /a\.txt/]);
  await desk.entries.first().click({ modifiers: ['Shift'] });
  await desk.expectTitle('Turns 1 to 2');
  await expect(app.desk).toContainText('includes edits outside a turn');
  await expect(desk.lines('src/a.txt', 'added')).toHaveText(['one', 'mine']);
  await expect(app.desk.getByRole('option', { selected: true })).toHaveCount(3);
  await app.shoot('range');

  await desk.press('a');
  const changed = desk.card('src/a.txt').locator('[data-line=added], [data-line=removed]');
  const authors = [/line 2turn 1$/, /oneturn 1$/, /line 5outside$/, /mineoutside$/, /line 8turn 3$/, /threeturn 3$/];
  await expect(changed).toHaveText(authors);
  await app.shoot('all-changes');
  await app.button('Show only the turns that touched this file', desk.card('src/a.txt')).click();
  await expect(desk.entries).toHaveText([/Rename/, /Outside/, /Finish/]);
  await expect(desk.cards).toHaveCount(1);
  await app.shoot('one-file');
  await app.button('Show all files').click();
  await app.button('Written in turn 3').click();
  await desk.expectTitle('Turn 3 · Finish');

  await desk.press('/');
  await app.page.keyboard.type('GUIDE');
  await expect(desk.entries).toHaveText([/manual/]);
  await desk.press('Enter');
  await desk.expectTitle('Turn 2 · Add a manual');
  await app.command('search the timeline');
  await expect(app.page.getByLabel('Search turns')).toBeFocused();
  await desk.press('Escape');
  await expect(desk.entries).toHaveCount(4);

  writeFiles(session.cwd, { 'late.txt': 'late\n' });
  await expect(desk.entries.last()).toContainText('Outside a turn');
});

test('keys move through files and hunks; context opens; layout and viewed marks are kept', async ({ app }) => {
  const desk = new Desk(app);
  await app.startWithProject({ 'a.txt': numberedLines(100), 'b.txt': 'the price is 1\n', 'package-lock.json': '{}\n' });
  const session = await app.newShell();
  await app.turn(session, 'One', {
    'a.txt': numberedLines(100, { 10: 'ten', 90: 'ninety' }),
    'b.txt': 'the price is 2\r\n',
    'package-lock.json': '{ "lockfileVersion": 3 }\n',
  });
  await app.chip(1).click();
  await expect(desk.card('b.txt').locator('mark')).toHaveText(['1', '2']);
  await expect(desk.lines('b.txt', 'added')).toContainText('CRLF');
  await expect(desk.card('package-lock.json').getByRole('button', { expanded: false })).toContainText('lock file');

  await desk.press('n');
  await expect(desk.currentHunk).toHaveText([/line 10/, /ten/]);
  await desk.press('n', 'n');
  await expect(desk.currentHunk).toHaveText([/price is 1/, /price is 2/]);
  await desk.press('p');
  await expect(desk.currentHunk).toHaveText([/line 90/, /ninety/]);
  await desk.press('Shift+N', 'Shift+N', 'x');
  await expect(desk.card('package-lock.json')).toContainText('lockfileVersion');
  await expect(app.desk.getByRole('treeitem', { selected: true })).toContainText('package-lock.json');

  await desk.treeItems.first().click();
  await app.button('Show the first 20').click();
  await expect(desk.card('a.txt').getByText('line 33', { exact: true })).toBeAttached();
  await app.button('53 unchanged lines').click();
  await expect(desk.card('a.txt').getByText('line 34', { exact: true })).toBeAttached();

  await app.button('Split view').click();
  await expect(desk.card('a.txt').locator('[data-hunk="0"]')).toHaveText([/line 10.*ten/]);
  await expect.poll(() => readFileSync(app.turnwise.data.settings, 'utf8')).toContain('"split"');
  await desk.card('a.txt').getByLabel('Viewed').check();
  await desk.press('Shift+P', 'Shift+N', 'v');
  await expect(app.desk).toContainText('2 viewed');
  await app.page.reload();
  await expect(desk.card('b.txt').getByLabel('Viewed')).toBeChecked();
  await expect(app.button('Split view')).toHaveAttribute('aria-pressed', 'true');

  await app.button('All changes').click();
  await expect(desk.card('b.txt').getByLabel('Viewed')).toBeChecked();
  writeFiles(session.cwd, { 'b.txt': 'the price is 3\n' });
  await expect(desk.card('b.txt')).toContainText('the price is 3');
  await expect(desk.card('b.txt').getByLabel('Viewed')).not.toBeChecked();
  await expect(desk.card('a.txt').getByLabel('Viewed')).toBeChecked();
  await app.shoot('split');
  await app.shortcut('K');
  await app.page.keyboard.type('hunk');
  await expect(app.dialog.getByRole('option')).toHaveText(['Next hunkN', 'Previous hunkP', 'Comment on this hunkC']);
});

test('images, a file too large to show, extra folders, and thousands of files and lines', async ({ app }) => {
  const desk = new Desk(app);
  const library = app.turnwise.repository({ 'lib/util.txt': 'old\n' }, 'library');
  await app.startWithProject({ 'long.txt': numberedLines(20_000) });
  const picture = (width) => app.page.screenshot({ clip: { x: 0, y: 0, width, height: 120 } });
  const [small, wide] = [await picture(160), await picture(280)];
  const { api } = await app.turnwise.connect();
  const [project] = (await (await api.engine.watch()).next()).value.projects;
  const session = await api.sessions.create({ projectId: project.id, agent: 'shell', addDirs: [library] });
  writeFiles(session.cwd, { 'a.png': small });
  await app.turn(session, 'Pictures', () => {
    writeFiles(session.cwd, { 'a.png': wide, 'dump.sql': 'insert;\n'.repeat(600_000) });
    writeFiles(library, { 'lib/util.txt': 'new\n' });
  });
  const rewritten = Object.fromEntries(Array.from({ length: 10_000 }, (_, n) => [2 * n + 2, `new ${2 * n + 2}`]));
  await app.turn(session, 'Rewrite', { 'long.txt': numberedLines(20_000, rewritten) });
  await app.turn(
    session,
    'Many',
    Object.fromEntries(Array.from({ length: 1000 }, (_, n) => [`many/${1000 + n}.txt`, `file ${n}\n`])),
  );

  await app.chip(1).click();
  await expect(desk.card('a.png').getByRole('figure')).toHaveText([/Before · 160 × 120/, /After · 280 × 120/]);
  await expect(desk.card('dump.sql')).toContainText('Too large to show, 4.6 MB');
  await expect(app.desk.getByRole('heading', { name: /^Extra folder/ })).toContainText(library);
  await expect(desk.lines(`${library}/lib/util.txt`, 'added')).toHaveText(['new']);
  await expect(desk.treeItems).toHaveText([/a\.png/, /dump\.sql/, /^library$/, /^lib$/, /util\.txt/]);
  await app.shoot('images');
  await app.button('Undo file…', desk.cards.last()).click();
  await desk.confirm();
  expect(readFileSync(`${library}/lib/util.txt`, 'utf8')).toBe('old\n');

  await app.chip(2).click();
  await desk.card('long.txt').getByText('new 2', { exact: true }).hover();
  await expect(async () => {
    await app.page.mouse.wheel(0, 1_000_000);
    await expect(desk.card('long.txt').getByText('new 20000')).toBeInViewport({ timeout: 1000 });
  }).toPass();
  expect(await app.desk.locator('[data-line]').count()).toBeLessThan(300);
  await desk.press('p');
  await expect(desk.currentHunk.last()).toContainText(/new 199\d\d/);

  await app.chip(3).click();
  await expect(app.desk).toContainText('1,000 files');
  await app.desk.getByRole('tree').evaluate((tree) => tree.scrollTo(0, 700 * 24));
  await desk.treeItems.filter({ hasText: '1701.txt' }).click();
  await expect(desk.card('many/1701.txt').getByText('file 701')).toBeInViewport();
  await expect(desk.card('many/1703.txt').getByText('file 703')).toBeInViewport();
  await expect(desk.card('many/1699.txt').getByText('file 699')).toBeAttached();
  await expect(desk.card('many/1699.txt')).not.toBeInViewport();
  await expect(desk.card('many/1701.txt')).toBeInViewport({ ratio: 1 });
  expect(await desk.cards.count()).toBeLessThan(60);
  await app.shoot('many-files');
});
