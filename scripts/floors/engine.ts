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
    blame: ['forge', 'forks', 'review'],
    forks: ['checks', 'tasks'],
    forge: ['checks', 'review'],
    goals: ['checks', 'reviewer'],
    landing: ['blame', 'checks', 'forge', 'forks', 'reviewer'],
    overlaps: ['forks', 'landing', 'tasks'],
    proposal: ['checks'],
    retention: ['landing'],
    reviewer: ['review'],
    search: ['forks'],
    tasks: ['checks'],
    undo: ['checks', 'reviewer'],
  },
};
