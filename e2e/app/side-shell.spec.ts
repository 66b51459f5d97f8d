import { expect } from '@playwright/test';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { isRunning } from '../support/processes';
import { test } from './support/app';
import { needsPosix } from './support/platform';

needsPosix();

test('a shell stands beside the agent, outlives the page, and ends with all that it started', async ({ app }) => {
  await app.startWithProject();
  const { page } = app;
  const session = await app.newShell();
  const { api } = await app.turnwise.connect();
  const region = (name: string) => page.getByRole('region', { name, exact: true });
  const [agent, shell] = [region('Terminal'), region('Shell')];
  const startDaemon = async (name: string) => {
    await app.enter(`(nohup sleep 600 >/dev/null 2>&1 & echo $! > ~/${name}); echo "${name} $((1 + 1))"`);
    await expect(shell).toContainText(`${name} 2`);
    const pid = Number(readFileSync(path.join(app.turnwise.home, name), 'utf8'));
    expect(isRunning(pid)).toBe(true);
    return pid;
  };

  // No wait: what is typed for the shell must not reach the agent meanwhile.
  await app.shortcut('J');
  await app.enter('FLAVOUR=quince; touch made; echo "port $TURNWISE_PORT"');
  await expect(shell).toContainText(`port ${session.port}`);
  await expect(agent).not.toContainText('FLAV');
  expect(existsSync(path.join(session.cwd, 'made'))).toBe(true);
  expect(await app.sessions()).toMatchObject([{ turnCount: 0, shell: { running: true } }]);
  await app.shoot('shell');

  await app.shortcut('J');
  await expect(agent.locator('textarea')).toBeFocused();
  await app.shortcut('J');
  await page.reload();
  await expect(shell.locator('textarea')).toBeFocused();
  await app.button('Hide the shell').click();
  await expect(shell).toHaveCount(0);
  const other = await app.newShell();
  await app.shortcut('BracketLeft');
  await expect(page.getByRole('main').getByRole('heading', { level: 1 })).toHaveText(session.name);
  await app.shortcut('J');
  await app.enter('echo "still $FLAVOUR"');
  await expect(shell).toContainText('still quince');

  const first = await startDaemon('first');
  await app.enter('exit');
  await expect(page.getByText('The shell has exited')).toBeVisible();
  await app.button('Restart').click();
  await expect(shell).not.toContainText('quince');
  const second = await startDaemon('second');
  await app.button('End the shell').click();
  await expect.poll(async () => (await app.sessions())[0]).toMatchObject({ shell: null, state: 'idle' });
  expect([first, second].filter(isRunning)).toEqual([]);

  await app.shortcut('K');
  await page.getByRole('combobox').fill('shell here');
  await page.getByRole('option', { name: 'Open a shell here' }).click();
  await expect(shell.locator('textarea')).toBeFocused();
  const third = await startDaemon('third');
  await api.sessions.close({ sessionId: session.id, removeWorktree: false, force: false });
  expect(isRunning(third)).toBe(false);
  await expect(api.terminal.openShell({ sessionId: session.id })).rejects.toThrow('is closed');

  await app.command(other.name);
  await app.shellReady();
  await app.shortcut('J');
  const fourth = await startDaemon('fourth');
  await page.goto('about:blank');
  expect((await app.turnwise.run(['stop'])).code).toBe(0);
  expect(isRunning(fourth)).toBe(false);
});
