import { expect } from '@playwright/test';
import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { setUpAgentHome } from '../support/agent-homes';
import { readFiles, writeFiles } from '../support/repository';
import { ScriptedModel } from '../support/scripted-model/model';
import { test, type App } from './support/app';
import { Desk } from './support/desk';
import { needsRealAgents } from './support/platform';

needsRealAgents();

/** Fails unless the total is 42, and waits for as long as the file `hold` exists in the home folder. */
const TEST_SCRIPT = `const fs = require('node:fs');
const total = fs.readFileSync('total.txt', 'utf8').trim();
console.log('<Cart> adds up two items');
(function finish() {
  if (fs.existsSync(require('node:os').homedir() + '/hold')) return setTimeout(finish, 50);
  if (total === '42') return console.log('1 test passed');
  console.log('AssertionError: expected ' + total + ' to be 42');
  process.exitCode = 3;
})();
`;
const SHOP = { 'test.cjs': TEST_SCRIPT, 'total.txt': '42\n' };
const CHECKS = [
  { name: 'syntax', run: 'node --check test.cjs' },
  { name: 'test', run: 'node test.cjs' },
];
const config = (contents) => ({ '.turnwise.json': JSON.stringify(contents) });

const card = (app: App, name: string) => app.page.getByRole('region', { name, exact: true });
const check = (app: App, name: string) => app.page.getByRole('listitem', { name, exact: true });

