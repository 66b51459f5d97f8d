import type { Feature } from '../../state/feature';
import { lazyView } from '../../ui/lazy-view';
import { shellCommands } from './side-terminals';

export { earlyPromptKey } from './early-prompt-key';
export { showSideTerminal } from './side-terminals';
export { typeAhead } from './type-ahead';

export const Terminals = lazyView('the terminal', async () => (await import('./Terminals')).Terminals);

export const terminal: Feature = {
  // Nearly every window shows a terminal first.
  useInWindow: Terminals.usePreload,
  sessionMenu: (session) => ({ views: shellCommands(session) }),
};
