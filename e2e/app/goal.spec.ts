import { expect } from '@playwright/test';
import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { setUpAgentHome } from '../support/agent-homes';
import { verdict } from '../support/evaluator';
import { ScriptedModel } from '../support/scripted-model/model';
import { test } from './support/app';
import { needsRealAgents } from './support/platform';

needsRealAgents();

let model: ScriptedModel;
test.beforeEach(async () => void (model = await ScriptedModel.start()));
test.afterEach(() => model.close());

const CONDITION = 'The cart applies <b>discount codes</b>, and an expired code is refused with a message.';
const MISSING = 'src/cart.ts applies a code, but nothing looks at its date, so an expired one is accepted.';
const SLOW = { timeout: 60_000 };

test('a goal is set, runs, pauses, goes on, is met and is cleared', async ({ app }) => {
  test.slow();
  const root = app.turnwise.repository();
  Object.assign(app.turnwise.env, setUpAgentHome(app.turnwise.home, model.url, [root]));
  await app.start();
  await app.host.openRepository(root);
  const { page } = app;
  await app.button('Claude', app.sidebar).click();
  await expect(app.sidebar.getByRole('listitem')).toContainText('idle', SLOW);
  const card = page.getByRole('region', { name: 'Goal', exact: true });
  const strip = page.getByRole('region', { name: 'Goal status' });

  await app.button('Verify').click();
  await app.button('Choose the evaluator…').click();
  await app.dialog.getByLabel("Evaluator's agent").selectOption('codex');
  await app.dialog.getByLabel("Evaluator's model").fill('judge-1');
  await app.shoot('goal-settings');
  await app.button('Save').click();
  await expect(app.dialog).toBeHidden();
  const { evaluator } = JSON.parse(readFileSync(app.turnwise.data.settings, 'utf8'));
  expect(evaluator).toEqual({ agent: 'codex', model: 'judge-1' });

  model.on('Goal: The cart', '[[write cart.ts codes]]');
  model.on('Not met yet', '[[hold second]] [[say Expired codes are refused.]]');
  model.onOneShot((prompt) => verdict(prompt, false, MISSING));
  await app.button('Set a goal…', card).click();
  await app.dialog.getByLabel('Condition').fill('x'.repeat(4001));
  await expect(app.dialog.getByRole('alert')).toContainText('at most 4,000 characters');
  await expect(app.button('Start')).toBeDisabled();
  await app.dialog.getByLabel('Condition').fill(CONDITION);
  await app.dialog.getByLabel('Stop after').fill('5');
  await app.shoot('goal-dialog');
  await app.button('Start').click();
  await model.reached('second');
  for (const text of [CONDITION, 'Goal running', 'Turns used 1 of 5', MISSING]) await expect(card).toContainText(text);
  await app.shoot('goal-running');

  model.onOneShot(() => '[[say Looks good to me!]]');
  model.release('second');
  await expect(card).toContainText('unusable', SLOW);
  await app.shoot('goal-paused');
  await app.button('Terminal').click();
  await expect(strip).toContainText('Goal paused');
  await app.shoot('goal-strip');

  model.on('Go on with the goal', '[[write expiry.ts dates]]');
  model.onOneShot((prompt) => verdict(prompt, true, 'An expired code is now refused.'));
  await app.button('Continue', strip).click();
  await app.expectTerminalFocused();
  await expect(strip).toContainText('Goal met', SLOW);
  await app.button(/^Goal met/, strip).click();
  await expect(card).toContainText('An expired code is now refused.');
  await app.shoot('goal-met');
  const [session] = await app.turnwise.json<{ cwd: string }[]>(['sessions']);
  rmSync(path.join(session!.cwd, 'expiry.ts'));
  for (const text of ['Goal not met', 'It was met, but']) await expect(card).toContainText(text, SLOW);
  await app.shoot('goal-not-met');
  await app.command('Clear the goal');
  await expect(card).toContainText('No goal is set.');
});
