import { defaultExclude, defineConfig } from 'vitest/config';

/** Left out on Windows: they use a POSIX shell, its scripts and signals, or file modes. */
const NEED_POSIX = [
  'electron/attention/attention.test.ts',
  'electron/cli/commands/land.test.ts',
  'electron/cli/main.test.ts',
  'electron/db/releases.test.ts',
  'electron/desktop/engine-link.test.ts',
  'electron/engine-control.test.ts',
  'electron/files/files.test.ts',
  'electron/landing/commits.test.ts',
  'electron/landing/hooks.test.ts',
  'electron/landing/interrupted.test.ts',
  'electron/landing/pull-request.test.ts',
  'electron/landing/queue.test.ts',
  'electron/memory/mcp.test.ts',
  'electron/review/drafts.test.ts',
  'electron/sessions/agent-run.test.ts',
  'electron/sessions/resume.test.ts',
  'electron/sessions/sessions.test.ts',
  'electron/sessions/setup.test.ts',
  'electron/sessions/shell-use.test.ts',
  'electron/snapshots/isolation.test.ts',
  'electron/environment/environments.test.ts',
  'electron/environment/merge.test.ts',
  'electron/process/start.test.ts',
  'electron/shutdown.test.ts',
  'electron/terminal/terminal.test.ts',
  'electron/verify/bisect/bisect.test.ts',
  'electron/verify/checks.test.ts',
  'electron/verify/goal/goals.test.ts',
  'electron/verify/reviewer/reviews.test.ts',
  'electron/verify/scratch/scratch.test.ts',
];

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'unit',
          globalSetup: 'e2e/support/build-engine.ts',
          include: ['{electron,renderer,shared,scripts,e2e/support}/**/*.test.{ts,tsx}'],
          exclude: [...defaultExclude, ...(process.platform === 'win32' ? NEED_POSIX : [])],
          // Code that a test calls directly must not write to the log of the developer's own Turnwise.
          env: { TURNWISE_HOME: 'node_modules/.no-data' },
          testTimeout: 60_000,
          hookTimeout: 60_000,
          expect: { poll: { timeout: 30_000, interval: 20 } },
        },
      },
      {
        test: {
          name: 'agents',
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
