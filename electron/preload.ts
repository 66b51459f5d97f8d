import { contextBridge, ipcRenderer } from 'electron';
import type { DesktopBridge, MenuCommand } from '../shared/desktop';
import { MENU_COMMAND, PICK_FOLDER } from './desktop/channels';

const bridge: DesktopBridge = {
  pickFolder: () => ipcRenderer.invoke(PICK_FOLDER),
  onMenuCommand(listener) {
    // The event itself would hand the page the whole of `ipcRenderer`.
    const forward = (_: unknown, command: MenuCommand) => listener(command);
    ipcRenderer.on(MENU_COMMAND, forward);
    return () => void ipcRenderer.off(MENU_COMMAND, forward);
  },
};

contextBridge.exposeInMainWorld('desktop', bridge);
