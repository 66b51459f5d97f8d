import { GitBranchPlus, Plus } from 'lucide-react';
import type { Project } from '../../../shared/workspace';
import { useWorkspace } from '../../engine/workspace';
import { useViewFocus } from '../../state/useViewFocus';
import { Button } from '../../ui/Button';
import { EmptyState } from '../../ui/EmptyState';
import { VIEW_FOCUS } from '../../ui/focus';
import { launchAgent } from './actions';

export function NoSession({ project }: { project: Project }) {
  const { agents } = useWorkspace();
  useViewFocus();
  return (
    // The keyboard waits before the buttons, so that a second Enter after a dialog starts no agent.
    <div tabIndex={-1} className="flex min-h-0 flex-1 flex-col outline-none" {...VIEW_FOCUS}>
      <EmptyState
        icon={GitBranchPlus}
        title={`Start a session in ${project.label}`}
        actions={agents?.map((agent) => (
          <Button
            key={agent.id}
            icon={Plus}
            className={agent.path ? '' : 'border-dashed border-edge! bg-transparent text-muted'}
            onClick={() => launchAgent(project, agent)}
          >
            {agent.name}
          </Button>
        ))}
      >
        Each session gets its own branch and worktree, so your checkout stays as it is.
      </EmptyState>
    </div>
  );
}
