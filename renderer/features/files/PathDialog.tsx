import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { api } from '../../engine/connection';
import { Dialog } from '../../ui/Dialog';
import { useCloseDialog } from '../../ui/dialog-state';
import { showFile, useOpenFiles } from './open';
import { foldersAbove, setOpen } from './useTree';

interface Props {
  sessionId: string;
  /** What is renamed, or the folder in which something is made. */
  path: string;
  act: 'rename' | 'create';
}

/** Asks for the path of a new file or folder, or for the new path of one that is there. */
export function PathDialog({ sessionId, path, act }: Props) {
  const close = useCloseDialog();
  const renames = act === 'rename';
  const [typed, setTyped] = useState(renames || !path ? path : `${path}/`);
  const to = typed.trim().replace(/^(\.?\/)+/, '');
  const action = useMutation({
    mutationFn: async () => {
      await (renames ? api.files.rename({ sessionId, path, to }) : api.files.create({ sessionId, path: to }));
      close();
      setOpen(sessionId, foldersAbove(to), true);
      const shown = useOpenFiles.getState()[sessionId]?.path ?? '';
      if (renames && `${shown}/`.startsWith(`${path}/`))
        showFile(sessionId, to.replace(/\/$/, '') + shown.slice(path.length));
      else if (!renames && !to.endsWith('/')) showFile(sessionId, to);
    },
  });
  return (
    <Dialog
      title={renames ? 'Rename or move' : 'New file or folder'}
      description={!renames && 'End the path with a slash for a folder.'}
      submit={{ label: renames ? 'Rename' : 'Create', action, disabled: !to || to === path }}
    >
      <input
        autoFocus
        aria-label="Path"
        spellCheck={false}
        className="field font-mono"
        value={typed}
        onFocus={({ target }) => target.setSelectionRange(typed.lastIndexOf('/') + 1, typed.length)}
        onChange={(event) => setTyped(event.target.value)}
      />
    </Dialog>
  );
}
