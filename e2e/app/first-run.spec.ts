import { expect } from '@playwright/test';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { git } from '../support/repository';
import { script } from '../support/script';
import { test } from './support/app';
import { IN_ELECTRON } from './support/host';

test('first run says how to install agents, and what is wrong with a folder @main', async ({ app }) => {
  const { home } = app.turnwise;
  const [plain, unborn] = ['plain', 'unborn'].map((name) => path.join(home, name));
  for (const folder of [plain, unborn]) mkdirSync(folder);
  git(unborn, 'init');
  await app.start();

  const claude = app.page.getByRole('listitem').filter({ hasText: 'Claude Code' });
  await expect(claude).toContainText('@anthropic-ai/claude-code');
  await app.shoot('first-run');
  await app.button('Copy command', claude).click();
  await expect.poll(() => app.host.readClipboard()).toContain('@anthropic-ai/claude-code');

  await app.host.openRepository(plain);
  await expect(app.page.getByText(/git init/)).toBeVisible();
  await app.shoot('open-repository');
  await app.host.openRepository(unborn);
  await expect(app.page.getByText(/no commit/)).toBeVisible();

  await app.host.openRepository(app.turnwise.repository());
  await expect(app.page.getByRole('heading', { name: 'Start a session in shop' })).toBeVisible();
  await app.shoot('no-session');
  await app.button('Closed sessions').click();
  await expect(app.page.locator('main :focus')).toContainText('No closed sessions');
  await app.shoot('no-closed-sessions');
});

test('a missing agent is found once it is installed, and its turns are labelled as estimated', async ({ app }) => {
  const { bin, data } = app.turnwise;
  writeFileSync(data.settings, JSON.stringify({ agents: { scribe: { name: 'Scribe', command: 'scribe' } } }));
  await app.startWithProject();

  await app.button('Codex', app.sidebar).click();
  await expect(app.dialog).toContainText('@openai/codex');
  await app.shoot('install-agent');
  await app.page.keyboard.press('Escape');

  await app.button('Scribe', app.sidebar).click();
  await app.button('Look again').click();
  await expect(app.dialog).toContainText('Scribe is still not on');
  script(path.join(bin, 'scribe'), 'echo ready\nwhile read line; do echo "$line" >> notes.txt; echo noted; done');
  await app.button('Look again').click();
  await expect(app.dialog).toBeHidden();

  await app.button('Scribe', app.sidebar).click();
  await expect(app.terminal).toContainText('ready');
  await app.enter('Buy milk');
  await expect(app.chip(1)).toHaveAccessibleName('Turn 1, +1 −0, estimated');
  await app.chip(1).click();
  await expect(app.desk).toContainText('estimated from terminal activity');
});

test('a malformed settings file is reported on the page', async ({ app }) => {
  writeFileSync(app.turnwise.data.settings, '{ "retentionDays": "long" }');
  await app.start();
  await expect(app.page.getByRole('alert')).toContainText('retentionDays');
  await app.shoot('settings-malformed');
});

test('with the desktop bridge, the native picker and menu drive the page', async ({ app }) => {
  test.skip(IN_ELECTRON, 'There the real bridge is in place.');
  const root = app.turnwise.repository();
  await app.start();
  await app.page.addInitScript((folder) => {
    const picks = [null, folder];
    window.desktop = {
      pickFolder: async () => picks.shift(),
      onShowSession: () => () => {},
      onShowProject: (listener) => ((window.showProject = listener), () => {}),
      onMenuCommand: (listener) => ((window.chooseFromMenu = listener), () => {}),
    };
  }, root);
  await app.page.reload();

  await app.button('Open a repository').click();
  await app.page.evaluate(() => window.chooseFromMenu('open-repository'));
  await expect(app.sidebar.getByRole('heading', { name: 'shop' })).toBeVisible();
  const { api } = await app.turnwise.connect();
  const { id } = await api.projects.add({ folder: app.turnwise.repository(undefined, 'blog') });
  await expect(app.sidebar.getByRole('heading')).toHaveCount(2);
  await expect(app.page.getByRole('heading', { name: 'Start a session in shop' })).toBeVisible();
  await app.page.evaluate((project) => window.showProject(project), id);
  await expect(app.page.getByRole('heading', { name: 'Start a session in blog' })).toBeVisible();
  await app.page.evaluate(() => window.chooseFromMenu('settings'));
  await expect(app.dialog).toHaveAccessibleName('Settings');
});
