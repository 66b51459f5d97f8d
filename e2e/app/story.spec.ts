import { expect } from '@playwright/test';
import { setUpAgentHome } from '../support/agent-homes';
import { GUARDED_COMMAND } from '../support/agent-profile';
import { git, readFiles, writeFiles } from '../support/repository';
import { ScriptedModel } from '../support/scripted-model/model';
import { test, type App } from './support/app';
import { needsRealAgents } from './support/platform';
import { STOREFRONT, TURNS } from './support/storefront';

needsRealAgents();

let model: ScriptedModel;
test.beforeEach(async () => void (model = await ScriptedModel.start()));
test.afterEach(() => model.close());

async function openStorefront(app: App): Promise<string> {
  const root = app.turnwise.repository(STOREFRONT);
  Object.assign(app.turnwise.env, setUpAgentHome(app.turnwise.home, model.url, [root]));
  await app.start();
  await app.host.openRepository(root);
  return root;
}

const row = (app: App, text: string) => app.sidebar.getByRole('listitem').filter({ hasText: text });

async function startWithPrompt(app: App, agent: string, name: string, prompt: string) {
  await app.button('New session with options').click();
  await app.dialog.getByRole('radio', { name: agent }).check();
  await app.dialog.getByLabel('Name').fill(name);
  await app.dialog.getByLabel('First prompt').fill(prompt);
  await app.shoot('new-session');
  await app.button('Start').click();
  await expect(app.page.getByRole('heading', { level: 1 })).toHaveText(name);
}

test('Claude Code takes eleven prompts; turn 9 alone is undone, and Oops brings it back @main', async ({ app }) => {
  test.slow();
  const root = await openStorefront(app);
  await app.button('Claude', app.sidebar).click();
  await expect(row(app, 'Claude Code')).toContainText('idle', { timeout: 60_000 });
  await app.expectTerminalFocused();
  const [{ cwd, branch }] = await app.sessions();
  expect(git(cwd, 'branch', '--show-current')).toBe(branch);

  for (const [index, { prompt, steps, reply }] of TURNS.entries()) {
    const n = index + 1;
    if (n === 7) writeFiles(cwd, { 'README.md': '# Shop\n\nEdited by hand.\n' });
    model.on(prompt, [...steps, { verb: 'say', text: reply }]);
    await app.page.keyboard.type(prompt);
    await expect(app.terminal).toContainText(prompt);
    await app.page.keyboard.press('Enter');
    await expect(app.terminal).toContainText(reply);
    await expect(app.chip(n)).toHaveAccessibleName(n === 5 ? 'Turn 5, no changes' : /^Turn \d+, \+\d+ −\d+$/);
  }
  await expect(app.page.getByRole('heading', { level: 1 })).toHaveText(TURNS[0].prompt);
  await expect(app.chip(3)).toBeHidden();
  const afterEleven = readFiles(cwd);
  expect(afterEleven['tsconfig.json']).toContain('"node"');

  // Other agents are at work in other worktrees meanwhile, and do not stand in the way of a restore.
  model.on('Retry failed webhooks', '[[sh seq 24 > retry.txt]] [[hold webhooks]]');
  await startWithPrompt(app, 'Codex', 'Retry payment webhooks', 'Retry failed webhooks with a backoff');
  await expect(row(app, 'Codex')).toContainText('working', { timeout: 60_000 });
  model.on(
    'Add a dark theme',
    `[[write src/dark.css :root { color-scheme: dark }]] [[sh ${GUARDED_COMMAND} theme.ts]]`,
  );
  await startWithPrompt(app, 'OpenCode', 'Dark mode for checkout', 'Add a dark theme to the checkout page');
  await expect(row(app, 'OpenCode')).toContainText('wants permission', { timeout: 90_000 });
  await app.shoot('permission');
  await row(app, 'Claude Code').click();
  await expect(app.terminal).toContainText(TURNS[10].reply);
  await app.shoot('workspace');

  await app.button('+3 earlier').click();
  await expect(app.page.getByRole('option')).toHaveText(TURNS.map(({ prompt }) => new RegExp(prompt.replace('?', ''))));
  await app.shoot('earlier');
  await app.enter('tsconfig');
  await expect(app.desk.getByRole('heading', { name: `Turn 9 · ${TURNS[8].prompt}` })).toBeVisible();
  await expect(app.desk.getByRole('region', { name: 'Reply' })).toContainText(TURNS[8].reply);
  await expect(app.desk.getByRole('article')).toHaveText([/src\/server\.ts/, /tsconfig\.json/]);
  await expect(app.desk.getByRole('article').last()).toContainText('"moduleResolution": "node"');
  await app.desk.getByRole('heading', { name: /^Turn 9/ }).hover();
  await app.shoot('review-desk');

  await app.button('Undo this turn…').click();
  await expect(app.dialog.getByRole('listitem')).toHaveText([/src\/server\.ts/, /tsconfig\.json/]);
  await app.shoot('undo');
  await app.button('Undo turn 9').click();
  await expect(app.chip(9)).toHaveAccessibleName(/undone$/);
  const { 'tsconfig.json': tsconfig, 'src/server.ts': server } = STOREFRONT;
  expect(readFiles(cwd)).toEqual({ ...afterEleven, 'tsconfig.json': tsconfig, 'src/server.ts': server });
  expect(readFiles(cwd)['README.md']).toContain('Edited by hand');
  await app.shoot('undone');

  await app.button('Oops').click();
  await expect(app.dialog).toContainText('2 files will change');
  await app.shoot('oops');
  await app.button('Reverse it').click();
  await expect(app.chip(9)).not.toHaveAccessibleName(/undone$/);
  expect(readFiles(cwd)).toEqual(afterEleven);

  await app.button(/^Needs you/).click();
  await expect(app.page.getByRole('heading', { level: 1 })).toHaveText('Dark mode for checkout');
  expect(readFiles(root)).toEqual(STOREFRONT);
  expect(git(root, 'status', '--porcelain')).toBe('');
});

test('Esc in the terminal interrupts a turn, Esc on the desk does not, and a failed turn says why', async ({ app }) => {
  await openStorefront(app);
  await app.button('Claude', app.sidebar).click();
  await expect(row(app, 'Claude Code')).toContainText('idle', { timeout: 60_000 });

  await app.enter('[[write a.txt half]] [[hold first]] [[write b.txt more]] [[hold second]]');
  await model.reached('first');
  await app.shortcut('G');
  await expect(app.desk.getByRole('listbox')).toBeFocused();
  await app.page.keyboard.press('Escape');
  await app.expectTerminalFocused();
  model.release('first');
  await expect(app.chip(1)).toHaveAccessibleName('Turn 1, +2 −0, running');
  await model.reached('second');
  await app.page.keyboard.press('Escape');
  await expect(app.chip(1)).toHaveAccessibleName('Turn 1, +2 −0, interrupted');

  await app.enter('[[fail 400]]');
  await expect(app.chip(2)).toHaveAccessibleName('Turn 2, no changes, failed');
  await app.chip(2).click();
  await expect(app.desk.getByRole('list', { name: 'Labels' })).toContainText('Scripted failure');
  await app.shoot('failed');
});
