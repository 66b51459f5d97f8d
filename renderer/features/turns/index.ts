import { CircleDot, CircleStop, Search } from 'lucide-react';
import { isLive } from '../../../shared/workspace';
import { useTimeline } from '../../engine/timeline';
import { hasAgent } from '../../engine/workspace';
import { KEYS } from '../../lib/keys';
import type { Feature } from '../../state/feature';
import { findTurnDialog } from './EarlierTurns';
import { endTurn, startTurn } from './manual-turns';

export { turnLabels, turnText, turnTitle, type TurnLabel } from './labels';
export { ManualTurnControls } from './ManualTurnControls';
export { TurnBar } from './TurnBar';
export { LabelIcon, TurnRow } from './TurnRow';

export const turns: Feature = {
  useCommands({ session, workspace, view }) {
    const last = useTimeline(session?.id).turns.at(-1);
    if (!session) return {};
    const manual = isLive(session) && !hasAgent(session, workspace);
    return {
      work: [
        last && {
          title: 'Find a turn…',
          icon: Search,
          key: view === 'review' ? KEYS.findTurn : undefined,
          run: () => findTurnDialog.open({}),
        },
        manual &&
          (last?.outcome === 'running'
            ? {
                title: 'End turn',
                icon: CircleStop,
                key: KEYS.markTurn,
                run: () => endTurn(session),
              }
            : {
                title: 'Start turn',
                icon: CircleDot,
                key: KEYS.markTurn,
                run: () => startTurn(session),
              }),
      ],
    };
  },
};
