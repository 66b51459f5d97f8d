import { useQuery } from '@tanstack/react-query';
import type { Project } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { useWorkspace } from '../../engine/workspace';
import { byteSize } from '../../lib/format';
import { RowList } from '../../ui/files';
import { WhenLoaded } from '../../ui/WhenLoaded';
import { expireEarlyDialog } from '../retention';
import { settingsDialog } from './dialogs';

export function StoreSizes() {
  const { projects } = useWorkspace();
  const usage = useQuery({ queryKey: ['snapshots', 'usage'], queryFn: () => api.snapshots.usage() });
  if (projects.length === 0) return null;
  return (
    <section className="mt-1">
      <h3 className="mb-1.5 font-medium">Snapshots on disk</h3>
      <WhenLoaded result={usage} loading="Measuring…">
        {(stores) => (
          <RowList label="Snapshots on disk" items={projects}>
            {(project) => (
              <Store project={project} bytes={stores.find(({ projectId }) => projectId === project.id)?.bytes ?? 0} />
            )}
          </RowList>
        )}
      </WhenLoaded>
    </section>
  );
}

function Store({ project, bytes }: { project: Project; bytes: number }) {
  const { sessions, overQuota } = useWorkspace();
  const canExpire = sessions.some(({ projectId, expiresAt }) => projectId === project.id && expiresAt !== null);
  return (
    <>
      <span className="flex-1 truncate">{project.label}</span>
      {canExpire && (
        <button
          type="button"
          className="shrink-0 text-sm text-accent hover:underline"
          onClick={() =>
            expireEarlyDialog.open({ project }, { onClose: () => settingsDialog.open({ section: 'Snapshots' }) })
          }
        >
          Expire closed sessions early…
        </button>
      )}
      {overQuota.includes(project.id) && <span className="shrink-0 text-sm text-attention">over the quota</span>}
      <span className="shrink-0 font-mono text-sm">{byteSize(bytes)}</span>
    </>
  );
}
