import { Plus, SlidersHorizontal } from 'lucide-react';
import type { Workspace } from '../../../shared/workspace';
import type { Command } from '../../ui/command';
import { launchAgent } from './actions';
import { newSessionDialog } from './dialogs';

export const launchCommands = ({ projects, agents }: Workspace): Command[] =>
  projects.flatMap((project) => [
    ...(agents ?? []).map((agent) => ({
      title: `New ${agent.name} session`,
      detail: agent.path ? project.name : 'not installed',
      icon: Plus,
      run: () => launchAgent(project, agent),
    })),
    {
      title: 'New session with options…',
      detail: project.name,
      icon: SlidersHorizontal,
      run: () => newSessionDialog.open({ project }),
    },
  ]);
