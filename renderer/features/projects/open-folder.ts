import { useEffect } from 'react';
import { api } from '../../engine/connection';
import { showProject } from '../../state/navigation';

export async function openFolder(folder: string) {
  showProject((await api.projects.add({ folder })).id);
}

/** Goes to each repository that the desktop app is started on. */
export const useProjectsFromShell = () => useEffect(() => window.desktop?.onShowProject(showProject), []);
