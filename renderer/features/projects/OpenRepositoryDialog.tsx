import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { Dialog } from '../../ui/Dialog';
import { useCloseDialog } from '../../ui/dialog-state';
import { Field } from '../../ui/fields';
import { openFolder } from './open-folder';

export function OpenRepositoryDialog() {
  const close = useCloseDialog();
  const [typed, setTyped] = useState('');
  // Windows' "Copy as path" adds the quotes.
  const folder = typed.trim().replace(/^"(.*)"$/, '$1');
  const action = useMutation({
    mutationFn: async () => {
      await openFolder(folder);
      close();
    },
  });
  return (
    <Dialog
      title="Open a repository"
      description="Any folder of a git repository on the machine where Turnwise runs."
      submit={{ label: 'Open', action, disabled: !folder }}
    >
      <Field label="Folder">
        <input
          autoFocus
          spellCheck={false}
          className="field font-mono"
          placeholder="~/code/my-project"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      </Field>
    </Dialog>
  );
}
