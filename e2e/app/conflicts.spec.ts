import { expect } from '@playwright/test';
import { setUpAgentHome } from '../support/agent-homes';
import { readFiles, writeFiles } from '../support/repository';
import { ScriptedModel } from '../support/scripted-model/model';
import { test } from './support/app';
import { numberedLines } from './support/desk';
import { needsRealAgents } from './support/platform';

needsRealAgents();

const config = (port, host) =>
  `export const server = {\n  port: ${port},\n  secure: true,\n  retries: 3,\n  timeout: 30,\n  backoff: 2,\n  host: '${host}',\n};\n`;

async function twoTurnsThatClash(app) {
  await app.startWithProject({ 'config.ts': config(80, 'localhost') });
  const session = await app.newShell();
  await app.turn(session, 'One', { 'config.ts': config(8080, '0.0.0.0'), 'notes.md': 'one\n', 'extra.md': 'one\n' });
  await app.turn(session, 'Two', { 'config.ts': config(9090, '::'), 'notes.md': 'two\n', 'other.md': 'two\n' });
  await app.chip(1).click();
  await app.button('Undo this turn…').click();
  return session;
}

test('the conflicting later turn is undone too, and one Oops brings both back', async ({ app }) => {
  const session = await twoTurnsThatClash(app);
  const before = readFiles(session.cwd);
  await app.button('Undo turn 2 too').click();
  await app.button('Undo turns 1 and 2').click();
  await expect(app.chip(2)).toHaveAccessibleName(/undone$/);
  expect(readFiles(session.cwd)).toEqual({ 'config.ts': config(80, 'localhost') });

  await app.button('Oops').click();
  await app.button('Reverse it').click();
  await expect(app.chip(1)).not.toHaveAccessibleName(/undone$/);
  expect(readFiles(session.cwd)).toEqual(before);
});

test('each way out of a conflict has a preview that says what it costs @main', async ({ app }) => {
  const session = await twoTurnsThatClash(app);
  const before = readFiles(session.cwd);
  const takeOut = app.button('Take out what builds on it');
  await expect(takeOut).toContainText('Loses 3 later lines');
  await expect(app.dialog).not.toContainText('stay');
  await expect(app.button('Ask the agent')).toBeHidden();

  await takeOut.click();
  await expect(app.dialog).toContainText('3 lines of later work are taken out');
  await expect(app.dialog).not.toContainText('Other turns and your own edits stay');
  await expect(app.dialog.getByRole('article', { name: /^notes\.md/ })).toContainText('Takes out work of turn 2');
  await app.shoot('take-out');

  await app.button('Back to the choices').press('Enter');
  await expect(takeOut).toBeVisible();
  await app.page.keyboard.press('Tab');
  await expect(app.button('Keep the later work')).toBeFocused();
  await app.page.keyboard.press('Enter');
  await expect(app.dialog).toContainText('1 file will change');
  await app.button('Undo turn 1').click();
  await expect(app.dialog).toBeHidden();
  const { 'extra.md': _, ...kept } = before;
  expect(readFiles(session.cwd)).toEqual(kept);

  await app.button('Oops').click();
  await app.button('Reverse it').click();
  await expect(app.dialog).toBeHidden();
  await app.button('Undo this turn…').click();
  await takeOut.click();
  await app.button('Undo turn 1').click();
  await expect(app.chip(1)).toHaveAccessibleName(/, undone$/);
  await expect(app.chip(2)).toHaveAccessibleName(/partly undone$/);
  expect(readFiles(session.cwd)).toEqual({ 'config.ts': config(80, 'localhost'), 'other.md': 'two\n' });
});

test('only the work that builds on a turn is named, and an edit outside a turn can go with it', async ({ app }) => {
  await app.startWithProject({ 'a.txt': numberedLines(30) });
  const session = await app.newShell();
  await app.turn(session, 'One', { 'a.txt': numberedLines(30, { 5: 'one', 15: 'one' }) });
  await app.turn(session, 'Two', { 'a.txt': numberedLines(30, { 5: 'one', 15: 'one', 25: 'two' }) });
  await app.turn(session, 'Three', { 'a.txt': numberedLines(30, { 5: 'three', 15: 'one', 25: 'two' }) });
  writeFiles(session.cwd, { 'a.txt': numberedLines(30, { 5: 'three', 15: 'mine', 25: 'two' }) });

  await app.chip(1).click();
  await expect(app.desk).toContainText('undoing conflicts with turn 3 and edits outside a turn (after turn 3)');
  await app.button('Undo this turn…').click();
  await app.button('Undo turn 3 and edits outside a turn (after turn 3) too').click();
  await expect(app.dialog).toContainText('and all of edits outside a turn (after turn 3). Everything else stays.');
  await app.button('Undo turns 1 and 3').click();
  await expect(app.dialog).toBeHidden();
  expect(readFiles(session.cwd)).toEqual({ 'a.txt': numberedLines(30, { 25: 'two' }) });
});

test('neighbouring lines are no conflict, and the preview marks the place and shows a file’s diff', async ({ app }) => {
  await app.startWithProject({ 'CHANGELOG.md': '# Changes\n\n- First\n' });
  const session = await app.newShell();
  await app.turn(session, 'One', { 'CHANGELOG.md': '# Changes\n\n- First\n- Coupons\n' });
  await app.turn(session, 'Two', { 'CHANGELOG.md': '# Changes\n\n- First\n- Coupons\n- Wish lists\n' });

  await app.chip(1).click();
  await app.button('Undo this turn…').click();
  await expect(app.dialog.getByRole('article')).toContainText(/Needed the finer merge with turn 2[^]*−- Coupons/);
  await app.dialog.getByRole('listitem').getByRole('button').click();
  await expect(app.dialog.getByRole('region', { name: 'Diff of CHANGELOG.md' })).toContainText('−- Coupons');
  await app.shoot('finer-merge');
  await app.button('Undo turn 1').click();
  await expect(app.dialog).toBeHidden();
  expect(readFiles(session.cwd)).toEqual({ 'CHANGELOG.md': '# Changes\n\n- First\n- Wish lists\n' });
});

