// Follows docs/first-session.md. With TURNWISE_PICTURES naming a folder, also saves the manual's pictures there.
import { expect, type Locator } from '@playwright/test';
import os from 'node:os';
import path from 'node:path';
import { setUpAgentHome } from '../support/agent-homes';
import { GUARDED_COMMAND } from '../support/agent-profile';
import { git, readFiles, writeFiles } from '../support/repository';
import { ScriptedModel } from '../support/scripted-model/model';
import { test, type App } from './support/app';
import { needsRealAgents } from './support/platform';
import { STOREFRONT, TURNS } from './support/storefront';

needsRealAgents();

const [USERS, TESTS, ORDERS] = TURNS;
const TIDY = TURNS[8];

/** The least height at which the sidebar names its links. */
const WINDOW = { width: 1120, height: 720 };

const ALIAS_TEST = `const { paths } = require('./tsconfig.json').compilerOptions;
if (!paths) console.error("src/server.ts: cannot resolve '@/routes'");
process.exitCode = paths ? 0 : 1;
`;
const FILES = { ...STOREFRONT, 'check-imports.cjs': ALIAS_TEST };
const CHECKS = { checks: [{ name: 'imports', run: 'node check-imports.cjs' }] };

let model: ScriptedModel;
test.beforeEach(async () => void (model = await ScriptedModel.start()));
test.afterEach(() => model.close());

const row = (app: App, agent: string) => app.sidebar.getByRole('listitem').filter({ hasText: agent });

async function picture(app: App, name: string, part?: Locator) {
  const folder = process.env.TURNWISE_PICTURES;
  if (!folder) return;
  await app.page.mouse.move(0, 0);
  await expect(part ?? app.page.locator('body')).not.toContainText(os.tmpdir(), { useInnerText: true });
  await (part ?? app.page).screenshot({ path: path.join(folder, `${name}.png`), animations: 'disabled' });
}

test('the guide to a first session can be followed', async ({ app }) => {
  test.slow();
  const root = app.turnwise.repository(FILES);
  Object.assign(app.turnwise.env, setUpAgentHome(app.turnwise.home, model.url, [root]));
  writeFiles(app.turnwise.home, { '.gitconfig': '[user]\nname = Test\nemail = test@example.com\n' });
  await app.start();
  await app.page.setViewportSize(WINDOW);

  await app.host.openRepository(root);
  await expect(app.page.getByRole('heading', { name: 'Start a session in shop' })).toBeVisible();
  await expect(app.button('Claude', app.sidebar)).toBeVisible();
  await picture(app, 'open');

  await app.button('Claude', app.sidebar).click();
  await expect(row(app, 'Claude Code')).toContainText('idle', { timeout: 60_000 });
  await app.expectTerminalFocused();
  for (const [index, { prompt, steps, reply }] of [USERS, TESTS, TIDY, ORDERS].entries()) {
    model.on(prompt, [...steps, { verb: 'say', text: reply }]);
    await app.page.keyboard.type(prompt);
    await expect(app.terminal).toContainText(prompt);
    await app.page.keyboard.press('Enter');
    await expect(app.terminal).toContainText(reply);
    await expect(app.chip(index + 1)).toHaveAccessibleName(/^Turn \d+, \+\d+ −\d+$/);
  }

  const second = 'Add a dark theme';
  model.on(second, `[[write src/dark.css :root { color-scheme: dark }]] [[sh ${GUARDED_COMMAND} theme.ts]]`);
  await app.button('Codex', app.sidebar).click();
  await expect(row(app, 'Codex')).toContainText('idle', { timeout: 60_000 });
  const [claude, codex] = await app.sessions();
  await app.turnwise.json(['send', second], codex.cwd);
  await expect(row(app, 'Codex')).toContainText('wants permission', { timeout: 60_000 });
  await row(app, 'Claude Code').click();
  await expect(app.terminal).toContainText(ORDERS.reply);
  await picture(app, 'workspace');

  await app.chip(3).click();
  await expect(app.desk.getByRole('article').last()).toContainText('"moduleResolution": "node"');
  await picture(app, 'review-desk');

  await app.button('Undo this turn…').click();
  await expect(app.dialog.getByRole('listitem')).toHaveText([/src\/server\.ts/, /tsconfig\.json/]);
  await picture(app, 'undo', app.dialog);
  await app.button('Undo turn 3').click();
  await expect(app.chip(3)).toHaveAccessibleName(/undone$/);
  await expect(app.button('Oops')).toBeVisible();
  await expect(app.dialog).toBeHidden();
  await app.page.keyboard.press('Escape');
  await app.expectTerminalFocused();

  await app.button('Land…', app.page.locator('header')).click();
  await expect(app.dialog.getByLabel('Commit message')).toHaveValue(new RegExp(`${ORDERS.prompt}$`));
  await expect(app.dialog.getByLabel('Commit message')).not.toHaveValue(new RegExp(TIDY.prompt));
  await picture(app, 'land', app.dialog);
  await app.button('Squash and land').click();
  await expect(app.dialog).toBeHidden();
  expect(git(root, 'log', '--format=%s')).toBe(`${USERS.prompt}\nStart`);
  expect(readFiles(root)).toEqual(readFiles(claude.cwd));
  expect(readFiles(root)['tsconfig.json']).toBe(STOREFRONT['tsconfig.json']);

  await app.command('Close session');
  await app.dialog.getByLabel('Also remove the worktree').check();
  await app.button('Close session', app.dialog).click();
  await expect(row(app, 'Claude Code')).toBeHidden();
  await app.button(/^Closed sessions/).click();
  await expect(app.page.getByRole('main')).toContainText(USERS.prompt);
});

test('a check fails as the page on verification shows', async ({ app }) => {
  const root = app.turnwise.repository({ ...FILES, '.turnwise.json': JSON.stringify(CHECKS) });
  Object.assign(app.turnwise.env, setUpAgentHome(app.turnwise.home, model.url, [root]));
  await app.start();
  await app.page.setViewportSize(WINDOW);
  await app.host.openRepository(root);
  await app.button('Claude', app.sidebar).click();
  await expect(row(app, 'Claude Code')).toContainText('idle', { timeout: 60_000 });
  await app.shortcut('D');
  await app.button('Trust these commands').click();
  await expect(app.button('Run now')).toBeVisible();

  model.on(TIDY.prompt, [...TIDY.steps, { verb: 'say', text: TIDY.reply }]);
  await app.turnwise.json(['send', '--wait', TIDY.prompt], (await app.sessions())[0].cwd);
  await expect(app.page.getByRole('region', { name: 'Checks', exact: true })).toContainText('cannot resolve');
  await picture(app, 'verify');
});
