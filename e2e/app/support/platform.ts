import { test } from '@playwright/test';

/** At the top of a file, skips it on Windows. */
export const needsPosix = () =>
  test.skip(process.platform === 'win32', 'It is about signals, process ids, file modes or links.');

/** At the top of a file, skips it except on Linux. */
export const needsRealAgents = () =>
  test.skip(process.platform !== 'linux', 'Only Linux can cut a real agent off from the network.');
