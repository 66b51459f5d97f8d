import type { Layout } from './rules';

export const renderer: Layout = {
  root: 'renderer',
  floors: [['lib'], ['ui'], ['engine'], ['state'], ['features'], ['app'], ['main']],
  uses: {},
};
