import { useWorkspace } from '../engine/workspace';
import { Banner } from '../ui/Banner';
import { Button } from '../ui/Button';
import { openDialog } from '../ui/dialog-state';

export function WorkspaceNotices() {
  const { problems, projects, overQuota } = useWorkspace();
  return (
    <>
      {problems.map((problem) => (
        <Banner key={problem} tone="error">
          {problem}
        </Banner>
      ))}
      {projects
        .filter((project) => overQuota.includes(project.id))
        .map((project) => (
          <Banner
            key={project.id}
            tone="attention"
            actions={
              <>
                <Button onClick={() => openDialog({ kind: 'settings', section: 'Snapshots' })}>Change quota…</Button>
                <Button onClick={() => openDialog({ kind: 'expire-early', project })}>
                  Expire closed sessions early…
                </Button>
              </>
            }
          >
            The snapshots of <bdi className="font-semibold">{project.name}</bdi> are over the quota.
          </Banner>
        ))}
    </>
  );
}
