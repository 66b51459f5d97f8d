import type { Feature } from '../../state/feature';
import { lazyView } from '../../ui/lazy-view';
import { goalCommands } from './commands';
import { GoalStrip } from './GoalStrip';

export const GoalCard = lazyView('the goal', async () => (await import('./GoalCard')).GoalCard);

export const goals: Feature = {
  BelowTerminal: GoalStrip,
  useCommands: ({ session }) => ({ work: session && goalCommands(session) }),
};
