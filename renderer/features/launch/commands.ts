import { GitPullRequest, MessagesSquare, Plus, SlidersHorizontal } from 'lucide-react';
import type { CommandContext } from '../../state/feature';
import type { Command } from '../../ui/command';
import { launchAgent } from './actions';
import { conversationDialog, newSessionDialog, startFromDialog } from './dialogs';

const START_FROM = 'Start from a branch, pull request or issue…';

export const launchCommands = ({ projects, workspace: { agents } }: CommandContext): Command[] =>
  projects.flatMap((project) => [
    ...(agents ?? []).map((agent) => ({
      title: `New ${agent.name} session`,
      detail: agent.path ? project.label : 'not installed',
      icon: Plus,
      run: () => launchAgent(project, agent),
    })),
    {
      title: 'New session with options…',
      detail: project.label,
      icon: SlidersHorizontal,
      run: () => newSessionDialog.open({ project }),
    },
    { title: START_FROM, detail: project.label, icon: GitPullRequest, run: () => startFromDialog.open({ project }) },
    {
      title: 'Continue a conversation from a terminal…',
      detail: project.label,
      icon: MessagesSquare,
      run: () => conversationDialog.open({ project }),
    },
  ]);
