import { expect } from '@playwright/test';
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { createRepository, git, readFiles, writeFiles } from '../support/repository';
import { script } from '../support/script';
import { test, type App } from './support/app';

const START = { 'src/cart.ts': 'export const total = 0;\n' };
const CART = { 'src/cart.ts': 'export const total = 1;\n' };
const TESTS = { 'src/cart.test.ts': 'test();\n' };

async function start(app: App) {
  writeFiles(app.turnwise.home, { '.gitconfig': '[user]\nname = Shop Owner\nemail = owner@example.com\n' });
  const root = await app.startWithProject(START);
  const session = await app.newShell();
  await app.turn(session, 'Count the cart', CART);
  await app.turn(session, 'Add tests for it', TESTS);
  return { root, session };
}

function commit(root: string, files: Record<string, string>) {
  writeFiles(root, files);
  git(root, 'add', '--all');
  git(root, 'commit', '--message=Work of others');
}

const subjects = (root: string, ref = 'main') => git(root, 'log', '--topo-order', '--format=%s', ref).split('\n');
const rows = (app: App, name: string) => app.dialog.getByRole('list', { name }).getByRole('listitem');
const openLanding = (app: App) => app.button('Land…', app.page.locator('header')).click();

async function confirm(app: App, label: string) {
  await app.button(label, app.dialog).click();
  await expect(app.dialog).toBeHidden();
}

test('a session is squashed, taken back, landed a commit a turn, and merged @main', async ({ app }) => {
  const { root, session } = await start(app);
  await openLanding(app);
  const message = app.dialog.getByLabel('Commit message');
  await expect(message).toHaveValue('Count the cart\n\n- Count the cart\n- Add tests for it');
  await expect(rows(app, 'Files that will land')).toHaveText([/cart\.test\.ts.*added/, /cart\.ts/]);
  await app.shoot('land-squash');
  await message.fill(' ');
  await expect(app.button('Squash and land')).toBeDisabled();
  await app.button('Draft it again').click();
  await expect(message).toHaveValue(/^Count the cart/);
  await message.fill('Give the cart a total');
  expect(readFiles(root)).toEqual(START);
  await confirm(app, 'Squash and land');
  expect(subjects(root)).toEqual(['Give the cart a total', 'Start']);
  expect(readFiles(root)).toEqual({ ...CART, ...TESTS });

  await app.button('Undo…').click();
  await expect(app.dialog).toContainText('main goes back to before “Give the cart a total”');
  await app.shoot('land-undo');
  await confirm(app, 'Undo the landing');
  expect([subjects(root), readFiles(root)]).toEqual([['Start'], START]);

  writeFiles(session.cwd, { 'NOTES.md': 'By hand\n' });
  await app.shortcut('L');
  await app.dialog.getByLabel('One commit a turn').check();
  await expect(rows(app, 'Commits')).toHaveText([/^Turn 1/, /^Turn 2/, /^Outside/]);
  await app.dialog.getByLabel('Message of commit 3').fill('Take notes');
  await app.shoot('land-commits');
  await confirm(app, 'Land 3 commits');
  expect(subjects(root)).toEqual(['Take notes', 'Add tests for it', 'Count the cart', 'Start']);

  await openLanding(app);
  await expect(app.dialog).toContainText('There is nothing to land');
  await app.shoot('land-nothing');
  await app.button('Close', app.dialog).click();
  await app.turn(session, 'Count again', { 'src/cart.ts': 'export const total = 2;\n' });
  commit(root, { 'README.md': '# Shop\n' });
  await openLanding(app);
  await app.dialog.getByLabel('Merge', { exact: true }).check();
  await app.dialog.getByLabel('Merge message').fill('Merge the count');
  await app.shoot('land-merge');
  await confirm(app, 'Merge');
  expect(git(root, 'log', '--no-walk=unsorted', '--format=%s', 'main', 'main^1', 'main^2')).toBe(
    'Merge the count\nWork of others\nCount again',
  );

  commit(root, { 'README.md': '# The shop\n' });
  await openLanding(app);
  await app.button('Undo that landing…').click();
  await expect(app.dialog).toContainText('a new commit reverts');
  await confirm(app, 'Undo the landing');
  expect(readFiles(root)).toMatchObject({ ...CART, 'README.md': '# The shop\n' });
});

