// @module-tag posix
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { drive } from '../e2e/support/drive';
import { installApp } from '../e2e/support/electron/installed-app';
import { writeFiles } from '../e2e/support/repository';
import { newWorld } from '../e2e/support/world';
import { START_FAILED } from '../shared/desktop';
import { appUrl } from '../shared/transport';
import { readEndpoint } from './client';

async function shown(app, times = 1) {
  await expect.poll(() => app.seen('shown').length).toBe(times);
  return app;
}

async function newShell(world, folder = world.repository()) {
  const { api } = await world.connect();
  const project = await api.projects.add({ folder });
  const { id, cwd } = await api.sessions.create({ projectId: project.id, agent: 'shell' });
  return { api, cwd, ...drive(api, id, cwd) };
}

test('the built app starts, takes a second start, outlives its window for an agent, and quits @slow', async () => {
  const world = newWorld();
  const { start } = await installApp(world);
  const app = await shown(start());
  expect(app.seen('sandboxed')).toHaveLength(1);
  expect(app.seen('loaded')).toEqual([appUrl(await readEndpoint(world.data.endpoint))]);
  expect(await app.run(({ labels }) => labels())).not.toContain('Check for Updates…');

  const folder = world.repository();
  expect(await start([`--open=${folder}`]).exited).toBe(0);
  const projectId = await app.run(({ window }) => new Promise(window().webContents.page.desktop.onShowProject));
  const { api, sessionId, now } = await newShell(world, folder);
  expect([projectId, app.seen('loaded').length]).toEqual([(await now()).projectId, 1]);

  await api.turns.start({ sessionId, prompt: '' });
  await expect.poll(() => app.seen('tray').at(-1)).toBe('Turnwise: An agent is at work');
  await app.run(({ window }) => window().close());
  await expect.poll(() => app.seen('closed')).toHaveLength(1);
  const quit = (button) => app.run((own, choice) => (own.user.planned.push(choice), own.app.quit()), button);
  await quit('Cancel');
  expect(await start().exited).toBe(0);
  await shown(app, 3);

  await quit('Stop and Quit');
  expect([await app.exited, await readEndpoint(world.data.endpoint)]).toEqual([0, null]);
  expect(app.seen('dialog')).toEqual(['An agent is at work.', 'An agent is at work.']);
});

test('the window has its menus, picker and notifications, and closing it at rest ends all @slow', async () => {
  const world = newWorld();
  const app = await shown((await installApp(world)).start());
  const command = app.run(({ window, choose }) => {
    const heard = new Promise(window().webContents.page.desktop.onMenuCommand);
    choose('Settings…');
    return heard;
  });
  expect(await command).toBe('settings');

  const pick = () => app.run(({ window }) => window().webContents.page.desktop.pickFolder());
  expect(await pick()).toBe(world.home);
  await (await world.connect()).api.projects.add({ folder: world.repository(undefined, 'code/shop') });
  await expect.poll(pick).toBe(path.join(world.home, 'code'));

  const editFlags = { canCut: false, canCopy: true, canPaste: true, canSelectAll: true };
  for (const place of [{}, { isEditable: true }, { selectionText: 'a' }]) {
    await app.run(({ window }, at) => window().webContents.emit('context-menu', {}, at), { editFlags, ...place });
  }
  await expect.poll(() => app.seen('popup')).toEqual([['copy', 'paste', 'selectAll'], ['copy']]);

  const shell = await newShell(world);
  await shell.turn({ 'a.txt': 'a\n' });
  await expect.poll(() => app.seen('notified')).toHaveLength(1);
  const chosen = app.run(({ window, notification }) => {
    notification().emit('click');
    return new Promise(window().webContents.page.desktop.onShowSession);
  });
  expect(await chosen).toBe(shell.sessionId);

  await app.run(({ window }) => window().close());
  expect([await app.exited, await readEndpoint(world.data.endpoint)]).toEqual([0, null]);
});

