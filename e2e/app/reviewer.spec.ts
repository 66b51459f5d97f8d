import { expect } from '@playwright/test';
import { setUpAgentHome } from '../support/agent-homes';
import { writeFiles } from '../support/repository';
import { ScriptedModel } from '../support/scripted-model/model';
import { test } from './support/app';
import { Desk } from './support/desk';
import { needsRealAgents } from './support/platform';

needsRealAgents();

const CART = 'export function total(items: Item[]) {\n  return items.reduce((sum, item) => sum + item.price, 0);\n}\n';
const ANSWER = {
  summary: 'The discount works, but totals are no longer whole cents, and nothing tests it.',
  findings: [
    { path: 'cart.ts', line: 2, text: 'A price of 999 gives <b>899.1</b>. Round the total to whole cents.' },
    { path: 'cart.ts', line: 3, text: 'Name the discount rate.', optional: true },
    { path: 'cart.test.ts', line: 12, text: 'The plan asks for a test of the discount.' },
    { path: null, text: 'Mention the discount in the README.', optional: true },
  ],
};

let model;
test.beforeEach(async () => (model = await ScriptedModel.start()));
test.afterEach(() => model.close());

test('another agent reviews the changes, and its findings are sent or dismissed in the desk', async ({ app }) => {
  const { turnwise } = app;
  const root = turnwise.repository({ 'cart.ts': CART, 'PLAN.md': 'Totals stay in whole cents.\n' });
  Object.assign(turnwise.env, setUpAgentHome(turnwise.home, model.url, [root]));
  await app.start();
  const { id, cwd } = await turnwise.json(['new', '--agent', 'claude', '--repo', root]);
  const cli = (...args) => turnwise.json(['--session', id, ...args]);
  await cli('send', '--wait', `Add a discount [[sh sed -i 's/, 0);/, 0) * 0.9;/' cart.ts]]`);
  const { page } = app;
  const desk = new Desk(app);
  const card = page.getByRole('region', { name: 'Second opinion' });

  await app.command('second opinion');
  await expect(card.getByLabel('Criteria')).toBeFocused();
  await page.keyboard.type('Take 10% off.');
  await expect(card.getByRole('radio', { name: 'Claude Code' })).toBeChecked();
  await card.getByRole('radio', { name: 'Codex' }).check();
  await card.getByLabel('From a file').fill('PLANS.md');
  await page.keyboard.press('Enter');
  await expect(card.getByRole('alert')).toContainText('PLANS.md does not exist');

  model.onOneShot(() => '[[stall slow]]');
  await card.getByLabel('From a file').fill('PLAN.md');
  await app.button('Review the changes').click();
  await model.reached('slow');
  await expect(card).toContainText('Codex is reviewing 1 changed file');
  await app.shoot('reviewer-running');
  await app.command('Cancel the review');
  await expect(card).toContainText('was cancelled');

  model.onOneShot(() => [{ verb: 'say', text: JSON.stringify(ANSWER) }]);
  await app.button('Review the changes').click();
  await expect(card.getByRole('status')).toHaveText('2 gaps found, 2 optional remarks', { timeout: 60_000 });
  expect(model.asked.at(-1)).toContain('Take 10% off.\n\nTotals stay in whole cents.');
  await expect(card.getByLabel('Criteria')).toHaveValue('Take 10% off.');
  await card.scrollIntoViewIfNeeded();
  await app.shoot('reviewer-done');

  await app.button('Show in the desk').click();
  await desk.expectTitle('All changes');
  const unplaced = app.desk.getByRole('region', { name: 'Findings' }).getByRole('note');
  const onLines = desk.card('cart.ts').getByRole('note');
  await expect(onLines).toHaveText([/Finding · Codex.*<b>899\.1<\/b>/, /Optional · Codex/]);
  await expect(unplaced).toHaveText([/a test of the discount/, /README/]);
  await expect(desk.commentBar).toContainText('2 comments, 2 findings not picked');
  await app.shoot('reviewer-findings');

  await app.command('Dismiss all findings');
  await expect(app.desk.getByRole('note')).toHaveCount(0);
  await app.button('Undo').click();
  await onLines.last().getByLabel('Send').click();
  await app.button('Dismiss finding', unplaced.first()).click();
  await expect(desk.commentBar).toContainText('2 comments, 1 finding not picked');

  writeFiles(cwd, { 'cart.ts': `// Edited since\n${CART}` });
  await expect(unplaced).toHaveCount(3);
  await app.button(/^Send to agent/, desk.commentBar).click();
  await expect(unplaced).toHaveText([/README/]);
  await cli('wait');
  const heard = model.heard.join('\n');
  expect(heard).toMatch(/cart\.ts:2 \(the file has changed since\).*whole cents.*Name the discount rate/s);
  expect(heard).not.toMatch(/a test of the discount|Mention the discount/);
});

test('the next review is by the agent that made the last', async ({ app }) => {
  const { turnwise } = app;
  const root = turnwise.repository({ 'cart.ts': CART });
  Object.assign(turnwise.env, setUpAgentHome(turnwise.home, model.url, [root]));
  await app.start();
  const { id, cwd } = await turnwise.json(['new', '--agent', 'shell', '--repo', root]);
  writeFiles(cwd, { 'cart.ts': '' });
  model.onOneShot(() => [{ verb: 'say', text: JSON.stringify(ANSWER) }]);
  await turnwise.json(['--session', id, 'review', '--agent', 'codex']);
  await app.page.reload();
  await app.expectTerminalFocused();
  await app.command('second opinion');
  await expect(app.page.getByRole('radio', { name: 'Codex' })).toBeChecked();
  model.onOneShot(() => '[[stall again]]');
  await app.button('Review again').click();
  await expect(app.page.getByRole('region', { name: 'Second opinion' })).toContainText('Codex is reviewing');
});