test('a dirty checkout and a failing hook show their cause, and a slow hook can be cancelled', async ({ app }) => {
  const { root } = await start(app);
  const refs = git(root, 'for-each-ref');
  writeFiles(root, { 'src/cart.ts': 'mine\n' });
  await openLanding(app);
  await expect(app.dialog).toContainText('has uncommitted changes to src/cart.ts');
  await expect(app.button('Squash and land')).toBeDisabled();
  await app.shoot('land-dirty');
  expect(readFiles(root)).toEqual({ 'src/cart.ts': 'mine\n' });

  git(root, 'checkout', '.');
  const hook = path.join(root, '.git/hooks/pre-commit');
  script(hook, 'printf "src/cart.ts\\n  1:14  \\033[31merror\\033[0m  <b>total</b> is never used\\n"; exit 1');
  await app.button('Check again').click();
  await app.dialog.getByLabel('Commit message').fill('My own words');
  await app.button('Squash and land').click();
  await expect(app.dialog.getByRole('log')).toContainText('error  <b>total</b> is never used');
  await app.shoot('land-hook');

  const started = path.join(app.turnwise.home, 'started');
  script(hook, `touch ${started}; sleep 600`);
  await app.button('Squash and land').click();
  await expect.poll(() => existsSync(started)).toBe(true);
  await app.button('Cancel').click();
  await expect.poll(() => existsSync(path.join(root, '.git/turnwise-landing'))).toBe(false);
  expect([git(root, 'for-each-ref'), readFiles(root)]).toEqual([refs, START]);

  rmSync(hook);
  git(root, 'branch', 'release');
  await openLanding(app);
  await expect(app.dialog.getByLabel('Commit message')).toHaveValue('My own words');
  await app.dialog.getByLabel('Into').selectOption('release');
  await confirm(app, 'Squash and land');
  expect([subjects(root, 'release'), subjects(root)]).toEqual([['My own words', 'Start'], ['Start']]);
});

test('a session is updated from its base, and lands once its conflicts are resolved', async ({ app }) => {
  const { root, session } = await start(app);
  commit(root, { 'README.md': '# Shop\n' });
  await app.command('update from');
  await expect(rows(app, 'Files that will change')).toHaveText([/README\.md/]);
  await app.shoot('land-update');
  await confirm(app, 'Update');
  expect(readFiles(session.cwd)).toEqual({ ...CART, ...TESTS, 'README.md': '# Shop\n' });

  commit(root, { 'src/cart.ts': 'export const total = 9;\n' });
  await openLanding(app);
  await expect(rows(app, 'Conflicting files')).toHaveText(['src/cart.ts']);
  await app.shoot('land-conflict');
  await app.button('Update the session…').click();
  await app.button('Other ways').click();
  await expect(app.button('Update with conflict markers')).toBeVisible();
  expect(readFiles(session.cwd)).toMatchObject(CART);
  await confirm(app, 'Update with conflict markers');
  expect(readFiles(session.cwd)['src/cart.ts']).toContain('<<<<<<< this session');

  await openLanding(app);
  await expect(app.dialog).toContainText('Conflicts are still open');
  writeFiles(session.cwd, { 'src/cart.ts': 'export const total = 10;\n' });
  await app.button('Check again').click();
  await confirm(app, 'Squash and land');
  expect(readFiles(root)).toEqual(readFiles(session.cwd));
  expect(await app.sessions()).toMatchObject([{ turnCount: 2 }]);
});

