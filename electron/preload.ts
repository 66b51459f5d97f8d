import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { DesktopBridge, MenuCommand } from '../shared/desktop';
import { MENU_COMMAND, PICK_FOLDER, SHOW_SESSION, TAKE_SESSION } from './desktop/channels';

const bridge: DesktopBridge = {
  pickFolder: () => ipcRenderer.invoke(PICK_FOLDER),
  pathOf: (file) => webUtils.getPathForFile(file),
  onMenuCommand(listener) {
    // The event itself would hand the page the whole of `ipcRenderer`.
    const forward = (_: unknown, command: MenuCommand) => listener(command);
    ipcRenderer.on(MENU_COMMAND, forward);
    return () => void ipcRenderer.off(MENU_COMMAND, forward);
  },
  onShowSession(listener) {
    // The page fetches it, since a window that was opened for the session is not listening yet.
    const take = () => void ipcRenderer.invoke(TAKE_SESSION).then((id: string | null) => id && listener(id));
    ipcRenderer.on(SHOW_SESSION, take);
    take();
    return () => void ipcRenderer.off(SHOW_SESSION, take);
  },
};

contextBridge.exposeInMainWorld('desktop', bridge);
