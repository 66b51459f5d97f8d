import { defineConfig } from '@playwright/test';
import { readdirSync, readFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';

// The tests run with a temporary HOME, where Playwright would not find its own browsers.
if (process.platform === 'linux') {
  process.env.PLAYWRIGHT_BROWSERS_PATH ??= path.join(os.userInfo().homedir, '.cache/ms-playwright');
}

/** Left out on Windows: they use a POSIX shell, its scripts and signals, or file modes. */
const NEED_POSIX = [
  'attention.spec.ts',
  'bisect.spec.ts',
  'connection.spec.ts',
  'files.spec.ts',
  'first-run.spec.ts',
  'guards.spec.ts',
  'landing.spec.ts',
  'literal-text.spec.ts',
  'panes.spec.ts',
  'review.spec.ts',
  'rivals.spec.ts',
  'sessions.spec.ts',
  'setup.spec.ts',
  'side-shell.spec.ts',
  'terminal.spec.ts',
  'terminal-input.spec.ts',
  'terminal-view.spec.ts',
];

const SPECS = path.join(import.meta.dirname, 'e2e/app');

/** Left out except on Linux, which alone can cut a real agent off from the network. */
const WITH_AGENTS = readdirSync(SPECS).filter(
  (name) => name.endsWith('.spec.ts') && readFileSync(path.join(SPECS, name), 'utf8').includes('agent-homes'),
);

export default defineConfig({
  testDir: SPECS,
  testIgnore: process.platform === 'linux' ? [] : [...WITH_AGENTS, ...(process.platform === 'win32' ? NEED_POSIX : [])],
  projects: [{ name: process.env.TURNWISE_E2E === 'electron' ? 'electron' : 'chromium' }],
  globalSetup: './e2e/app/support/announce.ts',
  workers: 1,
  forbidOnly: !!process.env.CI,
  reporter: 'list',
  timeout: 120_000,
  expect: { timeout: 20_000 },
});