test('on a pushed branch, neither an update nor a removal commits uncommitted work there', async ({ app }) => {
  const { root, session } = await start(app);
  git(root, 'clone', '--bare', '.', '../remote.git');
  git(root, 'remote', 'add', 'origin', path.join(root, '../remote.git'));
  commit(session.cwd, {});
  git(session.cwd, 'push', '--set-upstream', 'origin', 'HEAD');
  const pushed = git(session.cwd, 'rev-parse', 'HEAD');
  await app.turn(session, 'Count again', { 'src/cart.ts': 'export const total = 2;\n' });
  commit(root, { 'src/cart.ts': 'export const total = 9;\n' });

  await app.command('update from');
  await app.button('Other ways').click();
  await expect(app.dialog).toContainText('Markers need the changes to src/cart.ts committed first');
  await expect(app.button('Update with conflict markers')).toHaveCount(0);
  await app.shoot('update-no-markers');
  await app.page.keyboard.press('Escape');

  const branch = git(session.cwd, 'branch', '--show-current').trim();
  await app.command('close session');
  await app.dialog.getByLabel('Also remove the worktree').check();
  await app.shoot('close-pushed');
  await app.dialog.getByRole('button', { name: /^Close (session|and)/ }).click();
  await expect(app.page.getByText(/Its work is committed to turnwise-uncommitted-/)).toBeVisible();
  await app.shoot('closed-pushed');
  expect(git(root, 'rev-parse', branch)).toBe(pushed);
});

test('the agent can be asked to resolve the conflicts', async ({ app }) => {
  writeFiles(app.turnwise.data.root, { 'settings.json': JSON.stringify({ agents: { echo: { command: 'cat' } } }) });
  const root = await app.startWithProject(START);
  const session = await app.turnwise.json<{ cwd: string }>(['new', '--agent', 'echo'], root);
  await app.sidebar.getByRole('listitem').getByRole('button').first().click();
  writeFiles(session.cwd, CART);
  commit(root, { 'src/cart.ts': 'export const total = 9;\n' });
  const queued = async () => (await app.sessions())[0]!.queue.map(({ text }) => text);
  const prompt = expect.stringContaining('- src/cart.ts');

  await app.command('update from');
  await app.button('Other ways').click();
  await expect(app.dialog.getByLabel('Ask the agent to resolve them')).toBeChecked();
  await app.shoot('land-update-conflict');
  await confirm(app, 'Update with conflict markers');
  await expect.poll(queued).toEqual([prompt]);
  await openLanding(app);
  await expect(rows(app, 'Conflicting files')).toHaveText(['src/cart.ts']);
  await expect(app.dialog.getByLabel('Into')).toHaveValue('main');
  await app.shoot('land-unresolved');
  await confirm(app, 'Ask the agent to resolve');
  expect(await queued()).toEqual([prompt, prompt]);
});

test('a push is rejected, then gives a compare link, then a pull request', async ({ app }) => {
  const { root, session } = await start(app);
  const [remote, url] = [path.join(app.turnwise.home, 'remote.git'), 'https://me:s3cret@forge.invalid/acme/shop.git'];
  git(root, 'clone', '--bare', '--single-branch', root, remote);
  git(root, 'remote', 'add', 'origin', url);
  git(root, 'config', `url.${remote}.insteadOf`, url);
  git(root, 'fetch', 'origin');
  script(path.join(remote, 'hooks/pre-receive'), 'echo "Pushes are closed for the release"; exit 1');
  script(path.join(app.turnwise.bin, 'gh'), 'echo "Run gh auth login first." >&2; exit 4');
  const refs = git(root, 'for-each-ref');

  await app.command('open a pull');
  await app.dialog.getByLabel('Title', { exact: true }).fill('A total for the cart');
  await app.dialog.getByLabel('Commit message').fill('Give the cart a total');
  await app.button('Push and open').click();
  await expect(app.dialog.getByRole('log')).toContainText('closed for the release');
  await app.shoot('land-rejected');
  expect(git(root, 'for-each-ref')).toBe(refs);

  rmSync(path.join(remote, 'hooks/pre-receive'));
  await app.button('Push and open').click();
  await expect(app.dialog.getByRole('link', { name: 'Open a pull request' })).toHaveAttribute(
    'href',
    `https://forge.invalid/acme/shop/compare/main...${session.branch}`,
  );
  await app.shoot('land-pushed');
  expect(subjects(remote, session.branch!)).toEqual(['Give the cart a total', 'Start']);
  await app.button('Close', app.dialog).click();

  script(path.join(app.turnwise.bin, 'gh'), 'echo https://forge.invalid/acme/shop/pull/7');
  await app.turn(session, 'Count again', { 'src/cart.ts': 'export const total = 2;\n' });
  await app.command('open a pull');
  await expect(app.dialog.getByLabel('Title', { exact: true })).toHaveValue('A total for the cart');
  await app.button('Push and open').click();
  await expect(app.dialog.getByRole('link', { name: 'View the pull request' })).toHaveAttribute('href', /pull\/7$/);
  expect(git(remote, 'show', `${session.branch}:src/cart.ts`)).toBe('export const total = 2;');
  expect([subjects(root), readFiles(root)]).toEqual([['Start'], START]);
});

