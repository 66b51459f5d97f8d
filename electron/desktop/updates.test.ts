// @module-tag posix
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { installApp } from '../../e2e/support/electron/installed-app';
import { newWorld } from '../../e2e/support/world';
import { version } from '../../package.json';

/** The next version notes whether the engine and the lock of the old one had gone when it started. */
const NEXT =
  '#!/bin/sh\nls "$TURNWISE_HOME" "$TURNWISE_HOME/desktop" > "$HOME/draft"; mv "$HOME/draft" "$HOME/restarted"\n';

/** An AppImage, the real electron-updater, and a server of releases. */
async function startWithFeed(env = {}) {
  const feed = { version: '99.0.0', file: NEXT, requests: [] };
  const server = createServer(({ url, headers }, response) => {
    feed.requests.push({ url, id: headers['x-user-staging-id'] });
    const files = [{ url: 'Turnwise.AppImage', sha512: createHash('sha512').update(NEXT).digest('base64') }];
    response.end(url.includes('.yml') ? JSON.stringify({ version: feed.version, files }) : feed.file);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const homepage = `http://127.0.0.1:${server.address().port}`;

  const world = newWorld();
  const image = path.join(world.home, 'Turnwise.AppImage');
  writeFileSync(image, 'old');
  const { folder, start } = await installApp(world, {
    'resources/app-update.yml': JSON.stringify({ provider: 'generic', url: homepage, updaterCacheDirName: 'turnwise' }),
    'resources/app/package.json': JSON.stringify({ type: 'module', homepage, signedForMac: false }),
  });
  const app = start([], { APPIMAGE: image, APPDIR: folder, ...env });
  await expect.poll(() => app.seen('shown')).toHaveLength(1);

  let read = 0;
  const sees = (message) =>
    expect
      .poll(() => app.seen('dialog')[read])
      .toContain(message)
      .then(() => read++);
  const press = (button) => app.run(({ user }, choice) => user.press(choice), button);
  const answer = (message, button = 'OK') => sees(message).then(() => press(button));
  const check = () => app.run(({ choose }) => choose('Check for Updates…'));
  const download = () => check().then(() => answer('Turnwise 99.0.0 is available.', 'Download'));
  return { world, app, feed, homepage, sees, press, answer, check, download, image: () => readFileSync(image, 'utf8') };
}

test('an update is looked for and fetched only on request, and neither a bad one nor a quit installs it @slow', async () => {
  const { app, feed, sees, answer, check, download, image } = await startWithFeed();
  expect(feed.requests).toEqual([]);
  feed.version = version;
  await check();
  await answer('Turnwise is up to date.');
  feed.version = '99.0.0';
  await check();
  await answer('is available', 'Not Now');
  const list = { url: expect.stringContaining('.yml'), id: 'none' };
  expect(feed.requests).toEqual([list, list]);

  feed.file = 'damaged';
  await download();
  await sees('Turnwise was not updated: sha512 checksum mismatch');
  feed.file = NEXT;
  await download();
  await answer('is ready to install', 'Not Now');
  await app.run(({ app }) => app.quit());
  expect([await app.exited, image()]).toEqual([0, 'old']);
});

test('an update waits for agents and unsaved work, and starts once the engine has stopped @slow', async () => {
  const { world, app, sees, press, answer, download, image } = await startWithFeed();
  const { api } = await world.connect();
  const project = await api.projects.add({ folder: world.repository() });
  const { id: sessionId } = await api.sessions.create({ projectId: project.id, agent: 'shell' });

  await download();
  await sees('is ready to install');
  await api.turns.start({ sessionId, prompt: '' });
  await press('Restart');
  await answer('An agent is at work, so Turnwise does not restart.');
  await expect.poll(() => app.seen('loaded')).toHaveLength(2);
  await download();
  await answer('An agent is at work, so Turnwise does not restart.');
  await api.turns.end({ sessionId });

  await app.run(({ window, user }) => ((window().hasUnsavedWork = true), user.planned.push('Stay', 'Discard Them')));
  await download();
  await answer('is ready to install', 'Restart');
  await sees('Some of your edits');
  expect([image(), existsSync(world.data.endpoint)]).toEqual(['old', true]);

  await download();
  await answer('is ready to install', 'Restart');
  expect([await app.exited, image()]).toEqual([0, NEXT]);
  const restarted = path.join(world.home, 'restarted');
  await expect.poll(() => existsSync(restarted)).toBe(true);
  const found = readFileSync(restarted, 'utf8').split('\n');
  expect(['desktop', 'lock', path.basename(world.data.endpoint)].filter((name) => found.includes(name))).toEqual([
    'desktop',
  ]);
});

test('an installer that fails is reported, and the same version starts again @slow', async () => {
  const { world, app, sees, answer, download } = await startWithFeed();
  await download();
  const image = path.join(world.home, 'Turnwise.AppImage');
  rmSync(image);
  await answer('is ready to install', 'Restart');
  await sees('Turnwise was not updated: ENOENT');
  expect([await app.exited, app.seen('relaunched')]).toEqual([0, [image]]);
});

test('an unsigned app on macOS leads to the download page @slow', async () => {
  const { app, homepage, answer, check } = await startWithFeed({ STAND_IN_PLATFORM: 'darwin' });
  await check();
  await answer('is available', 'Open the Download Page');
  await expect.poll(() => app.seen('opened')).toEqual([`${homepage}/releases/latest`]);
});

test("another program's AppImage is never replaced @slow", async () => {
  const { feed, sees, check } = await startWithFeed({ APPDIR: '/mount/of/a/terminal' });
  await check();
  await sees('This copy cannot update itself.');
  expect(feed.requests).toEqual([]);
});
