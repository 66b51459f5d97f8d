import { expect, test } from 'vitest';
import { menuTemplate } from './menu';

const flatten = (items) => items.flatMap((item) => [item, ...flatten(item.submenu ?? [])]);

test.each(['darwin', 'win32', 'linux'])('on %s, the menu reaches each command of the page', (platform) => {
  const sent = [];
  for (const item of flatten(menuTemplate(platform, (command) => sent.push(command)))) item.click?.();
  expect(new Set(sent)).toEqual(new Set(['open-repository', 'palette', 'review', 'settings']));
});

test('macOS has the Edit roles that copy and paste need', () => {
  expect(menuTemplate('darwin', () => {})).toContainEqual({ role: 'editMenu' });
});

test.each(['win32', 'linux'])('on %s, no item takes a plain Ctrl key from the agent', (platform) => {
  // Electron's own keys for these two are Ctrl+Shift+I and F11.
  const safeByDefault = ['toggleDevTools', 'togglefullscreen'];
  const items = flatten(menuTemplate(platform, () => {})).filter(
    ({ role, click }) => click || (role && !safeByDefault.includes(role)),
  );
  expect(items.filter(({ accelerator }) => !accelerator?.startsWith('Ctrl+Shift+'))).toEqual([]);
});
