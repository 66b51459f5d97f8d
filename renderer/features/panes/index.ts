import type { Feature } from '../../state/feature';
import { usePanes } from '../../state/navigation';
import { besideCommand, paneCommands } from './commands';

export const panes: Feature = {
  useCommands({ session, workspace }) {
    const shown = usePanes(workspace);
    return { general: session && paneCommands(session, shown) };
  },
  sessionMenu: (session) => ({ views: [besideCommand(session)] }),
};
