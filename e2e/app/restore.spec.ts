import { expect } from '@playwright/test';
import { chmodSync, existsSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { git, readFiles, writeFiles } from '../support/repository';
import { test } from './support/app';

test('going back is previewed, listed and reversible @main', async ({ app }) => {
  await app.startWithProject({ 'a.txt': 'start\n' });
  const session = await app.newShell();
  await app.turn(session, 'One', { 'a.txt': 'one\n' });
  await app.turn(session, 'Two', { 'b.txt': 'two\n' });
  await app.turn(session, 'Three', { 'c.txt': 'three\n' });
  const latest = readFiles(session.cwd);

  await app.chip(2).click();
  await app.button('Go back…').click();
  const files = app.dialog.getByRole('listitem');
  await expect(files).toHaveText([/b\.txt.*deleted/, /c\.txt.*deleted/]);
  await expect(app.dialog).toContainText(/ignored/i);
  await app.shoot('go-back');
  await app.page.getByLabel('After turn 2').check();
  await expect(files).toHaveText([/c\.txt/]);
  expect(readFiles(session.cwd)).toEqual(latest);
  await app.button('Go back', app.dialog).click();
  await expect(app.chip(3)).toHaveAccessibleName(/undone$/);
  expect(readFiles(session.cwd)).toEqual({ 'a.txt': 'one\n', 'b.txt': 'two\n' });

  await app.chip(1).click();
  await app.command('undo');
  await expect(app.button('Undo turn 1')).toBeFocused();
  await app.page.keyboard.press('Enter');
  await expect(app.chip(1)).toHaveAccessibleName(/undone$/);

  await app.desk.getByRole('option', { name: /Went back/ }).click();
  await app.shoot('restores');
  await app.button('Reverse this restore…').click();
  await app.button('Reverse it').click();
  await expect(app.chip(3)).toHaveAccessibleName('Turn 3, +1 −0');
  expect(readFiles(session.cwd)).toEqual({ ...latest, 'a.txt': 'start\n' });

  await app.chip(1).click();
  await app.button('Put it back…').click();
  await app.button('Put it back', app.dialog).click();
  await expect(app.chip(1)).toHaveAccessibleName('Turn 1, +1 −1');
  expect(readFiles(session.cwd)).toEqual(latest);
});

test('a conflict names the files and the later turns, even one that arises after the preview', async ({ app }) => {
  await app.startWithProject({ 'a.txt': 'start\n' });
  const session = await app.newShell();
  await app.turn(session, 'One', { 'a.txt': 'one\n' });
  await app.turn(session, 'Two', { 'a.txt': 'two\n' });

  await app.chip(1).click();
  await app.button('Undo this turn…').click();
  await expect(app.dialog).toContainText('This conflicts with turn 2');
  await expect(app.dialog.getByRole('listitem')).toHaveText(['a.txt']);
  await expect(app.button('Undo turn 1')).toBeHidden();
  await app.shoot('conflict');

  await app.button('Read turn 2').click();
  await app.button('Undo this turn…').click();
  await expect(app.dialog).toContainText('1 file will change');
  writeFiles(session.cwd, { 'a.txt': 'mine\n' });
  await app.button('Undo turn 2').click();
  await expect(app.dialog).toContainText('conflicts with edits outside a turn (after turn 2)');
  expect(readFiles(session.cwd)).toEqual({ 'a.txt': 'mine\n' });
});

test('a file that appears after the preview is shown before it is touched', async ({ app }) => {
  await app.startWithProject({ 'a.txt': 'start\n' });
  const session = await app.newShell();
  await app.turn(session, 'One', { 'a.txt': 'one\n', 'b.txt': 'one\n' });
  await app.turnwise.json(['undo', '1', '--file', 'b.txt'], session.cwd);
  await app.chip(1).click();
  await expect(app.desk.getByRole('list', { name: 'Labels' })).toContainText(/partly undoneIn b\.txt\./);
  await expect(app.chip(1)).toHaveAccessibleName(/partly undone$/);
  await expect(app.button('Undo this turn…')).toBeVisible();
  await expect(app.button('Put it back…')).toBeVisible();
  await app.shoot('partly-undone');

  await app.button('Go back…').click();
  await expect(app.dialog).toContainText('1 file will change');
  writeFiles(session.cwd, { 'mine.txt': 'mine\n' });
  await app.button('Go back', app.dialog).click();
  await expect(app.dialog).toContainText(/changed after the preview[^]*2 files will change/);
  expect(readFiles(session.cwd)).toEqual({ 'a.txt': 'one\n', 'mine.txt': 'mine\n' });
  await app.button('Go back', app.dialog).click();
  await expect(app.chip(1)).toHaveAccessibleName(/, undone$/);
  await expect(app.desk).not.toContainText('partly undone');
  expect(readFiles(session.cwd)).toEqual({ 'a.txt': 'start\n' });
});

test('a restore is refused mid-turn, and across a branch switch unless forced', async ({ app }) => {
  await app.startWithProject({ 'a.txt': 'start\n' });
  const session = await app.newShell();
  await app.turn(session, 'One', { 'a.txt': 'one\n' });

  await app.button('Start turn').click();
  await expect(app.chip(2)).toBeVisible();
  await app.chip(1).click();
  await app.button('Undo this turn…').click();
  await expect(app.dialog).toContainText('in the middle of a turn');
  await expect(app.page.getByLabel('Restore anyway')).toBeHidden();
  await app.page.keyboard.press('Escape');
  await expect(app.desk.getByRole('listbox')).toBeFocused();
  await app.shortcut('Enter');
  await expect(app.chip(2)).toHaveAccessibleName('Turn 2, no changes');

  git(session.cwd, 'switch', '--create', 'elsewhere');
  await app.button('Go back…').click();
  await expect(app.dialog).toContainText('elsewhere');
  await expect(app.button('Go back', app.dialog)).toBeHidden();
  await app.page.getByLabel('Restore anyway').check();
  await expect(app.dialog).toContainText('1 file will change');
  await app.shoot('forced');
  await app.button('Go back', app.dialog).click();
  await expect(app.chip(1)).toHaveAccessibleName(/undone$/);
  expect(readFiles(session.cwd)).toEqual({ 'a.txt': 'start\n' });
});

test('a turn that deletes ignored files or works elsewhere says so, and an only copy is not undone unasked', async ({
  app,
}) => {
  await app.startWithProject({ '.gitignore': '.env\ndata/\ndist/\n' });
  const session = await app.newShell();
  const turn = async (n, work) => {
    await app.button('Start turn').click();
    await expect(app.chip(n)).toHaveAccessibleName(/running/);
    work();
    await app.button('End turn').click();
    await expect(app.chip(n)).not.toHaveAccessibleName(/running/);
  };
  writeFiles(session.cwd, { '.env': 'KEY=1\n', 'data/db': 'rows\n', 'data/keep': '' });
  await turn(1, () => git(session.cwd, 'worktree', 'add', '-q', '../other'));
  await turn(2, () => renameSync(`${session.cwd}/data/db`, `${session.cwd}/db`));
  await turn(3, () => git(session.cwd, 'clean', '-fdXq'));
  writeFiles(session.cwd, { '.env': 'KEY=real\n' });
  await turn(4, () => writeFiles(session.cwd, { '.env': 'KEY=changeme\n' }));
  git(session.cwd, 'branch', 'draft', git(session.cwd, 'commit-tree', '-m', 'Draft', 'HEAD^{tree}').trim());
  await turn(5, () => git(session.cwd, 'branch', '-D', 'draft'));
  const build = (text) => writeFiles(session.cwd, Object.fromEntries([1, 2, 3, 4].map((n) => [`dist/${n}.js`, text])));
  build('old');
  await turn(6, () => build('newer'));
  await expect(app.chip(6)).toHaveAccessibleName('Turn 6, no changes');
  await app.chip(6).click();
  await expect(app.desk.getByRole('list', { name: 'Not covered' })).toContainText('looks like build output');
  await app.shoot('build-output');
  await expect(app.chip(4)).toHaveAccessibleName('Turn 4, no diff, changed ignored files');
  await expect(app.chip(1)).toHaveAccessibleName('Turn 1, no diff, another worktree');
  await expect(app.chip(3)).toHaveAccessibleName('Turn 3, no diff, deleted ignored files');
  await app.chip(3).hover();
  await expect(app.page.getByText('Deleted .env, data/')).toBeVisible();
  await app.shoot('out-of-view-chip');

  await app.chip(3).click();
  await expect(app.desk).toContainText('2 paths not covered');
  await app.shoot('deleted-ignored');
  await app.chip(1).click();
  await expect(app.desk).toContainText('not shown, undone or landed here');
  await app.shoot('other-worktree');
  await app.chip(4).click();
  await expect(app.desk).toContainText('no restore changes them back');
  await app.shoot('changed-ignored');
  await app.chip(2).click();
  await expect(app.desk).toContainText('undoing could delete an only copy');
  await app.button('Undo this turn…').click();
  await expect(app.dialog).toContainText('cannot bring back data/db');
  await app.shoot('only-copy');
  await app.page.keyboard.press('Escape');

  await app.chip(5).click();
  await expect(app.desk).toContainText(/refs\/heads\/draftdeleted at [0-9a-f]{12}/);
  await app.shoot('deleted-branch');
});

test('a turn that emptied and changed the main checkout does not look harmless', async ({ app }) => {
  const main = await app.startWithProject({ '.gitignore': '.env\n', 'a.txt': 'a\n' });
  writeFiles(main, { '.env': 'KEY=1\n' });
  await app.newShell();
  await app.button('Start turn').click();
  await expect(app.chip(1)).toHaveAccessibleName(/running/);
  git(main, 'clean', '-fdXq');
  writeFiles(main, { 'a.txt': 'changed\n' });
  await app.button('End turn').click();
  await expect(app.chip(1)).toHaveAccessibleName(
    'Turn 1, no diff, ignored files left the main checkout, another checkout changed',
  );
  await app.chip(1).click();
  await expect(app.desk.getByRole('list', { name: 'Not covered' })).toContainText('gone from the main checkout');
  await app.shoot('other-checkout');
});

test('a turn that changes only folders says so, and can be undone', async ({ app }) => {
  await app.startWithProject({ 'keys/a.txt': 'start\n' });
  const session = await app.newShell();
  await app.button('Start turn').click();
  await expect(app.chip(1)).toBeVisible();
  mkdirSync(`${session.cwd}/uploads`);
  chmodSync(`${session.cwd}/keys`, 0o777);
  await app.button('End turn').click();
  await expect(app.chip(1)).toHaveAccessibleName('Turn 1, no diff');

  await app.chip(1).click();
  const listed = (within) => within.getByRole('list', { name: 'Other changes' }).getByRole('listitem');
  await expect(listed(app.desk)).toHaveText([/keys\/permissions changed/, /uploads\/empty folder added/]);
  await expect(app.desk).toContainText('undoes cleanly');
  await app.shoot('other-changes');
  await app.button('Undo this turn…').click();
  await expect(app.dialog).toContainText('2 folders will change');
  await expect(listed(app.dialog)).toHaveCount(2);
  await app.shoot('other-changes-preview');
  await app.button('Undo turn 1', app.dialog).click();
  await expect(app.chip(1)).toHaveAccessibleName(/undone$/);
  expect([existsSync(`${session.cwd}/uploads`), statSync(`${session.cwd}/keys`).mode & 0o002]).toEqual([false, 0]);
});
