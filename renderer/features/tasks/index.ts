import type { Feature } from '../../state/feature';
import { lazyView } from '../../ui/lazy-view';
import { compareCommand, newTaskCommand } from './commands';

export { NEW_TASK } from './commands';
export { newTaskDialog } from './dialogs';

export const tasks: Feature = {
  page: {
    name: 'task',
    Content: lazyView('the comparison', async () => (await import('./TaskView')).TaskPage),
  },
  useCommands: ({ projects, project }) => ({
    general: projects.map((each) => newTaskCommand(each, each === project)),
  }),
  sessionMenu: (session) => ({ views: [compareCommand(session)] }),
};
