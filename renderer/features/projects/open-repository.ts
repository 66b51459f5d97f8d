import { api } from '../../engine/connection';
import { openDialog } from '../../ui/dialog-state';
import { attempt } from '../../ui/toasts';

/** A browser cannot learn a folder's path from a picker, so there the user types it. */
export function openRepository() {
  if (!window.desktop) return openDialog({ kind: 'open-repository' });
  attempt(window.desktop.pickFolder().then((folder) => (folder === null ? null : api.projects.add({ folder }))));
}
