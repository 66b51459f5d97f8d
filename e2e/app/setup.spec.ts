import { expect } from '@playwright/test';
import { existsSync } from 'node:fs';
import { setUpAgentHome } from '../support/agent-homes';
import { writeFiles } from '../support/repository';
import { ScriptedModel } from '../support/scripted-model/model';
import { test } from './support/app';
import { needsRealAgents } from './support/platform';

needsRealAgents();

test('a set-up shows its output as it runs, and can be retried', async ({ app }) => {
  const setup = 'echo "<b>installing</b>"; until [ -e ~/go ]; do sleep 0.05; done; cat ~/needed';
  const root = await app.startWithProject({ '.turnwise.json': JSON.stringify({ setup }) });
  await app.turnwise.json(['trust'], root);
  await app.button('New shell session').click();
  const panel = app.page.getByRole('region', { name: 'Set-up' });
  await expect(panel.getByRole('log')).toContainText('\n<b>installing</b>');
  await expect(app.sidebar).toContainText('setting up');
  await app.enter('echo "first $((1 + 1))"');
  await app.page.keyboard.type('echo half a thought');
  await app.shoot('setup-running');

  writeFiles(app.turnwise.home, { go: '' });
  await expect(panel).toContainText('failed with exit code 1');
  await expect(panel.getByRole('log')).toContainText('No such file');
  await app.shoot('setup-failed');
  writeFiles(app.turnwise.home, { needed: 'all there' });
  await app.button('Retry').click();
  await expect(app.terminal).toContainText(/first 2.*echo half a thought/);
  await expect(panel).toBeHidden();
  await app.command('set-up’s output');
  await expect(app.dialog).toContainText('all there');
  await app.shoot('setup-output');
});

test('text typed during a set-up never answers Claude Code’s question of trust, and a failed turn holds the queue', async ({
  app,
}) => {
  const model = await ScriptedModel.start();
  try {
    const config = { setup: 'until [ -e ~/go ]; do sleep 0.05; done', checks: [{ name: 'none', run: 'true' }] };
    const root = app.turnwise.repository({ '.turnwise.json': JSON.stringify(config) });
    Object.assign(app.turnwise.env, setUpAgentHome(app.turnwise.home, model.url, []));
    await app.start();
    await app.host.openRepository(root);
    await app.turnwise.json(['trust'], root);
    await app.button('Claude', app.sidebar).click();
    await app.enter('[[fail 400]]');
    await app.enter('[[say Second.]]');
    await app.page.keyboard.type('2 more things');
    // A session is listed before its worktree is there.
    await expect.poll(async () => existsSync(`${(await app.sessions())[0]?.cwd}/.turnwise.json`)).toBe(true);
    await app.turnwise.json(['gate', 'on'], (await app.sessions())[0].cwd);
    writeFiles(app.turnwise.home, { go: '' });
    await expect(app.page.getByText('The agent asks something first')).toBeVisible({ timeout: 60_000 });
    await expect(app.page.getByLabel('Early prompt')).toHaveValue('2 more things');
    await app.shoot('early-prompt-blocked');
    await app.page.keyboard.press('Escape');
    await app.expectTerminalFocused();
    await expect(async () => {
      await app.page.keyboard.press('ArrowDown');
      await expect(app.terminal).toContainText(/❯\s*(\d\.\s*)?Yes/, { timeout: 2000 });
    }).toPass();
    await app.page.keyboard.press('Enter');

    const queue = app.page.getByRole('list', { name: 'Queued prompts' });
    await expect(queue).toContainText('A turn failed');
    await expect(app.page.getByText('the gate waits until one succeeds')).toContainText(
      'Type a prompt to the agent, or click Send now on a queued one, to go on.',
    );
    await expect(app.terminal).toContainText('2 more things');
    await app.shoot('failed-turn');
    expect(await app.sessions()).toMatchObject([{ turnCount: 1, queue: [{ text: '[[say Second.]]' }] }]);
  } finally {
    model.close();
  }
});
