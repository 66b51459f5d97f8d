import { expect } from '@playwright/test';
import { readFiles, writeFiles } from '../support/repository';
import { test } from './support/app';
import { Desk, numberedLines } from './support/desk';

test('a hunk, a file and a turn are undone and put back, and a turn says beforehand how it will go @main', async ({
  app,
}) => {
  const desk = new Desk(app);
  const start = numberedLines(30);
  await app.startWithProject({ 'a.txt': start, 'b.txt': 'start\n' });
  const session = await app.newShell();
  const edits = { 3: 'line 3\ninserted', 15: 'fifteen', 28: 'twenty-eight' };
  await app.turn(session, 'One', { 'a.txt': numberedLines(30, edits), 'b.txt': 'one\n', 'c.txt': 'new\n' });
  // A later turn moves every line, so a hunk's numbers no longer fit the folder.
  await app.turn(session, 'Two', { 'a.txt': `top\n${numberedLines(30, edits)}` });
  const files = () => readFiles(session.cwd);
  const latest = files();

  await app.chip(1).click();
  await expect(app.desk).toContainText('undoes cleanly, keeping turn 2');
  writeFiles(session.cwd, { 'b.txt': 'mine\n' });
  await expect(app.desk).toContainText('undoing conflicts with edits outside a turn');
  await app.shoot('forecast-conflict');
  writeFiles(session.cwd, { 'b.txt': 'one\n' });
  await expect(app.desk).toContainText('undoes cleanly');

  await app.button('Undo this hunk…', desk.card('a.txt')).nth(1).click();
  await desk.confirm();
  expect(files()).toEqual({ ...latest, 'a.txt': latest['a.txt'].replace('fifteen', 'line 15') });

  await desk.treeItems.first().click();
  await desk.press('n', 'u');
  await desk.confirm();
  expect(files()['a.txt']).toBe(`top\n${numberedLines(30, { 28: 'twenty-eight' })}`);

  await app.button('Undo file…', desk.card('b.txt')).click();
  await desk.confirm();
  await desk.treeItems.last().click();
  await desk.press('Shift+U');
  await desk.confirm();
  expect(files()).toEqual({ 'a.txt': `top\n${numberedLines(30, { 28: 'twenty-eight' })}`, 'b.txt': 'start\n' });

  await app.button('Undo this turn…').click();
  await desk.confirm();
  expect(files()).toEqual({ 'a.txt': `top\n${start}`, 'b.txt': 'start\n' });
  await expect(app.button('Undo file…')).toHaveCount(0);
  await app.button('Put it back…').click();
  await desk.confirm();
  expect(files()).toEqual(latest);

  await desk.entries.filter({ hasText: 'Undid b.txt' }).click();
  await expect(desk.cards).toHaveCount(1);
  await expect(desk.lines('b.txt', 'added')).toHaveText(['start']);
  await app.shoot('restore-diff');

  await app.chip(1).click();
  await app.chip(2).click({ modifiers: ['Shift'] });
  await app.button('Go back…').click();
  await desk.confirm();
  expect(files()).toEqual({ 'a.txt': start, 'b.txt': 'start\n' });
});
