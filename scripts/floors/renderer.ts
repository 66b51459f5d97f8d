import type { Layout } from './rules';

export const renderer: Layout = {
  root: 'renderer',
  floors: [['lib'], ['ui'], ['engine'], ['state'], ['features'], ['app'], ['main']],
  uses: {
    bisect: ['checks', 'restore'],
    goals: ['checks', 'settings'],
    landing: ['files'],
    launch: ['agents', 'checks', 'sessions', 'terminal'],
    projects: ['agents'],
    queue: ['checks'],
    retention: ['sessions'],
    review: ['checks', 'files', 'overlaps', 'queue', 'restore', 'turns'],
    reviewer: ['checks', 'settings'],
    sessions: ['attention', 'files'],
    settings: ['retention'],
    setup: ['checks', 'sessions'],
    tasks: ['checks', 'landing', 'launch', 'review', 'sessions'],
    terminal: ['files'],
    turns: ['checks'],
    verify: ['checks', 'goals', 'reviewer'],
  },
};
