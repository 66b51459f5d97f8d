import type { Feature } from '../../state/feature';
import { useChecks } from '../checks';
import { BisectBanner } from './BisectBanner';
import { bisectCommands } from './commands';
import { useBisect } from './store';

export const bisect: Feature = {
  AboveTurnBar: BisectBanner,
  useCommands({ session }) {
    const checks = useChecks(session?.id);
    const searching = useBisect(session?.id).running !== null;
    return { work: session && bisectCommands(session, checks, searching) };
  },
};
