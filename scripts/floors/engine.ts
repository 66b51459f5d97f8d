import type { Layout } from './rules';

export const engine: Layout = {
  root: 'electron',
  floors: [
    ['base'],
    ['process'],
    ['git', 'db', 'settings', 'terminal', 'client'],
    ['environment'],
    ['snapshots', 'agents'],
    ['projects', 'worktrees', 'turns'],
    ['sessions'],
    ['features'],
    ['server'],
    ['engine'],
    ['main', 'preload', 'desktop', 'cli'],
  ],
  uses: {},
};
