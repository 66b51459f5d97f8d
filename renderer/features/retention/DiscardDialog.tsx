import { useMutation, useQuery } from '@tanstack/react-query';
import { nameUnsent, UNSENT_KINDS, type Unsent } from '../../../shared/closing';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { queryClient } from '../../engine/queries';
import { Dialog } from '../../ui/Dialog';
import { useCloseDialog } from '../../ui/dialog-state';
import { FilePath, RowList } from '../../ui/files';
import { Note } from '../../ui/Note';
import { showSuccess } from '../../ui/toasts';
import { WhenLoaded } from '../../ui/WhenLoaded';
import { onlyCopiesQuery } from './only-copies';

export function DiscardDialog({ session: { id, name } }: { session: Session }) {
  const close = useCloseDialog();
  const preview = useQuery({
    queryKey: ['snapshots', 'sweep', 'discard', id],
    queryFn: () => api.snapshots.sweep({ discard: id, dryRun: true }),
  });
  const action = useMutation({
    mutationFn: async () => {
      await api.snapshots.sweep({ discard: id });
      void queryClient.invalidateQueries(onlyCopiesQuery);
      close();
      showSuccess(`Discarded what only “${name}” held.`);
    },
  });
  return (
    <Dialog
      title={`Discard “${name}”?`}
      description="Its snapshots, the files that it has set aside and what you have not saved or sent are deleted for good, and it cannot be resumed. Its list of turns, its branch and any worktree stay."
      submit={{ label: 'Delete for good', variant: 'danger', action, disabled: preview.status !== 'success' }}
    >
      <WhenLoaded result={preview} loading="Looking for its work elsewhere…">
        {({ kept: [only] }) => {
          if (!only) return <Note tone="info">All of its work is held somewhere else by now.</Note>;
          const lost: { path?: string; unsent?: Unsent; where: string }[] = [
            ...only.unheld.map((path) => ({ path, where: 'only in the last snapshot' })),
            ...(only.undone?.files ?? []).map((path) => ({ path, where: 'undone, and perhaps the last copy' })),
            ...only.setAside.map((path) => ({ path, where: 'set aside' })),
            ...only.unsent.map((unsent) => ({ unsent, where: UNSENT_KINDS[unsent.kind] })),
          ];
          return (
            <>
              {only.problem && <Note tone="attention">Its work could not be looked for elsewhere: {only.problem}</Note>}
              {lost.length > 0 && (
                <RowList label="Would be lost" items={lost}>
                  {({ path, unsent, where }) => (
                    <>
                      {path && <FilePath path={path} />}
                      {unsent && <bdi className="truncate">{nameUnsent(unsent)}</bdi>}
                      <span className="ml-auto shrink-0 text-sm text-muted">{where}</span>
                    </>
                  )}
                </RowList>
              )}
              {only.setAside.length > 0 && (
                <p className="text-sm text-muted wrap-anywhere">
                  What is set aside lies in <code>{only.folder}</code>.
                </p>
              )}
            </>
          );
        }}
      </WhenLoaded>
    </Dialog>
  );
}
