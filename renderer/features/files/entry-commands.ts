import { FilePlus, Pencil, Trash2 } from 'lucide-react';
import { api } from '../../engine/connection';
import { available, type Command } from '../../ui/command';
import { reportFailure, showSuccess } from '../../ui/toasts';
import { pathDialog } from './dialogs';
import { useOpenFiles } from './open';
import { foldersAbove, type Row } from './useTree';

async function deleteEntry(sessionId: string, path: string) {
  const id = await api.files.delete({ sessionId, path });
  if (`${useOpenFiles.getState()[sessionId]?.path}/`.startsWith(`${path}/`))
    useOpenFiles.setState({ [sessionId]: undefined });
  showSuccess(`Deleted ${path}.`, {
    label: 'Undo',
    run: () => reportFailure(api.files.undelete({ sessionId, path, id })),
  });
}

/** What can be done at a row of the tree, or below all rows. `key` is the key that does it in the tree. */
export function entryCommands(sessionId: string, row: Row | undefined): Command[] {
  const folder = row?.folder ? row.path : (foldersAbove(row?.path ?? '').at(-1) ?? '');
  return available([
    {
      title: 'New file or folder…',
      icon: FilePlus,
      run: () => pathDialog.open({ sessionId, path: folder, act: 'create' }),
    },
    row && {
      title: 'Rename or move…',
      icon: Pencil,
      key: 'F2',
      run: () => pathDialog.open({ sessionId, path: row.path, act: 'rename' }),
    },
    row && { title: 'Delete', icon: Trash2, key: 'Delete', run: () => reportFailure(deleteEntry(sessionId, row.path)) },
  ]);
}
