import { FolderOpen } from 'lucide-react';
import { KEYS } from '../../lib/keys';
import type { Feature } from '../../state/feature';
import { lazyView } from '../../ui/lazy-view';
import { useProjectsFromShell } from './open-folder';
import { openRepository } from './open-repository';
import { removeProjectCommand } from './remove-project';

export { openRepository } from './open-repository';
export { removeProjectCommand } from './remove-project';

export const FirstRun = lazyView('the welcome page', async () => (await import('./FirstRun')).FirstRun);

export const projects: Feature = {
  useInWindow: useProjectsFromShell,
  useCommands: (context) => ({
    general: [
      {
        title: 'Open a repository…',
        icon: FolderOpen,
        key: KEYS.openRepository,
        run: openRepository,
      },
    ],
    cleanup: context.projects.map(removeProjectCommand),
  }),
};
