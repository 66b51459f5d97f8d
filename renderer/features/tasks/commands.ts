import { Scale, Split } from 'lucide-react';
import type { Project, Session } from '../../../shared/workspace';
import { KEYS } from '../../lib/keys';
import { showTask } from '../../state/navigation';
import type { Command } from '../../ui/command';
import { newTaskDialog } from './dialogs';

export const NEW_TASK = 'One prompt, several agents';

export const newTaskCommand = (project: Project, current: boolean): Command => ({
  title: `${NEW_TASK}…`,
  detail: project.label,
  icon: Split,
  key: current ? KEYS.newTask : undefined,
  run: () => newTaskDialog.open({ project }),
});

export const compareCommand = ({ taskId, projectId }: Session): Command | false =>
  taskId !== null && { title: 'Compare with the other agents', icon: Scale, run: () => showTask(taskId, projectId) };