test('an unpushed commit stays out of a pull request, or goes with it on a tick', async ({ app }) => {
  const { root, session } = await start(app);
  const remote = path.join(app.turnwise.home, 'remote.git');
  git(root, 'clone', '--bare', '--single-branch', root, remote);
  git(root, 'remote', 'add', '--fetch', 'origin', remote);
  script(path.join(app.turnwise.bin, 'gh'), 'echo https://forge.invalid/acme/shop/pull/7');
  writeFiles(root, { 'prices.txt': 'secret\n' });
  git(root, 'add', '--all');
  git(root, 'commit', '--message=Try the new prices');
  git(session.cwd, 'merge', 'main');

  await app.command('open a pull');
  await expect(app.dialog).toContainText('This leaves out 1 commit');
  await expect(app.button('Push and open')).toBeEnabled();
  await app.shoot('land-outside-left');
  await app.page.keyboard.press('Escape');

  await app.turn(session, 'Change the prices', { 'prices.txt': 'lower\n' });
  await app.command('open a pull');
  await expect(app.dialog).toContainText('This cannot land without 1 commit');
  await expect(app.button('Push and open')).toBeDisabled();
  await app.shoot('land-outside-needed');
  await app.dialog.getByLabel('Include that commit').check();
  await app.button('Push and open').click();
  await expect(app.dialog.getByRole('link', { name: 'View the pull request' })).toBeVisible();
  expect(subjects(remote, session.branch!)).toContain('Try the new prices');
});

test('a turn that was brought over is ticked as one, and earlier uncommitted work lands only on a tick', async ({
  app,
}) => {
  const { root, session } = await start(app);
  writeFiles(root, { 'notes.txt': 'mine\n', 'plan.txt': 'mine\n' });
  const inside = await app.turnwise.json(['new', '--agent', 'shell', '--no-worktree', '--name', 'Inside'], root);
  await app.sidebar.getByRole('button', { name: /^Inside/ }).click();
  await app.turn(inside, 'Extend the plan', { 'plan.txt': 'mine\nmore\n' });
  const fork = await app.turnwise.json(['fork', '1', '--name', 'Apart', '--session', inside.id], root);
  await app.turnwise.json(['pick', '2', '--from', session.id], fork.cwd);
  git(root, 'stash', '--include-untracked');

  await app.sidebar.getByRole('button', { name: /^Apart/ }).click();
  await openLanding(app);
  await expect(app.dialog).toContainText(/This cannot land without.*plan\.txt.*This leaves out.*notes\.txt/);
  await expect(app.button('Squash and land', app.dialog)).toBeDisabled();
  await app.button('Choose files or turns').click();
  await app.dialog.getByLabel('By turn').check();
  await expect(rows(app, 'Turns to land')).toHaveText([/Extend the plan/, /Brought over.*Add tests for it.*turn 2 of/]);
  await app.shoot('land-uncommitted');
  await app.dialog.getByLabel('Include those changes').check();
  await confirm(app, 'Squash and land');
  expect(readFiles(root)).toMatchObject({ ...TESTS, 'notes.txt': 'mine\n', 'plan.txt': 'mine\nmore\n' });
});