test('putting a turn back has the same ways out, apart from whole turns', async ({ app }) => {
  await app.startWithProject({ 'a.txt': 'start\n' });
  const session = await app.newShell();
  await app.turn(session, 'One', { 'a.txt': 'one\n' });
  await app.turnwise.json(['undo', '1'], session.cwd);
  await app.turn(session, 'Two', { 'a.txt': 'two\n' });

  await app.chip(1).click();
  await app.button('Put it back…').click();
  await expect(app.dialog).toContainText('This conflicts with turn 2');
  await expect(app.button('Undo turn 2 too')).toBeHidden();
  await app.button('Take out what builds on it').click();
  await expect(app.dialog).toContainText('1 line of later work is taken out');
  await app.button('Put it back', app.dialog).click();
  await expect(app.dialog).toBeHidden();
  expect(readFiles(session.cwd)).toEqual({ 'a.txt': 'one\n' });
});

test('the real Claude Code is asked to undo a turn, and told of a restore', async ({ app }) => {
  const model = await ScriptedModel.start();
  const root = app.turnwise.repository({ 'a.txt': 'start\n' });
  Object.assign(app.turnwise.env, setUpAgentHome(app.turnwise.home, model.url, [root]));
  await app.start();
  const { cwd } = await app.turnwise.json(['new', '--agent', 'claude'], root);
  const send = (text) => app.turnwise.json(['send', '--wait', text], cwd);
  for (const [prompt, command] of [
    ['Say one', 'echo one > a.txt'],
    ['Say two', 'echo two > a.txt'],
  ]) {
    model.on(prompt, [{ verb: 'sh', command }]);
    await send(prompt);
    // Later prompts quote this one.
    model.on(prompt, []);
  }

  await app.chip(1).click();
  await app.button('Undo this turn…').click();
  await expect(app.button('Ask the agent')).toBeVisible();
  await app.shoot('conflict-offers');
  await app.button('Ask the agent').click();
  await expect(app.chip(3)).toHaveAccessibleName('Turn 3, no changes');
  expect(model.heard.join('\n')).toMatch(/Undo the changes that you made for "Say one"[^]*-start\n\+one/);

  const note = app.page.getByRole('region', { name: 'Note for the agent' });
  await app.turnwise.json(['undo', '2'], cwd);
  await expect(note).toContainText('undid your changes for "Say two"');
  await app.shoot('note');
  await app.button('Insert note').click();
  await expect(app.terminal).toContainText('[Turnwise: the user undid');
  await expect(note).toBeVisible();
  await app.enter('Carry on');
  await expect(note).toBeHidden();
  await expect(app.chip(4)).toHaveAccessibleName('Turn 4, no changes');
  expect((await app.turnwise.json(['list'], cwd))[3].prompt).toBe('Carry on');
  expect(model.heard.at(-1)).toMatch(/^\[Turnwise: .*a\.txt\.\] Carry on/);

  await app.turnwise.json(['oops'], cwd);
  await app.button('Dismiss', note).click();
  await expect(note).toBeHidden();
  await send('And again');
  expect(model.heard.at(-1)).toMatch(/^And again/);
  expect(readFiles(cwd)).toEqual({ 'a.txt': 'two\n' });
  model.close();
});

test('a read-only agent resolves a conflict, can be stopped, and its answer is a preview', async ({ app }) => {
  const model = await ScriptedModel.start();
  const root = app.turnwise.repository({ 'a.txt': 'start\n' });
  Object.assign(app.turnwise.env, setUpAgentHome(app.turnwise.home, model.url, [root]));
  await app.start();
  await app.host.openRepository(root);
  const session = await app.newShell();
  await app.turn(session, 'One', { 'a.txt': 'one\n' });
  await app.turn(session, 'Two', { 'a.txt': 'two\n' });
  const answer = (text) => model.onOneShot(() => [{ verb: 'say', text }]);

  await app.chip(1).click();
  await app.button('Undo this turn…').click();
  await app.button('Let an agent resolve it').click();
  await app.dialog.getByRole('radio', { name: 'Codex' }).check();
  await app.shoot('agent-choice');
  model.onOneShot(() => '[[stall slow]]');
  await app.button('Resolve').click();
  await model.reached('slow');
  await expect(app.dialog).toContainText('Codex is resolving 1 conflict');
  await app.shoot('agent-resolving');
  await app.button('Stop').click();

  answer('I would rather not.');
  await app.button('Resolve').click();
  await expect(app.dialog.getByRole('alert')).toContainText('I would rather not.', { timeout: 60_000 });
  answer(JSON.stringify({ resolutions: [{ conflict: 1, text: 'start and two\n' }] }));
  await app.button('Resolve').click();
  await expect(app.dialog).toContainText('The conflicts are settled by Codex', { timeout: 60_000 });
  await expect(app.dialog.getByRole('article')).toContainText('+start and two');
  expect(readFiles(session.cwd)).toEqual({ 'a.txt': 'two\n' });

  await app.button('Back to the choices').click();
  await app.button('Let an agent resolve it').click();
  await app.button('Show the last answer').click();
  await app.button('Undo turn 1').click();
  await expect(app.dialog).toBeHidden();
  expect(readFiles(session.cwd)).toEqual({ 'a.txt': 'start and two\n' });
  model.close();
});
