import { useMutation } from '@tanstack/react-query';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { useTypedText } from '../../lib/typed-text';
import { Dialog } from '../../ui/Dialog';
import { useCloseDialog } from '../../ui/dialog-state';

export function RenameDialog({ session }: { session: Session }) {
  const close = useCloseDialog();
  const [name, setName] = useTypedText(`rename ${session.id}`, session.name);
  const action = useMutation({
    mutationFn: async () => {
      await api.sessions.rename({ sessionId: session.id, name });
      setName();
      close();
    },
  });
  return (
    <Dialog
      title="Rename session"
      onCancel={() => setName()}
      submit={{ label: 'Rename', action, disabled: !name.trim() }}
    >
      <input
        autoFocus
        dir="auto"
        aria-label="Name"
        className="field"
        value={name}
        onFocus={(event) => event.target.select()}
        onChange={(event) => setName(event.target.value)}
      />
    </Dialog>
  );
}
