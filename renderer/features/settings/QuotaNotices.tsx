import { useWorkspace } from '../../engine/workspace';
import { Banner } from '../../ui/Banner';
import { Button } from '../../ui/Button';
import { expireEarlyDialog } from '../retention';
import { settingsDialog } from './dialogs';

export function QuotaNotices() {
  const { projects, overQuota } = useWorkspace();
  return projects
    .filter((project) => overQuota.includes(project.id))
    .map((project) => (
      <Banner
        key={project.id}
        tone="attention"
        actions={
          <>
            <Button onClick={() => settingsDialog.open({ section: 'Snapshots' })}>Change quota…</Button>
            <Button onClick={() => expireEarlyDialog.open({ project })}>Expire closed sessions early…</Button>
          </>
        }
      >
        The snapshots of <bdi className="font-semibold">{project.label}</bdi> are over the quota.
      </Banner>
    ));
}