test('a file that was moved out of an ignored folder lands only on a tick', async ({ app }) => {
  const { root, session } = await start(app);
  await app.turn(session, 'Make a key', { '.gitignore': 'private/\n', 'private/deploy.key': 'a private key\n' });
  await app.turn(session, 'Tidy up', () =>
    renameSync(path.join(session.cwd, 'private/deploy.key'), path.join(session.cwd, 'deploy.key')),
  );
  await openLanding(app);
  await expect(app.dialog).toContainText('from ignored files.deploy.key (from private/deploy.key)');
  await expect(app.button('Squash and land', app.dialog)).toBeDisabled();
  await app.shoot('land-unignored');
  await app.dialog.getByLabel('That holds no secret').check();
  await confirm(app, 'Squash and land');
  expect(readFiles(root)).toMatchObject({ 'deploy.key': 'a private key\n' });
});

test('work that changed after the preview is shown again before it lands', async ({ app }) => {
  const { root, session } = await start(app);
  await openLanding(app);
  await expect(rows(app, 'Files that will land')).toHaveCount(2);
  writeFiles(session.cwd, { 'late.txt': 'late\n' });
  await app.button('Squash and land', app.dialog).click();
  await expect(app.dialog).toContainText('the work changed after the preview');
  await expect(rows(app, 'Files that will land')).toHaveCount(3);
  expect(subjects(root)).toHaveLength(1);
  await app.shoot('land-changed');
  await confirm(app, 'Squash and land');
  expect(readFiles(root)).toEqual({ ...CART, ...TESTS, 'late.txt': 'late\n' });
});

test("what stays out is named, and taking back a colleague's commit needs the user's word", async ({ app }) => {
  const { root, session } = await start(app);
  commit(root, { 'src/fix.ts': 'fix();\n', '.gitignore': 'build/\n' });
  git(session.cwd, 'merge', 'main');
  await app.turn(session, 'Add a compiler', { 'src/build/compile.ts': 'compile();\n' });
  rmSync(path.join(session.cwd, 'src/fix.ts'));

  await openLanding(app);
  await expect(rows(app, 'Left out')).toHaveText([/compile\.ts.*ignored by git/]);
  await expect(rows(app, 'Commits taken back')).toHaveText([/Work of others, by Test.*src\/fix\.ts/]);
  await expect(app.button('Squash and land')).toBeDisabled();
  await app.shoot('land-reverts');
  await app.dialog.getByLabel('Take that work back').check();
  await confirm(app, 'Squash and land');
  expect(existsSync(path.join(root, 'src/fix.ts'))).toBe(false);

  await app.turn(session, 'Make room for uploads', () => mkdirSync(path.join(session.cwd, 'uploads')));
  await openLanding(app);
  await expect(app.dialog).toContainText('main lacks some of this session’s work');
  await expect(rows(app, 'Left out')).toHaveText([/compile\.ts/, /uploads.*an empty folder/]);
  await app.shoot('land-left-out');
});

test("a staged change and a nested repository's other branch are named as left out", async ({ app }) => {
  const { session } = await start(app);
  const nested = path.join(session.cwd, 'packages/payment-provider');
  await app.turn(session, 'Try a payment provider', () => {
    createRepository(nested, { 'index.ts': 'pay();\n' });
    git(nested, 'switch', '--create', 'refunds');
    commit(nested, { 'refund.ts': 'refund();\n' });
    git(nested, 'switch', '-');
    writeFiles(session.cwd, { 'src/discount-rules.ts': 'rules();\n' });
    git(session.cwd, 'add', 'src/discount-rules.ts');
    rmSync(path.join(session.cwd, 'src/discount-rules.ts'));
  });

  await openLanding(app);
  await expect(rows(app, 'Left out')).toHaveCount(2);
  await expect(rows(app, 'Left out').filter({ hasText: 'payment-provider' })).toContainText('other branches');
  await expect(rows(app, 'Left out').filter({ hasText: 'discount-rules.ts' })).toContainText('staged');
  await app.shoot('land-staged-and-nested');
});
