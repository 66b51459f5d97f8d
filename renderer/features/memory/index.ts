import type { Feature } from '../../state/feature';
import { lazyView } from '../../ui/lazy-view';
import { useMemoryCommands } from './commands';

export const memory: Feature = {
  page: {
    name: 'memory',
    Content: lazyView('the memory', async () => (await import('./MemoryView')).MemoryView),
  },
  useCommands: (context) => ({ general: useMemoryCommands(context) }),
};
