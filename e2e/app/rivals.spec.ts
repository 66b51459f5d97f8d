import { expect } from '@playwright/test';
import { writeFiles } from '../support/repository';
import { test } from './support/app';

const cart = (first, last) => `${first}\n2\n3\n4\n5\n${last}\n`;

test('a conflict is marked and named, apart from an overlap, until it is gone', async ({ app }) => {
  await app.startWithProject({ 'src/cart.ts': cart(1, 6), 'src/tax.ts': cart(1, 6) });
  const one = await app.newShell();
  await app.turn(one, 'Retry webhooks', { 'src/cart.ts': cart('one', 6), 'src/tax.ts': cart('one', 6) });
  const other = await app.newShell();
  await app.turn(other, 'Dark mode', { 'src/cart.ts': cart('other', 6), 'src/tax.ts': cart(1, 'other') });

  const marks = app.sidebar.getByRole('img', { name: 'conflicts with another session' });
  const notice = app.page.getByText(/^Conflicts with “.Retry webhooks.” in src\/cart.ts.$/);
  await expect(notice).toBeVisible();
  await expect(marks).toHaveCount(2);
  await app.shortcut('G');
  await expect(app.desk.getByRole('article', { name: 'src/cart.ts' })).toContainText('conflicts with');
  await expect(app.desk.getByRole('article', { name: 'src/tax.ts' })).toContainText('also changed by');
  await app.shoot('conflict-notice');
  await app.button('Details').click();
  await expect(app.dialog.getByRole('listitem')).toHaveText([/cart.ts\s*conflicts/, /tax.ts\s*no conflict found/]);
  await app.shoot('conflict-details');
  await app.button('Close', app.dialog).click();
  await app.button('Hide until there is a new conflict').click();
  await expect(notice).toBeHidden();

  writeFiles(other.cwd, { 'src/cart.ts': cart(1, 6) });
  await expect(marks).toHaveCount(0);
});

test('one prompt goes to several agents, which are compared live, and one is kept @main', async ({ app }) => {
  const agent = (name) => ({ name, command: 'cat' });
  const settings = { agents: { quick: agent('Quick'), careful: agent('Careful') } };
  writeFiles(app.turnwise.data.root, { 'settings.json': JSON.stringify(settings) });
  const checks = [{ name: 'test', run: 'sh check.sh' }];
  const root = await app.startWithProject({
    'cart.ts': 'old\n',
    'check.sh': 'grep -q good cart.ts\n',
    '.turnwise.json': JSON.stringify({ checks }),
  });
  await app.turnwise.json(['trust'], root);

  await app.shortcut('R');
  await app.dialog.getByLabel('Prompt', { exact: true }).fill('Fix the <b>cart</b>');
  await app.button('One more Quick').click();
  await app.shoot('task-new');
  await app.button('Start 3 agents').click();
  const table = app.page.getByRole('table', { name: 'Comparison' });
  const cells = (name) =>
    table
      .getByRole('row')
      .filter({ has: app.page.getByRole('rowheader', { name }) })
      .getByRole('cell');
  await expect(app.page.getByRole('heading', { name: 'Fix the <b>cart</b>' })).toBeVisible();
  await expect(table.getByRole('columnheader')).toHaveText([/^Quick/, /^Quick 2/, /^Careful/]);

  const { api } = await app.turnwise.connect();
  await expect(app.sidebar.getByRole('listitem')).toHaveCount(3);
  const taskId = (await app.sessions())[0].taskId;
  await api.tasks.started({ taskId });
  const [quick, second, careful] = (await api.tasks.compare({ taskId })).attempts.map(({ session }) => session);
  // An agent of the user's own does not say when it is ready.
  await app.button('Send now', cells('State').nth(1)).click();
  await expect.poll(() => api.terminal.screen({ sessionId: second.id })).toContain('Fix the <b>cart</b>');
  writeFiles(quick.cwd, { 'cart.ts': 'bad\n' });
  writeFiles(careful.cwd, { 'cart.ts': 'good\n', 'cart.test.ts': 'one\ntwo\n' });
  await expect(cells('Changes')).toHaveText(['+1 −1 in 1 file', 'none', '+3 −1 in 2 files']);
  const diffs = table.getByRole('rowgroup', { name: 'cart.ts' }).getByRole('cell');
  await expect(diffs).toHaveText(['', /−old\+bad$/, 'unchanged', /−old\+good$/]);
  for (const { id } of [quick, careful]) await api.checks.run({ sessionId: id });
  await app.page.reload();
  await expect(cells('Checks')).toHaveText([/test failed/, /not run/, /test passed/]);
  await app.shoot('task-comparison');
  writeFiles(quick.cwd, { 'check.sh': 'true\n' });
  await api.checks.run({ sessionId: quick.id });
  await app.button('passes only with changed tests', table).click();
  await expect(app.dialog.getByRole('region', { name: 'check.sh' })).toContainText('grep -q good cart.ts');
  await app.button('Close', app.dialog).click();

  await app.sidebar.getByRole('listitem').filter({ hasText: quick.name }).getByRole('button').click();
  await app.button('Files').click();
  await app.page.getByRole('treeitem', { name: 'cart.ts' }).click();
  await app.page.getByRole('textbox', { name: 'cart.ts' }).fill('mine');
  await app.command('Compare with the other agents');
  await app.button('Keep this one…').last().click();
  await expect(app.dialog).toContainText(
    `edits to cart.ts. They are kept apart, and come back if you resume “${quick.name}”`,
  );
  await app.shoot('task-keep');
  await app.button('Keep it and close the rest').click();
  await expect(cells('State')).toHaveText([/^closed/, /^closed/, /^(?!closed)/]);
  await expect(app.sidebar.getByRole('listitem')).toHaveText([/^Careful: Fix/]);
  await expect(app.button('Land…', table)).toBeVisible();
});
