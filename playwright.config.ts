import { defineConfig } from '@playwright/test';
import os from 'node:os';
import path from 'node:path';

// The tests run with a temporary HOME, where Playwright would not find its own browsers.
if (process.platform === 'linux') {
  process.env.PLAYWRIGHT_BROWSERS_PATH ??= path.join(os.userInfo().homedir, '.cache/ms-playwright');
}

const inElectron = process.env.TURNWISE_E2E === 'electron';

export default defineConfig({
  testDir: 'e2e/app',
  projects: [{ name: inElectron ? 'electron' : 'chromium' }],
  globalSetup: './e2e/app/support/announce.ts',
  // Electron's windows share the desktop's focus and clipboard.
  workers: inElectron ? 1 : 2,
  grepInvert: process.platform === 'win32' ? /@posix/ : undefined,
  forbidOnly: !!process.env.CI,
  reporter: 'list',
  timeout: 180_000,
  expect: { timeout: 20_000 },
});
