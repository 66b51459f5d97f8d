import { api } from '../../engine/connection';
import { openDialog } from '../../ui/dialog-state';
import { reportFailure } from '../../ui/toasts';

/** A browser cannot learn a folder's path from a picker, so there the user types it. */
export function openRepository() {
  if (!window.desktop) return openDialog({ kind: 'open-repository' });
  reportFailure(window.desktop.pickFolder().then((folder) => (folder === null ? null : api.projects.add({ folder }))));
}
