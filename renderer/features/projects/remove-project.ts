import { FolderMinus } from 'lucide-react';
import type { Project } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { leaveProject } from '../../state/navigation';
import type { Command } from '../../ui/command';
import { reportFailure, showSuccess } from '../../ui/toasts';
import { openFolder } from './open-folder';

/** Asks nothing first, since nothing is deleted and the offer brings all of it back. */
async function removeProject({ id, label, root }: Project) {
  await api.projects.remove({ projectId: id });
  leaveProject(id);
  showSuccess(`Removed ${label} from the sidebar. Nothing was deleted.`, {
    label: 'Undo',
    run: () => reportFailure(openFolder(root)),
  });
}

export const removeProjectCommand = (project: Project): Command => ({
  title: 'Remove from the sidebar',
  detail: project.label,
  icon: FolderMinus,
  run: () => reportFailure(removeProject(project)),
});
