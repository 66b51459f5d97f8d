import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { DesktopBridge, MenuCommand } from '../shared/desktop';
import { MENU_COMMAND, PICK_FOLDER, SHOW_CHOSEN, TAKE_CHOSEN, type ChosenKind } from './desktop/channels';

function onChosen(kind: ChosenKind, listener: (id: string) => void) {
  // The page fetches it, since a window that was opened for it is not listening yet.
  const take = () => void ipcRenderer.invoke(TAKE_CHOSEN, kind).then((id: string | null) => id && listener(id));
  ipcRenderer.on(SHOW_CHOSEN, take);
  take();
  return () => void ipcRenderer.off(SHOW_CHOSEN, take);
}

const bridge: DesktopBridge = {
  pickFolder: () => ipcRenderer.invoke(PICK_FOLDER),
  pathOf: (file) => webUtils.getPathForFile(file),
  onMenuCommand(listener) {
    // The event itself would hand the page the whole of `ipcRenderer`.
    const forward = (_: unknown, command: MenuCommand) => listener(command);
    ipcRenderer.on(MENU_COMMAND, forward);
    return () => void ipcRenderer.off(MENU_COMMAND, forward);
  },
  onShowSession: (listener) => onChosen('session', listener),
  onShowProject: (listener) => onChosen('project', listener),
};

contextBridge.exposeInMainWorld('desktop', bridge);
