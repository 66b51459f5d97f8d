import { availableParallelism } from 'node:os';
import { defaultExclude, defineConfig } from 'vitest/config';
import { FULL } from './e2e/support/depth.ts';

/** Marks in the titles of tests. Long scenarios wait for .ci/full. */
const LEFT_OUT = [...(FULL ? [] : ['@slow']), ...(process.platform === 'win32' ? ['@posix'] : [])];

const UNIT = {
  tags: [
    {
      name: 'posix',
      description: 'Is about signals, process ids, file modes, links or a login shell.',
      skip: process.platform === 'win32',
    },
  ],
  // More than the cores, since a test often waits for a process or a timer.
  maxWorkers: availableParallelism() + 2,
  // Code that a test calls directly must not write to the log of the developer's own Turnwise.
  env: { TURNWISE_HOME: 'node_modules/.no-data' },
  testTimeout: 180_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 30_000, interval: 20 } },
};

export default defineConfig({
  test: {
    testNamePattern: LEFT_OUT.length > 0 ? new RegExp(`^(?![^]*(${LEFT_OUT.join('|')}))`) : undefined,
    projects: [
      {
        test: {
          ...UNIT,
          name: 'unit',
          globalSetup: 'e2e/support/build-engine.ts',
          include: ['{electron,renderer,shared,scripts,e2e/support}/**/*.test.{ts,tsx}'],
          exclude: [...defaultExclude, '**/*.isolated.test.ts'],
          isolate: false,
          setupFiles: 'e2e/support/fresh-file.ts',
        },
      },
      { test: { ...UNIT, name: 'unit-isolated', include: ['electron/**/*.isolated.test.ts'] } },
      {
        test: {
          name: 'agents',
          tags: [{ name: 'main', description: 'What .ci/run runs.' }],
          include: ['e2e/agents/**/*.test.ts'],
          testTimeout: 300_000,
          hookTimeout: 180_000,
          expect: { poll: { timeout: 90_000, interval: 50 } },
        },
      },
      {
        test: {
          name: 'crash',
          globalSetup: 'e2e/support/build-engine.ts',
          include: ['e2e/crash/**/*.test.ts'],
          testTimeout: 1_800_000,
          hookTimeout: 60_000,
          expect: { poll: { timeout: 60_000, interval: 20 } },
        },
      },
    ],
  },
});