test('checks are adopted, mended and trusted, and their results show wherever the work does @main', async ({ app }) => {
  const root = await app.startWithProject(SHOP);
  const session = await app.newShell();
  const checks = card(app, 'Checks');
  const hold = path.join(app.turnwise.home, 'hold');

  await app.shortcut('D');
  await expect(checks).toContainText('its files suggest none');
  await app.shoot('verify-nothing');
  await app.page.keyboard.press('Escape');
  await app.expectTerminalFocused();

  writeFiles(root, { 'package.json': JSON.stringify({ scripts: { build: 'tsc', test: 'node test.cjs' } }) });
  await app.command('Verify the work');
  await checks.getByRole('checkbox', { name: /^build/ }).uncheck();
  await app.shoot('verify-suggested');
  await app.button('Use 1 check').click();
  await expect(check(app, 'test')).toContainText('not run');
  expect(JSON.parse(readFiles(root)['.turnwise.json']).checks.map(({ name }) => name)).toEqual(['test']);

  writeFiles(root, { '.turnwise.json': '{\n  "checks": [\n    { "name": "test" "run": "true" }\n  ]\n}\n' });
  await expect(checks.getByRole('alert')).toContainText(/line 3/i);
  await expect(app.button('Run now')).toBeHidden();
  await app.shoot('verify-malformed');

  // An untrusted command is shown whole, and does not run after a turn.
  const sly = { name: 'lint', run: 'echo ran > ran.txt #\u202Etnil\u200B\nls' };
  writeFiles(root, config({ setup: 'npm ci', checks: [sly] }));
  await app.button('Terminal').first().click();
  await expect(app.button('See the commands')).toBeVisible();
  await app.turn(session, 'Add notes', { 'notes.txt': 'one\n' });
  await expect(app.sidebar).toContainText('checks are not trusted');
  await app.shoot('verify-needs-trust');
  await app.button('Not now').click();
  await expect(app.button('See the commands')).toBeHidden();
  await app.command('Trust the project');
  await expect(checks.getByRole('listitem')).toContainText(['npm ci', '#U+202EtnilU+200B\\nls']);
  await app.shoot('verify-untrusted');
  expect(existsSync(path.join(session.cwd, 'ran.txt'))).toBe(false);

  writeFiles(root, config({ checks: CHECKS }));
  await expect(checks.getByRole('listitem')).toContainText(CHECKS.map(({ run }) => run));
  await app.button('Trust these commands').click();
  await expect(app.button('Run now')).toBeVisible();
  await expect(checks.getByRole('switch')).toBeHidden();

  writeFiles(app.turnwise.home, { hold: '' });
  await app.button('Run now').click();
  await expect(check(app, 'test').getByRole('log')).toHaveText('<Cart> adds up two items');
  await expect(app.chip(1)).toHaveAccessibleName(/checks running$/);
  await app.shoot('verify-running');
  await expect(app.button('Cancel')).toBeFocused();
  await app.page.keyboard.press('Enter');
  await expect(check(app, 'test')).toContainText('not run');
  await expect(app.chip(1)).toHaveAccessibleName(/checks unfinished$/);
  rmSync(hold);

  await app.shortcut('D');
  await app.turn(session, 'Add a discount', { 'total.txt': '41\n' });
  await expect(app.chip(2)).toHaveAccessibleName('Turn 2, +1 −1, checks failed');
  await expect(app.sidebar).toContainText('checks fail');
  await app.shortcut('L');
  await expect(app.dialog).toContainText('The check "test" is failing.');
  await app.shoot('verify-landing');
  await app.button('See the checks').click();
  await expect(check(app, 'test').getByRole('log')).toContainText('expected 41 to be 42');
  await expect(card(app, 'Verify')).toBeFocused();
  await expect(app.chip(1)).toHaveAccessibleName(/checks unfinished$/);
  await app.shortcut('D');

  await app.turn(session, 'Make it pass', { 'test.cjs': TEST_SCRIPT.replace("=== '42'", "=== '41'") });
  await expect(app.chip(3)).toHaveAccessibleName('Turn 3, +1 −1, passes only with changed tests');
  await expect(app.sidebar).toContainText('passes only with changed tests');
  await app.shoot('verify-changed-tests-bar');
  await app.shortcut('L');
  await expect(app.dialog).toContainText('This work passes only with changed tests.');
  await app.button('See the checks').click();
  await expect(check(app, 'test')).toContainText('passes only with changed tests');
  await app.shoot('verify-changed-tests-card');
  await app.button('See the changed tests').click();
  await expect(app.dialog.getByRole('region', { name: 'test.cjs' })).toContainText("total === '41'");
  await expect(app.dialog.getByRole('log')).toContainText('expected 41 to be 42');
  await app.shoot('verify-changed-tests');
  await app.button('Accept these changes').click();
  await expect(app.dialog).toBeHidden();
  await app.shortcut('D');
  await expect(app.chip(3)).toHaveAccessibleName('Turn 3, +1 −1, checks passed');
  await expect(app.sidebar).toContainText('checks pass');
  for (const n of [1, 2, 3]) expect(await app.chip(n).evaluate((chip) => chip.scrollWidth - chip.clientWidth)).toBe(0);

  writeFiles(session.cwd, { 'total.txt': '40\n' });
  await expect(app.chip(3)).toHaveAccessibleName(/checks stale$/);
  await expect(app.sidebar).toContainText('checks are stale');
  await app.chip(3).hover();
  await expect(app.page.getByRole('tooltip')).toContainText('test is stale');
  await app.shortcut('D');
  await expect(check(app, 'test')).toContainText('stale · had passed · exit 0');
  await app.shoot('verify-stale');

  const desk = new Desk(app);
  await app.chip(2).click();
  await expect(check(app, 'test')).toContainText('failed · exit 3');
  await expect(check(app, 'test').getByRole('log')).toContainText('expected 41 to be 42');
  await expect(check(app, 'syntax').getByRole('log')).toBeHidden();
  await app.shoot('verify-desk-failed');
  await expect(desk.entries).toContainText(['Commands trusted', 'Trust lost', 'Add notes', 'Commands trusted']);
  await desk.entries.filter({ hasText: 'Commands trusted' }).last().click();
  await expect(app.desk).toContainText('node --check test.cjs, node test.cjs');
  await app.shoot('verify-desk-event');
});

test('an edit to the settings of a check is flagged, and a missing command is no failure', async ({ app }) => {
  const root = await app.startWithProject({
    ...SHOP,
    ...config({ checks: [{ name: 'lint', run: 'no-such-linter' }] }),
  });
  await app.turnwise.json(['trust'], root);
  const session = await app.newShell();
  await app.turn(session, 'Relax the linter', { '.eslintignore': '*\n' });
  await expect(app.chip(1)).toHaveAccessibleName(/edited the checks, the worktree is not set up$/);
  await expect(app.button('Find the turn that broke it')).toBeHidden();
  await app.chip(1).click();
  await expect(app.desk.getByRole('list', { name: 'Edits to the checks' })).toContainText('.eslintignore');
  await app.shoot('verify-desk-flag');
});

