import type { Feature } from '../../state/feature';
import { lazyView } from '../../ui/lazy-view';
import { ChangedTestsBar } from './ChangedTests';
import { CheckNotices } from './CheckNotices';
import { checkCommands } from './commands';
import { useChecks, useFollowChecks } from './store';

export { showChangedTests } from './actions';
export { AskToCheck, useTrustedChecks } from './AskToCheck';
export { CheckBar } from './CheckBar';
export { CHECK_EVENTS } from './events';
export { CommandText } from './CommandText';
export { LevelCard } from './LevelCard';
export { iconsOf, type Marks, type TurnMarks } from './marks';
export { CHECK_STYLES, isFailure, styleOfResult, VERDICT_STYLES, type StatusStyle } from './status-styles';
export { useChecks } from './store';
export { MarkIcons, MarkList } from './TurnMarks';
export { useMarks } from './useMarks';

export const SelfCheckCard = lazyView('the self-check', async () => (await import('./SelfCheckCard')).SelfCheckCard);
export const ChecksCard = lazyView('the checks', async () => (await import('./ChecksCard')).ChecksCard);
export const TurnResults = lazyView('the results', async () => (await import('./TurnResults')).TurnResults);

export const checks: Feature = {
  useInSession: useFollowChecks,
  AboveTerminal: CheckNotices,
  AboveTurnBar: ChangedTestsBar,
  useCommands({ session }) {
    const state = useChecks(session?.id);
    return { work: session && checkCommands(session, state) };
  },
};

export const Trust = lazyView('the commands', async () => (await import('./Trust')).Trust);
