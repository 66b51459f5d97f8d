import { expect } from '@playwright/test';
import { execFileSync } from 'node:child_process';
import { chmodSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import which from 'which';
import { git, readFiles, writeFiles } from '../support/repository';
import { script } from '../support/script';
import { test } from './support/app';

const SLOW = { timeout: 60_000 };
const VITE = path.join(import.meta.dirname, '../../node_modules/vite/bin/vite.js');
const MONOREPO = {
  '.gitignore': 'node_modules\n.env\n',
  '.npmrc': 'offline=true\naudit=false\nfund=false\nupdate-notifier=false\nignore-scripts=true\n',
  'package.json': JSON.stringify({
    workspaces: ['packages/*'],
    scripts: { test: `node -e "require('cart')"` },
  }),
  // With no network, a workspace lends the real Vite.
  'packages/vite/package.json': '{ "name": "vite", "bin": { "vite": "bin.mjs" } }',
  'packages/vite/bin.mjs': `#!/usr/bin/env node\nimport ${JSON.stringify(VITE)};\n`,
  'packages/cart/package.json': '{ "name": "cart" }',
  'packages/cart/index.js': '',
  'packages/web/package.json': '{ "name": "web", "scripts": { "dev": "vite" } }',
  'packages/web/index.html':
    '<html lang="en"><title>Shop</title><link rel="icon" href="data:,"><main><h1></h1></main><script type="module" src="/main.js"></script>',
  'packages/web/main.js': "document.querySelector('h1').textContent = import.meta.env.VITE_NAME;",
};

test('from opening an npm monorepo to a passing check and the running app, with no file written by hand @main @posix', async ({
  app,
}) => {
  symlinkSync(which.sync('npm'), path.join(app.turnwise.bin, 'npm'));
  const root = await app.startWithProject(MONOREPO);
  const { page } = app;
  execFileSync(path.join(app.turnwise.bin, 'npm'), ['install', '--package-lock-only'], {
    cwd: root,
    env: app.turnwise.env,
  });
  chmodSync(path.join(root, 'packages/vite/bin.mjs'), 0o755);
  writeFiles(root, { 'packages/web/.env': 'VITE_NAME=Our shop\n' });
  git(root, 'add', '--all');
  git(root, 'commit', '--message=Lock');

  const session = await app.newShell();
  const card = page.getByRole('region', { name: 'Proposed set-up' });
  await expect(card.getByRole('definition')).toHaveText(['packages/web/.env', 'npm ci', 'npm test', /its own \$PORT/]);
  await expect(card.getByRole('textbox')).toHaveValue('cd packages/web && npm run dev -- --port $PORT');
  await app.shoot('ready-proposal');
  await app.button('Save, trust and set up').click();
  await expect.poll(async () => (await app.sessions())[0].setup?.status, SLOW).toBe('done');
  await expect(card).toBeHidden();
  await app.turn(session, 'Fill the cart', { 'packages/cart/index.js': 'exports.items = [];\n' });
  await expect(app.chip(1)).toHaveAccessibleName(/checks passed$/, SLOW);

  await app.button('Run').click();
  const preview = page.getByRole('region', { name: 'Preview' });
  const frame = preview.locator('iframe');
  const heading = frame.contentFrame().getByRole('heading');
  await expect(heading).toHaveText('Our shop', SLOW);
  await expect(page.getByRole('region', { name: 'Server' })).toContainText('VITE');
  await expect(page.getByRole('link', { name: `:${session.port}` })).toHaveCount(2);
  await app.shoot('ready-preview');
  writeFiles(session.cwd, { 'packages/web/main.js': "document.querySelector('h1').textContent = 'Edited';" });
  await expect(heading).toHaveText('Edited');
  const reach = await heading.evaluate(() => {
    try {
      return parent.location.href;
    } catch (error) {
      return `${error.name} ${document.referrer}${location.hash}${sessionStorage.length}`;
    }
  });
  expect(reach).toMatch(/^SecurityError (http:\/\/[^/]+\/)?0$/);

  await app.button('Phone width').click();
  expect((await frame.boundingBox()).width).toBe(390);
  const goTo = async (address) => (await preview.getByLabel('Address').fill(address), page.keyboard.press('Enter'));
  await goTo('example.invalid');
  await expect(preview.getByRole('status')).toContainText('shows only http://localhost');
  await goTo(new URL(app.url).host);
  await expect(preview.getByRole('status')).toContainText("frame-ancestors 'none'");
  await expect(preview.getByRole('link', { name: 'Open it in your browser' })).toBeVisible();
  await app.shoot('ready-forbidden');
  await app.button('Close the preview').click();

  const tabs = page.getByRole('group', { name: 'Terminals' }).getByRole('button');
  for (const last of ['Shell', 'Shell 2']) {
    await app.button('Open another shell').click();
    await app.enter(`echo "in ${last}."`);
    await expect(tabs.last()).toHaveText(last);
    await expect(page.getByRole('region', { name: 'Shell' })).toContainText(`in ${last}.`);
  }
  await tabs.nth(1).click();
  await expect(page.getByRole('region', { name: 'Shell' })).toContainText('in Shell.');
  await app.button('Stop').click();
  await expect(tabs).toHaveText(['Shell', 'Shell 2']);
  await expect(page.getByRole('link', { name: `:${session.port}` })).toHaveCount(0);
});

test('an untrusted set-up is asked about first, and a new session can take uncommitted changes along', async ({
  app,
}) => {
  const root = await app.startWithProject({ '.turnwise.json': '{ "setup": "true" }', 'packages/a/package.json': '{}' });
  writeFiles(root, { 'draft.txt': 'draft' });
  await app.button('New shell session').click();
  await expect(app.page.getByRole('list', { name: 'Commands to trust' })).toContainText('for new worktrees');
  await expect(app.sidebar).toContainText('set-up needs trust');
  await app.shoot('ready-asking');
  await app.button('Trust these commands').click();
  await expect(app.terminal).toContainText(/[$#>] /);

  await app.button('Start again with them').click();
  await expect.poll(async () => (await app.sessions()).map(({ state }) => state)).toEqual(['closed', 'idle']);
  expect(readFiles((await app.shellReady()).cwd)['draft.txt']).toBe('draft');

  await app.command('New session with options');
  await app.dialog.getByLabel('Start in').selectOption('packages/a');
  await app.dialog.getByLabel('Take uncommitted changes along').check();
  await app.dialog.getByLabel('Arguments').fill(`-c 'pwd`);
  await app.button('Start').click();
  await expect(app.dialog).toContainText('a quote that is not closed');
  await app.dialog.getByLabel('Arguments').fill(`-c 'cat ../../draft.txt; echo " is here"; exec sh'`);
  await app.shoot('ready-options');
  await app.button('Start').click();
  await expect(app.terminal).toContainText('draft is here');
});

test('the Files tab marks what changed, searches, creates, renames and deletes', async ({ app }) => {
  await app.startWithProject({ 'src/cart.ts': 'const a = 1;\nconst total = 2;\n', 'README.md': '' });
  const { page } = app;
  const session = await app.newShell();
  await app.turn(session, 'Edit', { 'src/tax.ts': '' });
  await app.command('Search in files');
  await page.keyboard.type('total');
  await expect(page.getByRole('option')).toHaveText([/const total = 2;.*cart\.ts:2/]);
  await expect(page.getByText('Searching…')).toBeHidden();
  await app.shoot('files-search');
  await page.keyboard.press('Enter');
  const row = (name) => page.getByRole('treeitem').filter({ hasText: name });
  await expect(page.locator('.cm-activeLine')).toHaveText('const total = 2;');
  await expect(row('tax.ts').getByRole('img')).toHaveAccessibleName('added');
  await expect(row('cart.ts').getByRole('img')).toHaveCount(0);

  await row('tax.ts').click({ button: 'right' });
  await expect(page.getByRole('menuitem')).toHaveCount(3);
  await app.shoot('files-menu');
  await page.getByRole('menuitem', { name: 'New file or folder…' }).click();
  await expect(app.dialog.getByLabel('Path')).toBeFocused();
  await app.enter('new.ts');
  await row('new.ts').click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Rename or move…' }).click();
  await expect(app.dialog.getByLabel('Path')).toBeFocused();
  await app.enter('renamed.ts');
  await expect(row('renamed.ts')).toHaveAttribute('aria-selected', 'true');
  await page.getByRole('tree').press('Delete');
  await expect(row('renamed.ts')).toHaveCount(0);
  await app.button('Undo').click();
  await expect(row('renamed.ts')).toBeVisible();
  expect(Object.keys(readFiles(session.cwd))).toEqual(['README.md', 'src/cart.ts', 'src/renamed.ts', 'src/tax.ts']);
});

const STAND_IN = `
case $1 in
  --help) printf '  -m, --model <M>\\n  -s, --sandbox <S>\\n    [possible values: read-only, workspace-write]\\n' ;;
  debug) echo '{"models":[{"slug":"large","visibility":"list"}]}' ;;
  *) echo "given $*"; exec cat ;;
esac`;

test('a model and a permission mode are picked and remembered, and a comparison shows each app', async ({ app }) => {
  script(path.join(app.turnwise.bin, 'codex'), STAND_IN);
  const root = await app.startWithProject({
    '.turnwise.json': '{ "run": "node server.cjs" }',
    'server.cjs': `require('http').createServer((_, to) => to.setHeader('content-type', 'text/html')
      .end('<html lang="en"><title>App</title><main><h1>On ' + process.env.PORT + '</h1></main>')).listen(process.env.PORT)`,
  });
  const { page, dialog } = app;
  await app.turnwise.run(['trust'], root);
  await app.command('New session with options');
  await expect(dialog.locator('datalist option[value=large]')).toBeAttached();
  await dialog.getByLabel('Model').fill('large');
  await dialog.getByLabel('Permissions').selectOption('read-only');
  await app.shoot('ready-model');
  await app.button('Start').click();
  await expect(app.terminal).toContainText('given --model=large --sandbox=read-only');
  await app.command('New Codex session');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Codex 2');
  await expect(app.terminal).toContainText('given --model=large --sandbox=read-only');

  await app.shortcut('R');
  await expect(dialog.getByLabel('Codex’s model')).toHaveValue('large');
  await dialog.getByLabel('Prompt', { exact: true }).fill('Style it');
  await app.shoot('ready-task');
  await app.button('Start 2 agents').click();
  const attempts = async () => (await app.sessions()).filter(({ taskId, launches }) => taskId && launches > 0);
  await expect.poll(attempts).toHaveLength(2);
  for (const count of [1, 2]) {
    await app.button('Run').first().click();
    await expect(page.locator('iframe')).toHaveCount(count);
  }
  for (const { name, port } of await attempts())
    await expect(page.getByTitle(`The app of ${name}`).contentFrame().getByRole('heading')).toHaveText(`On ${port}`);
  await app.shoot('ready-comparison');
});

test('a server is typed into the card, and the preview shows the app, not its API, under a host with storage @posix', async ({
  app,
}) => {
  await app.startWithProject({
    'go.mod': '',
    'server.cjs': `const { createServer } = require('http');
      createServer((_, to) => to.setHeader('content-type', 'text/plain').end('The API')).listen(process.env.PORT);
      createServer((_, to) => to.setHeader('content-type', 'text/html').end(
        '<html lang="en"><title>App</title><main><h1></h1></main><script>document.querySelector("h1").append("Stored: " + localStorage.length)</script>',
      )).listen(0);`,
  });
  writeFileSync(path.join(app.turnwise.bin, 'go'), '#!/bin/sh\n', { mode: 0o755 });
  const { page } = app;
  const session = await app.newShell();
  await page.getByLabel('Command that runs the app').fill('node server.cjs');
  await app.button('Save, trust and set up').click();
  await expect.poll(async () => (await app.sessions())[0].setup?.status, SLOW).toBe('done');
  await app.button('Run').click();
  const preview = page.getByRole('region', { name: 'Preview' });
  const body = preview.locator('iframe').contentFrame().locator('body');
  await expect(body).toHaveText('Stored: 0', { useInnerText: true });
  const { port } = new URL(await preview.getByLabel('Address').inputValue());
  for (const _ of [1, 2, 3, 4]) await app.button('Open another shell').click();
  await app.shoot('ready-ports');

  await preview.getByLabel('Port').selectOption(`:${session.port}`);
  await expect(body).toHaveText('The API');
  await preview.getByLabel('Address').fill(`localhost:${port}`);
  await page.keyboard.press('Enter');
  await expect(body).toHaveText('Stored: 0', { useInnerText: true });
  await app.button('Stop').click();
  await expect(preview.getByRole('status')).toContainText('Nothing answers');
});
