import { expect } from '@playwright/test';
import { writeFiles } from '../support/repository';
import { test } from './support/app';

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
