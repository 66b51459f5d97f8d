import { sumUsage } from '../../shared/usage';
import { useWorkspace } from '../engine/workspace';
import { UsageFigure } from '../ui/UsageFigure';

export function ProjectUsage({ projectId }: { projectId: string }) {
  const sessions = useWorkspace().sessions.filter((session) => session.projectId === projectId);
  return (
    <UsageFigure
      usage={sumUsage(sessions.map(({ usage }) => usage))}
      of="All sessions of this project, closed ones too"
      className="mt-1 ml-auto block w-fit px-2 text-xs text-muted"
    />
  );
}
