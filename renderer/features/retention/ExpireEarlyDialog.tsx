import { useMutation, useQuery } from '@tanstack/react-query';
import { count } from '../../../shared/words';
import type { Project } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { useWorkspace } from '../../engine/workspace';
import { byteSize } from '../../lib/format';
import { Dialog } from '../../ui/Dialog';
import { useCloseDialog } from '../../ui/dialog-state';
import { RowList } from '../../ui/files';
import { Note } from '../../ui/Note';
import { showSuccess } from '../../ui/toasts';
import { WhenLoaded } from '../../ui/WhenLoaded';
import { Retention } from './Retention';

export function ExpireEarlyDialog({ project }: { project: Project }) {
  const close = useCloseDialog();
  const { sessions } = useWorkspace();
  const preview = useQuery({
    queryKey: ['snapshots', 'sweep', 'early', project.id],
    queryFn: () => api.snapshots.sweep({ early: project.id, dryRun: true }),
  });
  const due = preview.status === 'success' ? sessions.filter(({ id }) => preview.data.expired.includes(id)) : [];
  const action = useMutation({
    mutationFn: async () => {
      const { expired, freedBytes } = await api.snapshots.sweep({ early: project.id });
      close();
      showSuccess(`Expired ${count(expired.length, 'session')} and freed ${byteSize(freedBytes)}.`);
    },
  });
  return (
    <Dialog
      title={`Expire closed sessions of ${project.label}?`}
      description="Their snapshots are deleted for good. Their lists of turns, branches and worktrees stay."
      submit={
        due.length > 0 ? { label: `Expire ${count(due.length, 'session')}`, variant: 'danger', action } : undefined
      }
    >
      <WhenLoaded result={preview} loading="Finding the sessions…">
        {() =>
          due.length === 0 ? (
            <Note tone="info">
              Nothing can expire. Open and pinned sessions keep their snapshots, and so does one that holds the only
              copy of something. You can close, unpin or discard those.
            </Note>
          ) : (
            <RowList label="Sessions to expire" items={due}>
              {(session) => (
                <>
                  <bdi className="truncate">{session.name}</bdi>
                  <span className="ml-auto shrink-0 text-sm text-muted">
                    <Retention session={session} />
                  </span>
                </>
              )}
            </RowList>
          )
        }
      </WhenLoaded>
    </Dialog>
  );
}
