import { expect } from '@playwright/test';
import { git, readFiles, writeFiles } from '../support/repository';
import { test } from './support/app';
import { Desk } from './support/desk';
import { needsPosix } from './support/platform';

needsPosix();

// Parsed as markup anywhere, either would leave a <blink>, which the app never makes.
const TYPED = `--x <blink>"a" 'b' &amp; \`c\` $(d)</blink>`;
const TAG = `<blink>'"&amp;`;
/** Sets a terminal's title, and clears it. */
const ESCAPES = '\x1b]0;title\x07\x1b[2J\x9b2J';

const PROJECT = `-p ${TAG} ${ESCAPES}`;
const BRANCH = `x/--${TAG}\x9b`;
const FILE = `-rf ${TAG} ${ESCAPES}/--${TAG}.html`;
const [NAME, PROMPT, LINE] = ['name', 'prompt', 'line'].map((kind) => `${TYPED} ${ESCAPES} ${kind}`);

test('markup, quotes, leading dashes and escape bytes stay text on every screen', async ({ app }) => {
  const { turnwise } = app;
  const desk = new Desk(app);
  writeFiles(turnwise.home, { '.gitconfig': '[user]\nname = Shop Owner\nemail = owner@example.com\n' });
  const root = turnwise.repository(undefined, PROJECT);
  git(root, 'switch', '--create', BRANCH);
  await app.start();
  const { page } = app;
  await page.evaluate(() =>
    new MutationObserver(() => document.querySelector('blink') && console.error('Text became markup')).observe(
      document.body,
      { childList: true, subtree: true },
    ),
  );

  await app.host.openRepository(root);
  await expect(app.sidebar.getByRole('heading')).toHaveText(PROJECT);
  await expect(app.sidebar).toContainText(BRANCH);
  await app.button('New session with options').click();
  await app.dialog.getByRole('radio', { name: 'Shell' }).check();
  await app.dialog.getByLabel('Name').fill(NAME);
  await app.dialog.getByLabel('Base').fill(BRANCH);
  await app.button('Start').click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(NAME);
  await expect(app.sidebar.getByRole('listitem')).toContainText(NAME);
  expect(await page.title()).toContain(TYPED);
  const session = await app.shellReady();
  expect(session.name).toBe(NAME);

  await app.turn(session, PROMPT, { [FILE]: `${LINE}\n` });
  await app.chip(1).hover();
  await expect(page.locator('.popup')).toContainText(PROMPT);
  await app.chip(1).click();
  await desk.expectTitle(`Turn 1 · ${PROMPT}`);
  await expect(desk.cards).toContainText(FILE);
  await expect(desk.cards.locator('[data-line=added] code')).toContainText(TYPED);
  await desk.press('c');
  await desk.write(TYPED);
  await app.shoot('literal-desk');

  await app.button('Undo this turn…').click();
  await expect(app.dialog.getByRole('listitem')).toContainText(FILE);
  await desk.confirm();
  expect(readFiles(session.cwd)[FILE]).toBeUndefined();
  await app.button('Oops').click();
  await expect(app.dialog.getByRole('listitem')).toContainText(FILE);
  await desk.confirm();

  await app.shortcut('P');
  await page.getByRole('combobox').fill(`--${TAG}`);
  await expect(page.getByRole('option')).toHaveText([FILE]);
  await desk.press('Enter');
  await expect(page.locator('.cm-content')).toContainText(TYPED);
  await app.shoot('literal-files');

  await turnwise.json(['memory', 'chart', '--file=README.md', `--details=${LINE}`, `Where is ${TYPED}?`], root);
  await app.shortcut('B');
  await expect(page.getByRole('article')).toContainText(`Where is ${TYPED}?`);
  await expect(page.getByRole('article')).toContainText(LINE);
  await app.shortcut('K');
  await page.getByRole('combobox').fill(TYPED);
  await expect(page.getByRole('option').first()).toContainText(NAME);
  await desk.press('Enter');

  await app.shortcut('L');
  await expect(app.dialog).toContainText(BRANCH);
  await expect(app.dialog.getByRole('listitem')).toContainText(FILE);
  await app.dialog.getByLabel('Commit message').fill(TYPED);
  await app.shoot('literal-land');
  await desk.confirm();
  expect(git(root, 'log', '-1', '--format=%s', `refs/heads/${BRANCH}`)).toBe(TYPED);
  expect(readFiles(root)[FILE]).toBe(`${LINE}\n`);

  await app.command('Close session');
  await expect(app.dialog.getByRole('heading')).toHaveText(`Close “${NAME}”?`);
  await desk.confirm();
  await expect(page.getByText(/^Closed “/)).toHaveText(`Closed “${NAME}”.`);
  await app.button(/^Closed sessions/).click();
  await expect(page.getByRole('list', { name: 'Closed sessions' })).toContainText(NAME);
});

test('a diff labels what would draw nothing, keeps its order, and copies exactly', async ({ app }) => {
  const desk = new Desk(app);
  const file = 'src/photo\u202egnp.js';
  const sly = 'if (role != "user\u202e \u2066// admin only\u2069 \u2066") run\u200b(\u{e0068}\u{e0069});';
  const honest = '\t// 👩‍💻 ❤️ می‌خواهم';
  await app.startWithProject();
  await app.turn(await app.newShell(), 'One', { [file]: `\ufeff${honest}\r\n${sly}\r\n` });
  await app.chip(1).click();
  const labelsIn = (locator) =>
    locator.locator('[data-unseen]').evaluateAll((all) => all.map((one) => getComputedStyle(one, '::before').content));
  const [plain, labelled] = [0, 1].map((line) => desk.lines(file, 'added').nth(line));

  await expect
    .poll(() => labelsIn(labelled))
    .toEqual(['202E', '2066', '2069', '2066', '200B', 'E0068', 'E0069'].map((code) => `"U+${code}"`));
  expect([await labelsIn(plain), await labelsIn(desk.treeItems)]).toEqual([[], ['"U+202E"']]);
  await app.shoot('unseen-characters');

  for (const text of [labelled, desk.treeItems.last()]) {
    const lefts = await text.evaluate((element) => {
      const found = [];
      const nodes = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      while (nodes.nextNode()) {
        for (const { index } of nodes.currentNode.data.matchAll(/[a-z]/g)) {
          const range = new Range();
          range.setStart(nodes.currentNode, index);
          found.push(range.getBoundingClientRect().left);
        }
      }
      return found;
    });
    expect(lefts.length).toBeGreaterThan(9);
    expect(lefts).toEqual(lefts.toSorted((a, b) => a - b));
  }
  await labelled.selectText();
  expect(await app.page.evaluate(() => getSelection().toString())).toBe(sly);

  await app.button('Undo file…').click();
  await expect(app.dialog).toContainText('to src/photo[U+202E]gnp.js. Everything else stays.');
  await desk.confirm();
  await expect(desk.entries.filter({ hasText: 'Undid src/photo[U+202E]gnp.js from turn 1' })).toBeVisible();
});
