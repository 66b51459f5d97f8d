import { app, BrowserWindow, Menu, Notification, Tray, type MenuItemConstructorOptions as Item } from 'electron';
import { isDeepStrictEqual } from 'node:util';
import { notifier } from '../../shared/attention';
import type { Workspace } from '../../shared/workspace';
import { notificationBody, trayStatusOf, type TrayStatus } from './presence';
import { image } from './resources';

/** Keeps the tray or dock icon and the notifications in step with each workspace that it is given. */
export function showPresence(open: (sessionId?: string) => void): (workspace: Workspace | null) => void {
  const tray = app.dock ? null : new Tray(image('tray')).on('click', () => open());
  if (!app.isPackaged) app.dock?.setIcon(image('icon'));

  const notify = notifier(({ sessionId, title, body }) => {
    if (!Notification.isSupported()) return undefined;
    const notification = new Notification({ title, body: notificationBody(process.platform, body) });
    // macOS shows neither notifications nor a badge for an unsigned app, such as the Electron that npm installs.
    notification.on('failed', () => app.dock?.bounce());
    notification.on('click', () => open(sessionId)).show();
    // Holding this also keeps the notification from being collected, which would lose its click.
    return () => notification.close();
  });

  function draw({ badge, status, waiting }: TrayStatus) {
    const items: Item[] = [
      { label: status, enabled: false },
      ...waiting.map(({ id, label }) => ({ label, click: () => open(id) })),
    ];
    const unread = badge ? `${badge} unread` : '';
    if (process.platform !== 'win32') app.setBadgeCount(badge);
    else
      for (const window of BrowserWindow.getAllWindows()) window.setOverlayIcon(badge ? image('unread') : null, unread);
    if (!tray) return app.dock?.setMenu(Menu.buildFromTemplate(items));
    items.push(
      { type: 'separator' },
      { label: 'Open Turnwise', click: () => open() },
      { label: 'Quit', click: () => app.quit() },
    );
    tray.setContextMenu(Menu.buildFromTemplate(items));
    tray.setImage(image(badge ? 'tray-unread' : 'tray'));
    tray.setToolTip(`Turnwise: ${unread || status}`);
  }

  let drawn = trayStatusOf(null);
  draw(drawn);
  // On Windows the badge belongs to a window.
  app.on('browser-window-created', (_, window) => window.once('focus', () => draw(drawn)));
  return (workspace) => {
    if (workspace) notify(workspace);
    const current = trayStatusOf(workspace);
    if (!isDeepStrictEqual(current, drawn)) draw((drawn = current));
  };
}
