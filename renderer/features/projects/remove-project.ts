import { FolderMinus } from 'lucide-react';
import type { Project } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { leaveProject } from '../../state/navigation';
import type { Command } from '../../ui/command';
import { reportFailure, showSuccess } from '../../ui/toasts';

/** Asks nothing first, since nothing is deleted and the offer brings all of it back. */
async function removeProject({ id, name, root }: Project) {
  await api.projects.remove({ projectId: id });
  leaveProject(id);
  showSuccess(`Removed ${name} from the sidebar. Nothing was deleted.`, {
    label: 'Undo',
    run: () => reportFailure(api.projects.add({ folder: root })),
  });
}

export const removeProjectCommand = (project: Project): Command => ({
  title: 'Remove from the sidebar',
  detail: project.name,
  icon: FolderMinus,
  run: () => reportFailure(removeProject(project)),
});
