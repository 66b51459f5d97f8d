import { expect } from '@playwright/test';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { createServer } from 'node:http';
import { drive } from '../support/drive';
import { test } from './support/app';
import { IN_ELECTRON } from './support/host';
import { Tunnel } from './support/tunnel';

test('through a tunnel, the page comes back after a cut and after a restart, and tells a stranger nothing', async ({
  app,
}) => {
  test.skip(IN_ELECTRON, 'The desktop app has no address bar.');
  test.slow();
  await app.startWithProject({ '.turnwise.json': '{"checks": [{"name": "test", "run": "test ! -e bad"}]}' });
  const { page, turnwise } = app;
  const { api, endpoint } = await turnwise.connect();
  const tunnel = new Tunnel();
  const heard: string[] = [];
  const stranger = createServer((request, response) => {
    heard.push(`${request.url} ${JSON.stringify(request.headers)}`);
    response.end(JSON.stringify({ version: endpoint.version, run: 'a', proof: 'b', key: 'c' }));
  }).unref();
  await once(stranger.listen(0, '127.0.0.1'), 'listening');
  await tunnel.open(endpoint.port);
  const throughTunnel = (url: string) => url.replace(/:\d+/, `:${tunnel.port}`);
  await page.goto(throughTunnel(app.url));
  const session = await app.newShell();
  expect(page.url()).not.toContain('token');
  const { projectId } = session;
  await api.checks.trust({ projectId, fingerprint: (await api.checks.config({ projectId })).fingerprint });
  await app.enter('kept=$((6 * 7)); echo "set $kept"');
  await expect(app.terminal).toContainText('set 42');

  const lost = page.getByText('The engine is not answering');
  await tunnel.cut();
  await expect(lost).toBeVisible();
  await app.shoot('disconnected');
  const shell = drive(api, session.id, session.cwd);
  await shell.keys('echo "meanwhile $kept"\r');
  await shell.turn({ bad: 'a\n' });
  await expect.poll(async () => (await shell.now()).need?.text).toBe('turn 1 fails checks');

  await tunnel.open(stranger.address().port);
  await expect(page.getByText('This page has no valid key')).toBeVisible();
  await app.shoot('no-key');
  await tunnel.cut();
  stranger.close();
  expect(heard.join()).toContain('/hello?challenge=');
  expect(heard.join()).not.toMatch(/token|[0-9a-f]{64}/);

  await tunnel.open(endpoint.port);
  await expect(app.terminal).toContainText('meanwhile 42');
  await expect(app.chip(1)).toHaveAccessibleName(/checks failed/);
  await app.expectTerminalFocused();

  await turnwise.run(['stop']);
  await expect(lost).toBeVisible();
  await turnwise.serve();
  const next = await turnwise.connect();
  expect(next.endpoint.port).toBe(endpoint.port);
  expect(next.endpoint.token).not.toBe(endpoint.token);
  if (process.platform !== 'win32') expect(statSync(turnwise.data.identity).mode & 0o777).toBe(0o600);
  const resumed = drive(next.api, session.id, session.cwd);
  await expect.poll(resumed.now, { timeout: 60_000 }).toMatchObject({ state: 'idle' });
  await resumed.keys('echo "anew $((2 + 2))"\r');
  await expect(app.terminal).toContainText('anew 4');
  await app.expectTerminalFocused();
  await app.enter('rm bad; echo "typed $((3 + 3))"');
  await expect(app.terminal).toContainText('typed 6');
  await app.turn(session, 'After the restart', { 'a.txt': 'a\n' });
  await expect(app.chip(2)).toHaveAccessibleName(/checks passed/);
  await page.reload();
  await expect(app.chip(2)).toBeVisible();

  // Whatever holds the old port could be passing the page on to an engine that has moved.
  await turnwise.run(['stop']);
  await tunnel.cut();
  const taken = createServer().unref();
  await once(taken.listen(endpoint.port, '127.0.0.1'), 'listening');
  const moved = await turnwise.serve();
  taken.close();
  await tunnel.open(Number(new URL(moved.url).port));
  await expect(page.getByText('This page has no valid key')).toBeVisible();
  await page.goto(throughTunnel(moved.url));
  await expect(page.getByText('This page has no valid key')).toBeHidden();
  await expect(app.sidebar).toContainText('idle');

  await page.goto('about:blank');
  await tunnel.cut();
  // The browser logs each attempt that fails.
  app.faults = app.faults.filter((fault) => !/net::ERR_|WebSocket connection to/.test(fault));
});

test('a page does not talk to an engine of another version', async ({ app }) => {
  await app.start();
  await expect(app.button('Open a repository')).toBeVisible();
  await app.page.route('**/hello?*', async (route) => {
    const response = await route.fetch();
    await route.fulfill({ json: { ...(await response.json()), version: '0.0.1' } });
  });
  await app.page.reload();
  await expect(app.page.getByText('The engine is of another version')).toBeVisible();
  await app.shoot('other-version');
  await app.page.unrouteAll({ behavior: 'wait' });
  await expect(app.button('Open a repository')).toBeVisible();
});
