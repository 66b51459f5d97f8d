import { useMutation } from '@tanstack/react-query';
import type { Session } from '../../../shared/workspace';
import { Dialog } from '../../ui/Dialog';
import { closeDialogOfKind } from '../../ui/dialog-state';
import { Note } from '../../ui/Note';
import { relaunch } from './actions';

export function SharedFolderWarning({ other }: { other: Session }) {
  return (
    <Note tone="attention">
      “<bdi>{other.name}</bdi>” already runs in this folder. When both work at once, each one’s turns will also hold the
      other’s changes.
    </Note>
  );
}

export function SharedFolderDialog({ session, other }: { session: Session; other: Session }) {
  const action = useMutation({
    mutationFn: async () => {
      await relaunch(session);
      closeDialogOfKind('shared-folder');
    },
  });
  return (
    <Dialog title="Start a second agent in this folder?" submit={{ label: 'Start anyway', action }}>
      <SharedFolderWarning other={other} />
    </Dialog>
  );
}
