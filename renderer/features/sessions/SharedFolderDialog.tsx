import { useMutation } from '@tanstack/react-query';
import type { Session } from '../../../shared/workspace';
import { Dialog } from '../../ui/Dialog';
import { useCloseDialog } from '../../ui/dialog-state';
import { relaunch } from './actions';
import { SharedFolderWarning } from './SharedFolderWarning';

export function SharedFolderDialog({ session, other }: { session: Session; other: Session }) {
  const close = useCloseDialog();
  const action = useMutation({
    mutationFn: async () => {
      await relaunch(session);
      close();
    },
  });
  return (
    <Dialog title="Start a second agent in this folder?" submit={{ label: 'Start anyway', action }}>
      <SharedFolderWarning other={other} />
    </Dialog>
  );
}