test('the window gives nothing to a page of another origin @slow', async () => {
  const world = newWorld();
  const app = await shown((await installApp(world)).start());
  const allowedTo = (address) =>
    app.run(async ({ window, prevented }, url) => {
      const page = Object.assign(window().webContents, { url });
      const ask = (what) => new Promise((answer) => page.guards.request(page, what, answer, { requestingUrl: url }));
      const allowed = {
        navigate: !prevented(page, 'will-frame-navigate', { url, isMainFrame: true }),
        redirect: !prevented(page, 'will-redirect', { url, isMainFrame: true }),
        paste: await ask('clipboard-read'),
        check: page.guards.check(page, 'clipboard-read', url),
        pick: await page.page.desktop.pickFolder(),
        camera: await ask('media'),
        popUp: page.guards.open({ url }).action !== 'deny',
      };
      return Object.keys(allowed).filter((name) => allowed[name]);
    }, address);
  const [own] = app.seen('loaded');
  expect(await allowedTo(own)).toEqual(['navigate', 'redirect', 'paste', 'check', 'pick']);
  expect([await allowedTo('file:///bin/sh'), await allowedTo('https://example.com/')]).toEqual([[], []]);
  await expect.poll(() => app.seen('opened')).toEqual([own, 'https://example.com/']);
});

test("an AppImage's engine works on once the mount has gone, and takes .asar files as files @slow", async () => {
  const world = newWorld();
  const { folder, start } = await installApp(world, { AppRun: '' });
  const app = await shown(start([], { APPIMAGE: path.join(world.root, 'Turnwise.AppImage'), APPDIR: folder }));
  const repository = world.repository({ '.gitignore': 'local\n', '.turnwise.json': '{ "copy": ["local"] }' });
  writeFiles(repository, { 'local/kept.asar': 'kept' });
  const { api, ...shell } = await newShell(world, repository);
  await api.turns.start({ sessionId: shell.sessionId, prompt: '' });
  await expect.poll(() => app.seen('tray').at(-1)).toContain('An agent is at work');
  await app.run(({ app, user }) => (user.planned.push('Quit and Leave Running'), app.quit()));
  await app.exited;
  rmSync(folder, { recursive: true });

  const { pid } = await readEndpoint(world.data.endpoint);
  expect(execFileSync('ps', ['-ww', '-o', 'args=', '-p', String(pid)], { encoding: 'utf8' })).not.toContain(folder);
  expect(readFileSync(path.join(shell.cwd, 'local/kept.asar'), 'utf8')).toBe('kept');
  writeFileSync(path.join(shell.cwd, 'made.asar'), 'made');
  await api.turns.end({ sessionId: shell.sessionId });
  await shell.restore({ kind: 'undo', turn: 1 });
  expect(existsSync(path.join(shell.cwd, 'made.asar'))).toBe(false);
  await api.sessions.close({ sessionId: shell.sessionId, removeWorktree: true });
  expect(existsSync(shell.cwd)).toBe(false);
});

test('an AppImage runs without the sandbox only once the user has agreed @slow', async () => {
  const world = newWorld();
  const { start } = await installApp(world, { AppRun: '' });
  const answer = async (button) => {
    const app = start(['--no-sandbox']);
    await expect.poll(() => app.seen('dialog')).toEqual(['This system denies an AppImage its sandbox.']);
    await app.run(({ user }, choice) => user.press(choice, true), button);
    return app;
  };
  const declined = await answer('Quit');
  expect([await declined.exited, declined.seen('loaded')]).toEqual([0, []]);
  const agreed = await shown(await answer('Run Without the Sandbox'));
  await agreed.run(({ app }) => app.quit());
  await agreed.exited;
  const again = await shown(start(['--no-sandbox']));
  expect([again.seen('dialog'), again.seen('sandboxed')]).toEqual([[], []]);
});

test('on macOS, a notification that fails bounces the dock @slow', async () => {
  const world = newWorld();
  const app = await shown((await installApp(world)).start([], { STAND_IN_PLATFORM: 'darwin' }));
  await (await newShell(world)).turn({ 'a.txt': 'a\n' });
  await expect.poll(() => app.seen('bounced')).toHaveLength(1);
});

test('without its database library, the app says what to do and exits as failed @slow', async () => {
  const lacking = { 'resources/app/node_modules/libsql/index.js': "require('@libsql/of-another-processor');" };
  const app = (await installApp(newWorld(), lacking)).start();
  expect(await app.exited).toBe(START_FAILED);
  expect(app.seen('dialog')).toEqual([expect.stringContaining(`Install Turnwise again with an ${process.arch} Node`)]);
});
