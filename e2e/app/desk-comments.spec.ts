import { expect } from '@playwright/test';
import { setUpAgentHome } from '../support/agent-homes';
import { git, readFiles, writeFiles } from '../support/repository';
import { ScriptedModel } from '../support/scripted-model/model';
import { test } from './support/app';
import { Desk, numberedLines } from './support/desk';
import { needsRealAgents } from './support/platform';

needsRealAgents();

test('comments go on lines and ranges of both sides, and outlast a restart @main', async ({ app }) => {
  const desk = new Desk(app);
  await app.startWithProject({ 'a.txt': numberedLines(12) });
  const session = await app.newShell();
  await app.turn(session, 'One', { 'a.txt': numberedLines(12, { 4: 'four', 5: 'five' }) });
  await app.turn(session, 'Two', { 'b.txt': 'two\n' });
  await app.chip(1).click();

  await desk.number('a.txt', 'old', 4).click();
  await desk.write('Why remove <b>this</b>?');
  await desk.number('a.txt', 'new', 4).click();
  await app.page.keyboard.type('Both');
  await desk.number('a.txt', 'new', 6).click({ modifiers: ['Shift'] });
  await expect(app.page.getByLabel('Comment on lines 4–6')).toHaveValue('Both');
  await app.shoot('comment-editor');
  await desk.write(' of these');

  await desk.press('s');
  await desk.number('a.txt', 'old', 3).hover();
  await app.page.mouse.down();
  await desk.number('a.txt', 'old', 1).hover();
  await app.page.mouse.up();
  await desk.write('Dragged');
  await desk.press('c');
  await desk.write('By key');
  const comments = desk.card('a.txt').getByRole('note');
  await expect(comments).toHaveText([
    /Dragged.*old lines 1–3/,
    /<b>this<\/b>.*old line 4/,
    /By key.*lines 4–5/,
    /Both of these.*lines 4–6/,
  ]);
  await app.shoot('comments-split');

  await app.button('Edit comment', comments.first()).click();
  await desk.write(' twice');
  await app.button('Remove comment', comments.nth(2)).click();
  await expect(desk.commentBar).toContainText('3 comments');
  await expect(desk.commentBar).toContainText('A shell session has no agent');

  const { api, closed } = await app.turnwise.connect();
  await app.page.goto('about:blank');
  api.engine.stop().catch(() => {});
  await closed;
  await expect(async () => app.page.goto((await app.turnwise.serve()).url)).toPass();
  await app.chip(2).click();
  await desk.expectTitle('Turn 2 · Two');
  await expect(desk.commentBar).toContainText('3 comments');
  await desk.press('Shift+C');
  await expect(desk.commentBar.getByRole('listitem')).toHaveText([
    /a\.txtold line 4not in this viewline 4Why/,
    /lines 4–6.*four\s+five\s+line 6Both of these/,
    /Dragged twice/,
  ]);
  await app.shoot('comment-list');
});

test('a half-written comment outlasts scrolling, a live update, another turn and a reload', async ({ app }) => {
  const desk = new Desk(app);
  await app.startWithProject();
  const session = await app.newShell();
  await app.turn(session, 'One', { 'b.txt': 'one\n' });
  await app.button('Start turn').click();
  await app.chip(2).click();
  writeFiles(session.cwd, { 'a.txt': numberedLines(200) });
  await desk.number('a.txt', 'new', 2).click();
  const field = app.desk.getByRole('textbox', { name: 'Comment on line 2' });
  await expect(field).toBeFocused();
  await app.page.keyboard.type('Half');

  await app.page.mouse.wheel(0, 10_000);
  await expect(desk.card('a.txt').getByText('line 200')).toBeInViewport();
  writeFiles(session.cwd, { 'a.txt': 'rewritten\n' });
  await expect(desk.commentBar).toContainText('Newer changes wait');
  await app.page.keyboard.type(' a thought');
  await expect(field).toHaveValue('Half a thought');

  await desk.press('Escape', 'k');
  await desk.expectTitle('Turn 1 · One');
  await app.page.reload();
  await app.chip(2).click();
  await expect(desk.lines('a.txt', 'added')).toHaveText(['rewritten']);
  await app.button('1 unsaved').click();
  await expect(field).toHaveValue('Half a thought');
  await app.button('Save').click();
  await expect(desk.commentBar.getByRole('listitem')).toHaveText(/line 2Half a thought/);
});

test('the batch reaches Claude Code as one prompt', async ({ app }) => {
  const desk = new Desk(app);
  const model = await ScriptedModel.start();
  try {
    const root = app.turnwise.repository();
    Object.assign(app.turnwise.env, setUpAgentHome(app.turnwise.home, model.url, [root]));
    await app.start();
    await app.host.openRepository(root);
    await app.button('Claude', app.sidebar).click();
    await expect(app.sidebar).toContainText('idle', { timeout: 60_000 });
    model.on('Set the price', '[[write price.txt 100]] [[hold first]]');
    await app.enter('Set the price');
    await model.reached('first');

    await app.chip(1).click();
    await desk.number('price.txt', 'new', 1).click();
    await desk.write('Name the currency');
    model.on('Name the currency', '[[write currency.txt EUR]]');
    await app.shortcut('Enter');
    await expect(desk.commentBar).toContainText('1 queued');
    await app.shoot('comments-queued');
    await app.button('Discard', desk.commentBar).click();
    await app.button('Send to agent').click();
    await expect(desk.commentBar).toContainText('1 queued');
    model.release('first');

    await expect(app.chip(2)).toHaveAccessibleName('Turn 2, +1 −0');
    await expect(desk.commentBar).toBeHidden();
    const [session] = await app.sessions();
    expect(readFiles(session.cwd)['currency.txt']).toContain('EUR');
    await app.chip(2).click();
    await expect(app.desk.getByRole('region', { name: 'Prompt' })).toContainText(
      /price\.txt[^]*100[^]*Name the currency/,
    );
  } finally {
    model.close();
  }
});

test('a half-written comment of version 0.1.0 is still there', async ({ app }) => {
  await app.startWithProject();
  const session = await app.newShell();
  await app.turn(session, 'One', { 'b.txt': 'one\n' });
  const blob = git(session.cwd, 'hash-object', 'b.txt');
  const editor = { id: 'old', sessionId: session.id, path: 'b.txt', blob, side: 'after', startLine: 1, endLine: 1 };
  const stored = JSON.stringify({ state: { editors: [editor], texts: { old: 'From before' } }, version: 0 });
  await app.page.evaluate((value) => localStorage.setItem('turnwise.editors', value), stored);
  await app.page.reload();
  await app.chip(1).click();
  await expect(app.desk.getByRole('textbox', { name: 'Comment on line 1' })).toHaveValue('From before');
});
