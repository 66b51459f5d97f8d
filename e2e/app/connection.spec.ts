import { expect } from '@playwright/test';
import { test } from './support/app';
import { IN_ELECTRON } from './support/host';

test('the page reconnects by itself when its sockets drop', async ({ app }) => {
  await app.startWithProject();
  const sockets = [];
  await app.page.routeWebSocket(/./, (socket) => void sockets.push(socket, socket.connectToServer()));
  await app.page.reload();
  const session = await app.newShell();
  await app.enter('kept=$((6 * 7)); echo "set $kept"');
  await expect(app.terminal).toContainText('set 42');

  const notice = app.page.getByText('The engine is not answering');
  await Promise.all([notice.waitFor(), ...sockets.splice(0).map((socket) => socket.close())]);
  await expect(notice).toBeHidden();
  await app.expectTerminalFocused();
  await app.enter('echo "still $kept"');
  await expect(app.terminal).toContainText('still 42');
  await app.turn(session, 'After the gap', { 'a.txt': 'a\n' });
  await expect(app.chip(1)).toHaveAccessibleName('Turn 1, +1 −0');
});

test('the page says when the engine has stopped, and takes up the next one’s key', async ({ app }) => {
  test.skip(IN_ELECTRON, 'The desktop app has no address bar.');
  await app.startWithProject();
  expect(app.page.url()).not.toContain('token');
  await app.turn(await app.newShell(), 'Before the stop', { 'a.txt': 'a\n' });

  await app.turnwise.run(['stop']);
  await expect(app.page.getByText('The engine is not answering')).toBeVisible();
  await app.shoot('disconnected');
  const { url } = await app.turnwise.serve(['serve', '--port', new URL(app.url).port]);
  await expect(app.page.getByText('This page has no valid key')).toBeVisible();

  await app.page.goto(url);
  await app.shellReady();
  await expect(app.chip(1)).toBeVisible();
  // The browser logs each attempt that fails.
  app.faults = app.faults.filter((fault) => !/ERR_CONNECTION_(REFUSED|RESET)|response code: 403/.test(fault));
});
