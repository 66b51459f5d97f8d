import { expect, test } from 'vitest';
import { menuTemplate } from './menu';

const flatten = (items) => items.flatMap((item) => [item, ...flatten(item.submenu ?? [])]);
const menu = (platform, actions = {}) =>
  menuTemplate(platform, { send() {}, showLog() {}, installCommand() {}, checkForUpdates() {}, ...actions });

test.each(['darwin', 'win32', 'linux'])(
  'on %s, the menu reaches each command of the page and the shell',
  (platform) => {
    const sent = [];
    const send = (command) => sent.push(command);
    const actions = {
      send,
      showLog: () => send('log'),
      installCommand: () => send('install'),
      checkForUpdates: () => send('update'),
    };
    for (const item of flatten(menu(platform, actions))) item.click?.();
    expect(new Set(sent)).toEqual(
      new Set(['open-repository', 'palette', 'review', 'settings', 'log', 'install', 'update']),
    );
    expect(JSON.stringify(menu(platform, { installCommand: null, checkForUpdates: null }))).not.toMatch(
      /Install|Updates/,
    );
  },
);

test('macOS has the Edit roles that copy and paste need', () => {
  expect(menu('darwin')).toContainEqual({ role: 'editMenu' });
});

test.each(['win32', 'linux'])('on %s, no item takes a plain Ctrl key from the agent', (platform) => {
  // Electron's own keys for the first two are Ctrl+Shift+I and F11, and `about` has none.
  const safeByDefault = ['toggleDevTools', 'togglefullscreen', 'about'];
  const items = flatten(menu(platform)).filter(
    ({ role, accelerator }) => accelerator || (role && !safeByDefault.includes(role)),
  );
  expect(items.filter(({ accelerator }) => !accelerator?.startsWith('Ctrl+Shift+'))).toEqual([]);
});
