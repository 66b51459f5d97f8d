import { useTimeline } from '../../engine/timeline';
import type { Feature } from '../../state/feature';
import { useNavigation } from '../../state/navigation';
import { AgentNote } from './AgentNote';
import { ChecksAfterRestore } from './ChecksAfterRestore';
import { noteCommands, restoreCommands } from './commands';
import { canRestore } from './requests';

export { canRestore, previewRestore } from './requests';
export { restoresFor } from './turn-restores';

export const loadMergeDialog = async () => (await import('./edit/MergeDialog')).MergeDialog;

export const restore: Feature = {
  BelowTerminal: AgentNote,
  AboveTurnBar: ChecksAfterRestore,
  useCommands({ session }) {
    const timeline = useTimeline(session?.id);
    const selection = useNavigation((navigation) => navigation.selection);
    if (!session) return {};
    return {
      work: canRestore(session) ? restoreCommands(session, timeline, selection) : [],
      pending: noteCommands(session),
    };
  },
};
