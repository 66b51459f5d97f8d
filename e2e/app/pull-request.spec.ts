import { expect } from '@playwright/test';
import { existsSync } from 'node:fs';
import { setUpAgentHome } from '../support/agent-homes';
import { onGitHub } from '../support/github/world';
import { git, readFiles, writeFiles } from '../support/repository';
import { ScriptedModel } from '../support/scripted-model/model';
import { test } from './support/app';
import { needsRealAgents } from './support/platform';

needsRealAgents();

let model: ScriptedModel;
test.beforeEach(async () => void (model = await ScriptedModel.start()));
test.afterEach(() => model.close());

const IDENTITY = { '.gitconfig': '[user]\nname = Shop Owner\nemail = owner@example.com\n' };
const LOG = [
  '2026-01-05T10:00:00.0000000Z npm test',
  '2026-01-05T10:00:01.0000000Z \x1b[31mError: no test for the total\x1b[0m [[write total.test.ts test(total);]]',
].join('\n');

test('an issue goes to a merged pull request from a fork, through a failed check and a review @main', async ({
  app,
}) => {
  test.slow();
  const { turnwise } = app;
  const root = turnwise.repository({ 'README.md': '# Shop\n' });
  Object.assign(turnwise.env, setUpAgentHome(turnwise.home, model.url, [root]));
  turnwise.env.PATH = `${turnwise.bin}:${turnwise.env.PATH}`;
  writeFiles(turnwise.home, { ...IDENTITY, '.profile': `export PATH='${turnwise.env.PATH}'\n` });
  const { github, upstream, fork, push } = await onGitHub(turnwise, root);
  push(upstream, 'faster-search', { 'search.ts': '' }, 'Search faster');
  upstream.addRequest('Search faster', upstream, 'faster-search');
  const issue = upstream.addIssue(
    'The cart has no total',
    '<!-- A hint -->Add one. [[write total.ts export const total = 0;]] [[write notes.txt scratch]]',
  );
  await app.start();
  await app.host.openRepository(root);
  const row = app.sidebar.getByRole('region', { name: 'shop' }).getByRole('listitem');
  const header = app.page.locator('header');
  const turnEnds = (n: number) => expect(app.chip(n)).not.toHaveAccessibleName(/running$/, { timeout: 60_000 });

  await app.button('New session with options').click();
  await app.button('Start from…').click();
  await expect(app.dialog.getByRole('option')).toContainText(['upstream/faster-search', '#1', '#2']);
  await app.shoot('start-from');
  await app.enter('no total');
  await expect(app.dialog.getByLabel('First prompt')).toHaveValue(
    /^The cart has no total\n\nResolve issue #2 \S+\n\nAdd one\./,
  );
  await app.dialog.getByRole('radio', { name: 'Claude' }).check();
  await app.shoot('start-from-issue');
  await app.button('Start').click();
  await turnEnds(1);
  const [{ cwd, branch }] = await app.sessions();
  expect(branch).toMatch(/^turnwise\/the-cart-has-no-total-/);

  await app.command('open a pull');
  await app.button('Choose files or turns').click();
  await app.dialog.getByRole('checkbox', { name: /notes\.txt/ }).uncheck();
  await app.dialog.getByLabel('Title', { exact: true }).fill('Give the cart a total');
  await app.dialog.getByLabel('Description').fill('It had none.');
  await app.shoot('land-request');
  await app.button('Push and open').click();
  await expect(app.dialog).toContainText('The pull request is open');
  await app.button('Close', app.dialog).click();
  const request = upstream.requests[1];
  expect(request).toMatchObject({
    title: 'Give the cart a total',
    body: `It had none.\n\nCloses #${issue}`,
    headRepository: fork,
  });
  expect(git(cwd, 'status', '--short')).toBe('?? notes.txt');
  await expect(row).toContainText('#3 · open');

  request.report('lint', 'SUCCESS');
  request.report('test', 'FAILURE', LOG);
  request.review('reviewer', 'CHANGES_REQUESTED');
  request.comment(
    'reviewer',
    'total.ts',
    1,
    'Count in cents. [[read total.ts]] [[write total.ts export const cents = 0;]]',
  );
  await app.command('closed sessions');
  await turnwise.json(['pr'], cwd);
  await expect(app.page.getByRole('region', { name: 'Needs you' })).toContainText('1 CI check failed');
  await app.shoot('request-needs-you');
  await row.getByRole('button').first().click();
  await app.button(/^#3 · 1 CI check failed/, header).click();
  await expect(app.dialog).toContainText('reviewer requested changes');
  await app.shoot('request');
  expect(await app.sessions()).toMatchObject([{ turnCount: 1, queue: [] }]);
  await app.button('Send the log to the agent').click();
  await turnEnds(2);
  const [, fix] = await turnwise.json(['list'], cwd);
  expect(fix.prompt).toContain('npm test\nError: no test for the total [[');

  await app.button(/^#3/, header).click();
  await app.button('Read them in the desk').click();
  const comment = app.desk.getByRole('note').filter({ hasText: 'Count in cents.' });
  await expect(comment).toContainText('Pull request · reviewer');
  await expect(app.button(/^Send to agent/)).toBeHidden();
  await app.shoot('request-comment');
  await comment.getByLabel('Send').click();
  await app.button(/^Send to agent/).click();
  await turnEnds(3);

  git(cwd, 'clean', '--force', 'notes.txt');
  await app.button('Land…', header).click();
  await expect(app.dialog.getByLabel('Pull request', { exact: true })).toBeChecked();
  await app.dialog.getByLabel('Commit message').fill('Test the total, in cents');
  await app.button('Push', app.dialog).click();
  await app.button('Close', app.dialog).click();

  push(fork, branch, { 'README.md': '# Shop\n\nTotals are in cents.\n' }, 'Say so');
  request.report('test', 'SUCCESS');
  request.review('reviewer', 'APPROVED');
  await app.button(/^#3/, header).click();
  await app.button('Pull changes…').click();
  await app.button('Pull', app.dialog).click();
  await expect.poll(() => readFiles(cwd)['README.md']).toContain('in cents');
  expect(await app.sessions()).toMatchObject([{ turnCount: 3 }]);

  await app.button('#3 · approved', header).click();
  await app.button('Squash and merge', app.dialog).click();
  await expect(row).toContainText('#3 · merged');
  await app.shoot('request-merged');
  expect(upstream.git('ls-tree', '--name-only', 'main')).toBe('README.md\ntotal.test.ts\ntotal.ts');
  expect([upstream.git('show', 'main:total.ts'), upstream.issue({ number: issue }).state]).toEqual([
    'export const cents = 0;',
    'CLOSED',
  ]);

  await app.button('Close and clean up').click();
  await expect(row).toHaveCount(0);
  await expect.poll(() => [existsSync(cwd), git(root, 'branch', '--format=%(refname:short)')]).toEqual([false, 'main']);
  await app.command('closed sessions');
  await expect(app.page.getByRole('list', { name: 'Closed sessions' })).toContainText('#3 · merged');
  expect(github.faults).toEqual([]);
  github.stop();
});

test('a session on a request shows comments on the lines that it has not changed', async ({ app }) => {
  const root = app.turnwise.repository({ 'README.md': '# Shop\n' });
  const { github, upstream, push } = await onGitHub(app.turnwise, root);
  const steps = Array.from({ length: 30 }, (_, index) => `step(${index + 1});\n`).join('');
  push(upstream, 'faster-search', { 'search.ts': steps }, 'Search faster');
  upstream.addRequest('Search faster', upstream, 'faster-search').comment('reviewer', 'search.ts', 15, 'Too slow.');
  await app.start();
  const { cwd } = await app.turnwise.json(['new', '--agent', 'shell', '--pr', '1'], root);
  await app.turnwise.json(['pr'], cwd);
  await app.sidebar.getByRole('button', { name: /^Search faster/ }).click();
  await app.button(/^#1/, app.page.locator('header')).click();
  await app.button('Read them in the desk').click();
  await expect(app.desk.getByRole('article', { name: 'search.ts' })).toContainText(
    /11 unchanged lines.*step\(15\);.*Too slow\..*step\(18\);12 unchanged lines/,
  );
  await app.shoot('request-comment-unchanged');
  github.stop();
});

test('what is unticked stays out of the description, and out of a second try of gh', async ({ app }) => {
  writeFiles(app.turnwise.home, IDENTITY);
  const root = app.turnwise.repository({ 'README.md': '# Shop\n' });
  const { github, upstream, fork } = await onGitHub(app.turnwise, root);
  await app.start();
  await app.host.openRepository(root);
  const session = await app.newShell();
  await app.turn(session, 'Add a', { 'a.txt': 'a\n' });
  await app.turn(session, 'Add b', { 'b.txt': 'b\n' });
  await app.turn(session, 'Note the password', { 'secret.txt': 'hunter2\n' });
  await app.command('open a pull');
  await expect(app.dialog.getByLabel('Description')).toHaveValue(/password/);
  await app.dialog.getByLabel('Title', { exact: true }).fill('Two letters');
  await app.button('Choose files or turns').click();
  const secret = app.dialog.getByRole('checkbox', { name: /secret\.txt/ });
  await secret.uncheck();
  for (const by of ['By turn', 'By file']) await app.dialog.getByLabel(by).check();
  await expect(secret).not.toBeChecked();
  await expect(app.dialog.getByLabel('Description')).not.toHaveValue(/password/);

  github.loginExpired = true;
  await app.button('Push and open').click();
  await app.button('Close', app.dialog).click();
  github.loginExpired = false;
  await app.button('pushed in part', app.page.locator('header')).click();
  await app.shoot('request-unopened');
  await app.button('Try gh again').click();
  await expect(app.dialog).toContainText('#1 Two letters');
  const [{ body, headRefName }] = upstream.requests;
  expect(body).not.toContain('password');
  expect(fork.git('ls-tree', '--name-only', headRefName)).toBe('README.md\na.txt\nb.txt');
  github.stop();
});

test("an update's conflict is settled in the view, and sessions are landed, searched and deleted", async ({ app }) => {
  writeFiles(app.turnwise.home, IDENTITY);
  const root = await app.startWithProject({ 'a.txt': 'old\n', '.gitignore': '.env\n' });
  const first = await app.newShell();
  await app.turn(first, 'Change a', { 'a.txt': 'mine\n' });
  writeFiles(root, { 'a.txt': 'theirs\n' });
  git(root, 'commit', '--all', '--message=Theirs');
  await app.command('update from');
  await app.button('Take theirs').click();
  await app.page.keyboard.type('mine and ');
  await app.shoot('update-conflicts');
  await app.button('Finish the update').click();
  await expect.poll(() => readFiles(first.cwd)['a.txt']).toBe('mine and theirs\n');

  await app.button('Land…', app.page.locator('header')).click();
  await app.dialog.getByLabel('Close the session afterwards').check();
  await app.button('Land and close').click();
  await expect(app.page.getByText('removed its worktree and branch')).toBeVisible();
  expect([readFiles(root)['a.txt'], git(root, 'branch', '--format=%(refname:short)')]).toEqual([
    'mine and theirs\n',
    'main',
  ]);

  const second = await app.newShell();
  await app.turn(second, 'Try b', { 'b.txt': 'b\n', '.env': 'KEY=1\n' });
  await app.turnwise.json(['close'], second.cwd);
  await app.command('closed sessions');
  const rows = app.page.getByRole('list', { name: 'Closed sessions' }).getByRole('listitem');
  await expect(rows).toHaveText([/Try b.*not landed.*worktree kept · \S+ KB/, /Change a.*landed.*worktree removed/]);
  await app.page.getByLabel('Search closed sessions').fill('try');
  await expect(rows).toHaveCount(1);
  await app.page.getByLabel('Search closed sessions').fill('not landed');
  await expect(rows).toHaveText([/Try b/]);
  await app.page.getByLabel('Search closed sessions').clear();
  await app.page.getByLabel('Select all that are listed').check();
  await app.shoot('closed-selected');
  await app.button('Delete…').click();
  await app.button('Delete', app.dialog).click();
  await expect(app.dialog).toContainText('“Try b” was kept. No commit holds .env.');
  await app.shoot('closed-delete');
  await app.dialog.getByLabel('I do not need what no commit holds').check();
  await app.button('Delete anyway').click();
  await expect(app.page.getByText('No closed sessions')).toBeVisible();
  expect(git(root, 'show', `turnwise/try-b-${second.id.slice(0, 6)}:b.txt`)).toBe('b');
});
