import { expect } from '@playwright/test';
import { setUpAgentHome } from '../support/agent-homes';
import { readFiles, writeFiles } from '../support/repository';
import { ScriptedModel } from '../support/scripted-model/model';
import { test } from './support/app';
import { needsRealAgents } from './support/platform';

needsRealAgents();

let model: ScriptedModel;
test.beforeEach(async () => void (model = await ScriptedModel.start()));
test.afterEach(() => model.close());

const REPLY = [
  '## The total',
  'It is in `total.ts:1`, and **the tests pass**. See [the plan](https://example.com/plan).',
  '![pixel](https://example.com/pixel.png) <img src=x onerror=alert(1)> [run](javascript:alert(1))',
  '```ts\nexport const total = 0;\n```',
  '- Cents are exact.\n- Tax comes later.',
  `| Item | Price |\n| - | - |\n| Tea | ${'3, and more with milk. '.repeat(30)}|`,
].join('\n\n');

test('a turn is read in full, forked, tried again and handed over', async ({ app }) => {
  test.slow();
  const { turnwise } = app;
  const root = turnwise.repository({
    '.turnwise.json': JSON.stringify({ checks: [{ name: 'test', run: 'sh test.sh' }] }),
    'test.sh': 'echo "1 test failed"; exit 1\n',
  });
  Object.assign(turnwise.env, setUpAgentHome(turnwise.home, model.url, [root]));
  writeFiles(turnwise.home, { '.profile': `export PATH='${turnwise.env.PATH}'\n` });
  model.on('Add a total', [
    { verb: 'write', path: 'total.ts', text: 'export const total = 0;\n' },
    { verb: 'sh', command: 'sh test.sh' },
    { verb: 'say', text: REPLY },
  ]);
  model.on('Add a tax', '[[write tax.ts 19]]');
  model.on('Add a lower tax', '[[write tax.ts 7]]');
  model.on('Take over', '[[sh echo 1 > taken]]');
  await app.start();
  const { id, cwd } = await turnwise.json(['new', '--agent', 'claude', '--name', 'Totals'], root);
  for (const prompt of ['Add a total', 'Add a tax']) await turnwise.json(['send', '--wait', prompt], cwd);
  const requests = [];
  app.page.on(
    'request',
    (request) => request.url().startsWith(new URL(app.url).origin) || requests.push(request.url()),
  );
  const show = async (n) => {
    await app.sidebar.getByRole('button', { name: /^Totals(?! \(fork)/ }).click();
    await app.chip(n).click();
  };
  const choose = async (name) => {
    await app.button('Continue another way').click();
    await app.page.getByRole('menuitem', { name }).click();
  };

  await show(1);
  const [reply, steps] = ['Reply', 'Steps'].map((name) => app.desk.getByRole('region', { name }));
  await expect(reply.locator('strong')).toHaveText('the tests pass');
  await expect(steps).toContainText('The agent’s last run of “test” failed.');
  await steps.getByRole('button', { name: /sh test\.sh.*exit 1/ }).click();
  await expect(steps.getByRole('log')).toHaveText('1 test failed');
  await app.button('Show all', reply).click();
  await expect(reply.locator('pre span[style*=color]').first()).toHaveText('export');
  await expect(reply).toContainText('<img src=x onerror=alert(1)>');
  expect(await reply.locator('[href], img').evaluateAll((all) => all.map((one) => one.getAttribute('href')))).toEqual([
    'https://example.com/plan',
    'https://example.com/pixel.png',
  ]);
  await app.shoot('turn-in-full');
  await app.button('total.ts:1', reply).click();
  await expect(app.page.locator('.cm-content')).toContainText('export const total');
  expect(requests).toEqual([]);

  await show(1);
  await choose('Fork from here…');
  await app.shoot('fork');
  await app.button('Fork', app.dialog).click();
  await expect(app.button('fork · own conversation')).toBeVisible({ timeout: 60_000 });
  await expect(app.turnBar.getByRole('button', { name: /^Turn / })).toHaveCount(1);

  await turnwise.json(['send', '--wait', '[[write later.ts 1]]'], cwd);
  await show(2);
  await choose('Try again…');
  await expect(app.dialog.getByLabel('Prompt')).toHaveValue('Add a tax');
  await app.dialog.getByLabel('Prompt').fill('Add a lower tax');
  await app.shoot('try-again');
  await app.button('Start 1 attempt').click();
  await expect(app.page.getByRole('columnheader').filter({ hasText: /\w/ })).toContainText(['Original', 'Claude']);
  const attempt = async () => (await app.sessions()).find((one) => one.taskId && one.id !== id);
  await expect.poll(attempt, { timeout: 60_000 }).toMatchObject({ turnCount: 2, state: 'idle' });
  expect([readFiles((await attempt()).cwd)['tax.ts'], readFiles(cwd)['tax.ts']]).toEqual(['7\n', '19\n']);
  const table = app.page.getByRole('table', { name: 'Comparison' });
  await expect(table).toContainText('At turn 2 of 3');
  await expect(table.getByRole('row', { name: /^Changes/ }).getByRole('cell')).toHaveText([/in 1 file$/, /in 1 file$/]);
  await expect(table.getByRole('row', { name: /^Time/ }).getByRole('cell')).toHaveText([/in 1 turn$/, /in 1 turn$/]);
  await app.shoot('try-again-compared');
  await app.button('Keep this one…').last().click();
  await expect(app.dialog).toContainText('lacks the 1 turn that the original has after turn 2');
  await app.shoot('try-again-keep');
  await app.button('Cancel', app.dialog).click();

  await show(2);
  await choose('Hand over to another agent…');
  await expect(app.dialog.getByLabel('Brief')).toHaveValue(/> Add a total[^]*> Add a tax/);
  await app.shoot('hand-over');
  await app.dialog.getByLabel('Brief').fill('Mind the cents.');
  await app.dialog.getByLabel('Next prompt').fill('Take over');
  await app.button('Hand over', app.dialog).click();
  await expect(app.button('fork · briefed')).toBeVisible({ timeout: 60_000 });
  await expect.poll(() => model.lastRequest.codex, { timeout: 60_000 }).toContain('Mind the cents.');
  const found = async (text) => (await turnwise.json(['search', text])).map(({ excerpt }) => excerpt);
  await expect.poll(() => found('take over')).toEqual(['Take over']);
  expect(await found('mind cents')).toEqual([]);
});

test('a conversation from a plain terminal is picked for a new session', async ({ app }) => {
  test.slow();
  const { turnwise } = app;
  const root = turnwise.repository({ 'a.txt': 'a\n' });
  Object.assign(turnwise.env, setUpAgentHome(turnwise.home, model.url, [root]));
  writeFiles(turnwise.home, { '.profile': `export PATH='${turnwise.env.PATH}'\n` });
  await app.start();
  // A session in the checkout that is then deleted leaves what a plain terminal would.
  const { id } = await turnwise.json(['new', '--agent', 'claude', '--no-worktree'], root);
  for (const command of [['send', '--wait', 'Remember the heron.'], ['close'], ['delete']])
    await turnwise.json([...command, '--session', id], root);

  await app.command('New session with options');
  await app.button('Continue a conversation…').click();
  const found = app.dialog.getByRole('option', { name: /Remember the heron/ });
  await expect(found).toContainText('Claude', { timeout: 60_000 });
  await app.shoot('earlier-conversations');
  await found.click();
  await expect(app.dialog).toContainText('Continues “Remember the heron.”');
  await app.dialog.getByLabel('First prompt').fill('Which bird was it?');
  await app.shoot('continue-conversation');
  await app.dialog.locator('[type=submit]').click();
  await expect.poll(() => model.lastRequest.claude, { timeout: 60_000 }).toMatch(/the heron[^]*Which bird/);
});