test('a long command goes below a long name, at full width', async ({ app }) => {
  const name = 'a very long check name for the integration suite of the whole shop';
  const run = `echo ${'packages/shop/long '.repeat(12)}`.trim();
  const root = await app.startWithProject(SHOP);
  writeFiles(root, config({ checks: [...CHECKS, { name, run }] }));
  await app.newShell();
  await app.turnwise.run(['trust'], root);
  await app.shortcut('D');
  await app.button('Run now').click();
  const row = check(app, name);
  await expect(row).toContainText('passed');
  await app.shoot('verify-long');
  expect((await row.locator('code').boundingBox()).width).toBeGreaterThan((await row.boundingBox()).width / 2);
});

let model: ScriptedModel;
test.beforeEach(async () => void (model = await ScriptedModel.start()));
test.afterEach(() => model.close());

test('an agent is asked to check, sent its failures, held by the gate, and handed back to the user', async ({
  app,
}) => {
  test.slow();
  const root = app.turnwise.repository({ ...SHOP, ...config({ checks: CHECKS }) });
  Object.assign(app.turnwise.env, setUpAgentHome(app.turnwise.home, model.url, [root]));
  await app.start();
  await app.host.openRepository(root);
  await app.button('Claude', app.sidebar).click();
  await expect(app.sidebar).toContainText(/idle.*checks are not trusted/, { timeout: 60_000 });
  const toggle = app.page.getByRole('checkbox', { name: /^Ask the agent to run the checks/ });
  const heard = (text: string) => model.heard.findLast((prompt) => prompt.includes(text));

  await app.button('See the commands').click();
  await expect(card(app, 'Self-check')).toContainText('needs trusted checks');
  await app.button('Trust these commands').click();
  await expect(toggle).toBeChecked();
  model.on('Add a discount', '[[sh echo 41 > total.txt]] [[say All tests pass.]]');
  await card(app, 'Self-check').getByLabel('Prompt').fill('Add a discount');
  await app.page.keyboard.press('ControlOrMeta+Enter');
  await expect(app.chip(1)).toHaveAccessibleName(/checks failed$/, { timeout: 60_000 });
  expect(heard('Add a discount')).toContain('node test.cjs');

  await app.shortcut('D');
  await app.page.getByRole('switch', { name: 'Gate' }).click();
  await expect(app.page.getByRole('switch', { name: 'Gate' })).toBeChecked();
  model.on('Fix the failing check', '[[say It looks right to me.]]');
  await app.button('Send failures to the agent').click();
  await expect(app.button('See the checks')).toBeVisible({ timeout: 60_000 });
  expect(heard('Fix the failing check')).toContain('expected 41 to be 42');
  await expect(app.sidebar).toContainText('the gate stopped');
  await app.shoot('verify-gate-stopped');
  await app.button('See the checks').click();
  await expect(card(app, 'Checks')).toContainText('twice changed nothing');
  await app.shoot('verify-gate-stopped-tab');

  model.on('Look at the rounding', '[[sh echo 43 > total.txt]]');
  model.on('Fix the failing check', '[[hold fix]] [[sh echo 42 > total.txt]]');
  await app.command('Queue a prompt');
  await app.dialog.getByLabel('Prompt').fill('Look at the rounding');
  await app.dialog.getByRole('checkbox').check();
  await app.shoot('verify-queue');
  await app.button('Queue').click();
  await model.reached('fix');
  expect(heard('Look at the rounding')).toContain('node test.cjs');
  await app.shortcut('D');
  await expect(card(app, 'Checks')).toContainText('block 1 of 8');
  await expect(check(app, 'test').getByRole('log')).toContainText('expected 43 to be 42');
  await app.shoot('verify');
  model.release('fix');
  await expect(app.sidebar).toContainText('checks pass');
  await expect(card(app, 'Checks')).not.toContainText('block 1');

  await app.command('Turn the gate off');
  await app.shortcut('G');
  await expect(new Desk(app).entries).toContainText(['Gate turned on', 'Gate stopped', 'Gate turned off']);

  await app.button('New session with options').click();
  await app.dialog.getByLabel('First prompt').fill('Tidy the cart');
  await toggle.check();
  await app.shoot('verify-new-session');
  await app.button('Start').click();
  await expect.poll(() => heard('Tidy the cart'), { timeout: 60_000 }).toContain('node test.cjs');
});
