import type { Layout } from './rules';

export const engine: Layout = {
  root: 'electron',
  floors: [
    ['base'],
    ['process'],
    ['git', 'db', 'settings', 'terminal', 'client'],
    ['snapshots', 'agents'],
    ['environment', 'projects', 'worktrees', 'turns'],
    ['sessions'],
    ['features'],
    ['server'],
    ['engine'],
    ['main', 'preload', 'desktop', 'cli'],
  ],
  uses: {
    bisect: ['checks'],
    forge: ['checks', 'review'],
    goals: ['checks', 'reviewer'],
    landing: ['checks', 'forge', 'reviewer'],
    overlaps: ['landing'],
    proposal: ['checks'],
    retention: ['landing'],
    reviewer: ['review'],
    tasks: ['checks'],
    undo: ['checks', 'reviewer'],
  },
};
