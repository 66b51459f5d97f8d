import type { Layout } from './rules';

export const renderer: Layout = {
  root: 'renderer',
  floors: [['lib'], ['ui'], ['engine'], ['state'], ['features'], ['app'], ['main']],
  uses: {
    bisect: ['checks', 'restore'],
    checks: ['diffs'],
    forge: ['landing'],
    goals: ['checks', 'settings'],
    landing: ['files', 'restore', 'sessions'],
    launch: ['agents', 'checks', 'sessions', 'terminal'],
    projects: ['agents'],
    queue: ['checks'],
    restore: ['checks', 'diffs'],
    retention: ['forge', 'sessions'],
    review: ['checks', 'diffs', 'files', 'overlaps', 'queue', 'restore', 'turns'],
    reviewer: ['checks', 'settings'],
    run: ['checks', 'terminal'],
    sessions: ['attention', 'files'],
    settings: ['retention'],
    setup: ['checks', 'sessions'],
    tasks: ['checks', 'diffs', 'landing', 'launch', 'run', 'sessions'],
    terminal: ['files'],
    turns: ['checks'],
    verify: ['checks', 'goals', 'reviewer'],
  },
};
