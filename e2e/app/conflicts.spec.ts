import { expect } from '@playwright/test';
import { setUpAgentHome } from '../support/agent-homes';
import { readFiles } from '../support/repository';
import { ScriptedModel } from '../support/scripted-model/model';
import { test } from './support/app';
import { needsRealAgents } from './support/platform';

needsRealAgents();

const config = (port, host) =>
  `export const server = {\n  port: ${port},\n  secure: true,\n  retries: 3,\n  timeout: 30,\n  backoff: 2,\n  host: '${host}',\n};\n`;

async function twoTurnsThatClash(app) {
  await app.startWithProject({ 'config.ts': config(80, 'localhost') });
  const session = await app.newShell();
  await app.turn(session, 'One', { 'config.ts': config(8080, '0.0.0.0'), 'notes.md': 'one\n' });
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

test('a side is chosen for each conflict @main', async ({ app }) => {
  const session = await twoTurnsThatClash(app);
  await expect(app.button('Choose sides')).toBeVisible();
  await expect(app.button('Ask the agent')).toBeHidden();
  await app.button('Choose sides').click();
  await expect(app.button('Preview')).toBeDisabled();
  await app.button('Restore all').click();
  await app.dialog.getByRole('radiogroup', { name: 'config.ts, line 7' }).getByLabel('Keep as it is now').check();
  await app.shoot('choose-sides');
  await app.button('Preview').click();
  await expect(app.dialog).toContainText('2 files will change');
  await app.button('Undo turn 1').click();
  await expect(app.chip(1)).toHaveAccessibleName(/undone$/);
  expect(readFiles(session.cwd)).toEqual({ 'config.ts': config(80, '::'), 'other.md': 'two\n' });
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
  await expect(note).toBeHidden();
  await app.enter('Carry on');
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
