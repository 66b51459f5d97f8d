import { FolderOpen } from 'lucide-react';
import icon from '../../icon.svg';
import { useViewFocus } from '../../state/useViewFocus';
import { Button } from '../../ui/Button';
import { VIEW_FOCUS } from '../../ui/focus';
import { AgentList } from '../agents';
import { openRepository } from './open-repository';

export function FirstRun() {
  useViewFocus();
  return (
    <div className="flex flex-1 overflow-y-auto p-6">
      <div className="m-auto flex w-130 max-w-full flex-col items-center">
        <img src={icon} alt="" className="size-12" />
        <h1 className="mt-4 text-xl font-semibold tracking-tight">Welcome to Turnwise</h1>
        <p className="mt-1.5 max-w-96 text-center text-balance text-muted">
          Run coding agents side by side, each in its own worktree, and read or undo any of their turns by itself.
        </p>
        <Button variant="primary" icon={FolderOpen} className="mt-6 h-9 px-4" onClick={openRepository} {...VIEW_FOCUS}>
          Open a repository
        </Button>
        <AgentList />
      </div>
    </div>
  );
}
