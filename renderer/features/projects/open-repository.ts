import { reportFailure } from '../../ui/toasts';
import { openRepositoryDialog } from './dialogs';
import { openFolder } from './open-folder';

/** A browser cannot learn a folder's path from a picker, so there the user types it. */
export function openRepository() {
  if (!window.desktop) return openRepositoryDialog.open({});
  reportFailure(window.desktop.pickFolder().then((folder) => (folder === null ? null : openFolder(folder))));
}
