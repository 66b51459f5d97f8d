import { defineConfig } from '@playwright/test';
import os from 'node:os';
import path from 'node:path';

// The tests run with a temporary HOME, where Playwright would not find its own browsers.
if (process.platform === 'linux') {
  process.env.PLAYWRIGHT_BROWSERS_PATH ??= path.join(os.userInfo().homedir, '.cache/ms-playwright');
}

export default defineConfig({
  testDir: 'e2e/app',
  globalSetup: './e2e/app/support/announce.ts',
  workers: 1,
  forbidOnly: !!process.env.CI,
  reporter: 'list',
  timeout: 120_000,
  expect: { timeout: 20_000 },
});
