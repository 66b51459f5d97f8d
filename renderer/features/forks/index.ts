import { Import } from 'lucide-react';
import { isOpen } from '../../../shared/workspace';
import { useTimeline } from '../../engine/timeline';
import type { Feature } from '../../state/feature';
import { useNavigation } from '../../state/navigation';
import { canRestore } from '../restore';
import { forkCommands } from './commands';
import { pickDialog } from './dialogs';

export { ForkMark } from './ForkMark';
export { ForkMenu } from './ForkMenu';

export const forks: Feature = {
  useCommands({ session }) {
    const { turns } = useTimeline(session?.id);
    const selection = useNavigation((navigation) => navigation.selection);
    if (!session) return {};
    const turn = turns.at(selection?.kind === 'turn' ? selection.n - 1 : -1);
    return {
      general: [
        ...(turn ? forkCommands(session, turn).map((command) => ({ ...command, detail: `turn ${turn.n}` })) : []),
        isOpen(session) &&
          canRestore(session) && {
            title: 'Bring a turn over from another session…',
            icon: Import,
            run: () => pickDialog.open({ session }),
          },
      ],
    };
  },
};
