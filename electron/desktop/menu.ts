import type { MenuItemConstructorOptions as Item } from 'electron';
import type { MenuCommand } from '../../shared/desktop';

export interface MenuActions {
  send: (command: MenuCommand) => void;
  showLog: () => void;
  installCommand: (() => void) | null;
  checkForUpdates: (() => void) | null;
}

/** Outside macOS no item may take a plain Ctrl key, which belongs to the agent. */
export function menuTemplate(platform: NodeJS.Platform, actions: MenuActions): Item[] {
  const { send, showLog, installCommand, checkForUpdates } = actions;
  const mac = platform === 'darwin';
  const shortcut = (key: string) => `${mac ? 'Cmd' : 'Ctrl+Shift'}+${key}`;
  // The page handles these keys itself, as it must in a browser, so the menu only shows them.
  // macOS always registers them, but gives the menu only the keys that the page leaves alone.
  const shown = (key: string) => ({ accelerator: shortcut(key), registerAccelerator: false });
  const command = (label: string, key: string, name: MenuCommand): Item => ({
    label,
    ...shown(key),
    click: () => send(name),
  });
  const separator: Item = { type: 'separator' };
  const open = command('Open Repository…', 'O', 'open-repository');
  const settings = command('Settings…', ',', 'settings');
  const view: Item = {
    label: 'View',
    submenu: [
      command('Review Desk', 'G', 'review'),
      command('Command Palette', 'K', 'palette'),
      separator,
      { role: 'reload', accelerator: shortcut('F5') },
      { role: 'toggleDevTools' },
      separator,
      { role: 'zoomIn', accelerator: shortcut('Plus') },
      { role: 'zoomOut', accelerator: shortcut('-') },
      { role: 'resetZoom', accelerator: shortcut('0') },
      { role: 'togglefullscreen' },
    ],
  };
  const updates: Item[] = checkForUpdates ? [{ label: 'Check for Updates…', click: checkForUpdates }] : [];
  const help: Item[] = [
    ...(installCommand ? [{ label: 'Install the turnwise Command', click: installCommand }] : []),
    { label: 'Show Log File', click: showLog },
  ];

  if (!mac) {
    return [
      { label: 'File', submenu: [open, settings, separator, { role: 'quit', accelerator: shortcut('Q') }] },
      {
        label: 'Edit',
        submenu: [
          { role: 'copy', ...shown('C') },
          { role: 'paste', ...shown('V') },
        ],
      },
      view,
      { label: 'Help', submenu: [...help, separator, ...updates, { role: 'about' }] },
    ];
  }
  const hiding: Item[] = [{ role: 'hide' }, { role: 'hideOthers' }, { role: 'unhide' }];
  return [
    {
      label: 'Turnwise',
      submenu: [{ role: 'about' }, ...updates, separator, settings, separator, ...hiding, separator, { role: 'quit' }],
    },
    { label: 'File', submenu: [open, separator, { role: 'close' }] },
    // Without these roles, copy and paste do nothing on macOS.
    { role: 'editMenu' },
    view,
    { role: 'windowMenu' },
    { role: 'help', submenu: help },
  ];
}
