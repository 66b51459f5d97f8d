import { Copy, ExternalLink, FileSearch, FolderTree, SquareTerminal, TextSearch } from 'lucide-react';
import { isOpen, type Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { KEYS } from '../../lib/keys';
import { showFiles, showTerminal, type View } from '../../state/navigation';
import { copyText } from '../../ui/clipboard';
import type { Command } from '../../ui/command';
import { reportFailure, showSuccess } from '../../ui/toasts';
import { quickOpenDialog, searchFilesDialog } from './dialogs';

export function openInOwnEditor(sessionId: string, path: string, line?: number) {
  const opening = api.files.openInEditor({ sessionId, path, line });
  reportFailure(opening.then((editor) => showSuccess(`Opened ${path || 'the folder'} in ${editor}.`)));
}

async function copyFolderPath({ cwd }: Session) {
  if (await copyText(cwd)) showSuccess('Copied the folder’s path.');
}

export const folderCommands = (session: Session): Command[] =>
  session.folderGone
    ? []
    : [
        { title: 'Open the folder in your editor', icon: ExternalLink, run: () => openInOwnEditor(session.id, '') },
        { title: 'Copy folder path', icon: Copy, run: () => void copyFolderPath(session) },
      ];

export function filesCommands(session: Session, view: View): Command[] {
  if (!isOpen(session)) return [];
  return [
    view === 'files'
      ? { title: 'Back to the terminal', icon: SquareTerminal, key: KEYS.files, run: () => showTerminal(session.id) }
      : { title: 'Browse files', icon: FolderTree, key: KEYS.files, run: () => showFiles(session.id) },
    {
      title: 'Go to file…',
      icon: FileSearch,
      key: KEYS.quickOpen,
      run: () => quickOpenDialog.open({ session }),
    },
    { title: 'Search in files…', icon: TextSearch, run: () => searchFilesDialog.open({ session }) },
  ];
}
