import { Scale, Split } from 'lucide-react';
import type { Project, Session } from '../../shared/workspace';
import type { Command } from '../commands/command';
import { KEYS } from '../commands/keys';
import { openDialog } from '../shell/dialog-state';
import { showTask } from '../shell/navigation';

export const NEW_TASK = 'One prompt, several agents';

export const newTaskCommand = (project: Project, current: boolean): Command => ({
  title: `${NEW_TASK}…`,
  detail: project.name,
  icon: Split,
  key: current ? KEYS.newTask : undefined,
  run: () => openDialog({ kind: 'new-task', project }),
});

export const compareCommand = ({ taskId, projectId }: Session): Command | false =>
  taskId !== null && { title: 'Compare with the other agents', icon: Scale, run: () => showTask(taskId, projectId) };
