import { _electron, chromium, type Page } from '@playwright/test';
import { existsSync } from 'node:fs';
import path from 'node:path';

const ROOT = path.join(import.meta.dirname, '../../..');
const SYSTEM_CHROMIUM = '/usr/bin/chromium';

export const IN_ELECTRON = process.env.TURNWISE_E2E === 'electron';
const executablePath = existsSync(SYSTEM_CHROMIUM) ? SYSTEM_CHROMIUM : undefined;

export const describeHost = () => (IN_ELECTRON ? 'Electron' : `Chromium (${executablePath ?? "Playwright's own"})`);

/** A window on the app, with the few things that Electron and a browser do differently. */
export interface Host {
  page: Page;
  /** Clicks "Open a repository" and answers the folder picker, or the dialog that stands in for it. */
  openRepository(folder: string): Promise<void>;
  readClipboard(): Promise<string>;
  close(): Promise<void>;
}

const clickOpen = (page: Page) => page.getByRole('button', { name: 'Open a repository' }).click();

/** The page is blank in a browser. Electron attaches to the engine that `env` names, and loads the app itself. */
export const openHost = (env: Record<string, string>) => (IN_ELECTRON ? openElectron(env) : openChromium());

export async function openChromium(): Promise<Host> {
  const browser = await chromium.launch({ executablePath, ignoreDefaultArgs: ['--hide-scrollbars'] });
  const page = await browser.newPage({ permissions: ['clipboard-read', 'clipboard-write'] });
  return {
    page,
    async openRepository(folder) {
      if (!(await page.getByLabel('Folder').isVisible())) await clickOpen(page);
      await page.getByLabel('Folder').fill(folder);
      await page.keyboard.press('Enter');
    },
    readClipboard: () => page.evaluate(() => navigator.clipboard.readText()),
    close: () => browser.close(),
  };
}

async function openElectron(env: Record<string, string>): Promise<Host> {
  // Importing `electron` to ask would start a download.
  if (!existsSync(path.join(ROOT, 'node_modules/electron/path.txt'))) {
    throw new Error("Electron's binary is not installed. Run `npx install-electron`.");
  }
  const { DISPLAY = '', XAUTHORITY = '' } = process.env;
  // With a graphics card the terminal is drawn in WebGL, where a test cannot read it.
  const app = await _electron.launch({ args: [ROOT, '--disable-gpu'], env: { ...env, DISPLAY, XAUTHORITY } });
  const page = await app.firstWindow();
  return {
    page,
    async openRepository(folder) {
      await app.evaluate(({ dialog }, picked) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [picked] });
      }, folder);
      await clickOpen(page);
    },
    readClipboard: () => app.evaluate(({ clipboard }) => clipboard.readText()),
    close: () => app.close(),
  };
}
