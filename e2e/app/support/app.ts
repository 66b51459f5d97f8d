import { test as base, expect, type Locator, type Page } from '@playwright/test';
import path from 'node:path';
import type { Session } from '../../../shared/workspace';
import { writeFiles } from '../../support/repository';
import { Turnwise } from '../../support/turnwise';
import { accessibilityFaults } from './accessibility';
import { IN_ELECTRON, openHost, type Host } from './host';

const WIDE = { width: 1440, height: 820 };
const FULL_HD = { width: 1920, height: 1080 };
const SMALLEST = { width: 900, height: 600 };

/** The app as a user meets it, on an engine of its own. */
export class App {
  readonly turnwise = new Turnwise();
  /** Console errors, uncaught exceptions, breaches of the content security policy and axe's findings. Each fails the test. */
  faults: string[] = [];
  url = '';
  host!: Host;
  page!: Page;

  async start(): Promise<void> {
    await this.open((await this.turnwise.serve()).url);
  }

  /** Opens the app of an engine that already runs. */
  async open(url: string): Promise<void> {
    this.url = url;
    this.host = await openHost(this.turnwise.env);
    await this.#use(this.host.page);
    await (IN_ELECTRON ? this.page.reload() : this.page.goto(this.url));
  }

  /** Opens the app in a tab that shares no storage with the others, and goes on in that. It needs a browser. */
  async newTab(): Promise<Page> {
    const permissions = ['clipboard-read', 'clipboard-write'];
    await this.#use(await this.page.context().browser()!.newPage({ permissions }));
    await this.page.goto(this.url);
    await expect(this.sidebar).toBeVisible();
    return this.page;
  }

  async #use(page: Page) {
    this.page = page;
    page.setDefaultTimeout(20_000);
    page.on('console', (message) => message.type() === 'error' && this.faults.push(message.text()));
    page.on('pageerror', (error) => this.faults.push(String(error.stack)));
    // A breach that the page catches, such as a test for `eval`, is not logged by itself.
    await page.addInitScript(() =>
      addEventListener('securitypolicyviolation', (event) => console.error(`Breach of ${event.violatedDirective}`)),
    );
    await page.setViewportSize(WIDE);
    await page.emulateMedia({ colorScheme: 'dark' });
  }

  /** Starts the app and opens a new repository of `files`, whose path it returns. */
  async startWithProject(files?: Record<string, string | Buffer>): Promise<string> {
    const root = this.turnwise.repository(files);
    await this.start();
    await this.host.openRepository(root);
    await expect(this.sidebar.getByRole('heading', { name: 'shop' })).toBeVisible();
    return root;
  }

  get sidebar(): Locator {
    return this.page.getByRole('navigation');
  }
  get terminal(): Locator {
    return this.page.locator('.xterm-rows');
  }
  get turnBar(): Locator {
    return this.page.getByRole('region', { name: 'Agent replies' });
  }
  get desk(): Locator {
    return this.page.getByRole('region', { name: 'Review desk' });
  }
  /** The open modal dialog; toasts have the role too. */
  get dialog(): Locator {
    return this.page.locator('[role=dialog][data-open]');
  }

  button(name: string | RegExp, within: Locator | Page = this.page): Locator {
    return within.getByRole('button', { name, exact: true });
  }

  chip(n: number): Locator {
    return this.button(new RegExp(`^Turn ${n},`), this.turnBar);
  }

  shortcut(key: string): Promise<void> {
    return this.page.keyboard.press(`${process.platform === 'darwin' ? 'Meta' : 'Control+Shift'}+${key}`);
  }

  async expectTerminalFocused(): Promise<void> {
    await expect(this.page.locator('.xterm textarea')).toBeFocused();
  }

  /** Types a line wherever the keyboard is. */
  async enter(line: string): Promise<void> {
    await this.page.keyboard.type(line);
    await this.page.keyboard.press('Enter');
  }

  async command(query: string): Promise<void> {
    await this.shortcut('K');
    await expect(this.page.getByRole('combobox')).toBeFocused();
    await this.enter(query);
  }

  async sessions(): Promise<Session[]> {
    return (await this.turnwise.connect()).api.sessions.list();
  }

  /** Starts a shell session and waits for its prompt. */
  async newShell(): Promise<Session> {
    const rows = this.sidebar.getByRole('listitem');
    const before = await rows.count();
    await this.button('New shell session').click();
    await expect(rows.nth(before).getByRole('button')).toHaveAttribute('aria-current', 'true');
    return this.shellReady();
  }

  async shellReady(): Promise<Session> {
    await expect(this.terminal).toContainText(/[$#>] /);
    await this.expectTerminalFocused();
    return (await this.sessions()).at(-1)!;
  }

  /** Marks a turn in the shown shell session, during which files are written or `work` is done. */
  async turn(session: Session, name: string, work: Record<string, string | Buffer> | (() => unknown)): Promise<void> {
    await this.page.getByLabel('Name of the next turn').fill(name);
    await this.page.keyboard.press('Enter');
    await expect(this.turnBar.getByRole('button', { name: /, running$/ })).toBeVisible();
    if (typeof work === 'function') await work();
    else writeFiles(session.cwd, work);
    await this.button('End turn').click();
    await expect(this.button('Start turn')).toBeVisible();
    // The first turn names the branch.
    if (session.turnCount === 0) session.branch = (await this.sessions()).find(({ id }) => id === session.id)!.branch;
  }

  /** Checks the screen with axe. With TURNWISE_SHOTS naming a folder, also saves it there in both themes and three sizes. */
  async shoot(name: string): Promise<void> {
    this.faults.push(...(await accessibilityFaults(this.page)).map((fault) => `${name}, ${fault}`));
    const folder = process.env.TURNWISE_SHOTS;
    if (!folder) return;
    for (const size of [SMALLEST, FULL_HD, WIDE]) {
      await this.page.setViewportSize(size);
      // Nothing tells when a program has finished redrawing for a new size.
      await this.page.waitForTimeout(500);
      for (const colorScheme of ['light', 'dark'] as const) {
        await this.page.emulateMedia({ colorScheme });
        await this.page.screenshot({ path: path.join(folder, `${name}-${colorScheme}-${size.width}.png`) });
      }
    }
  }
}

export const test = base.extend<{ app: App }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  app: async ({}, provide, testInfo) => {
    const app = new App();
    await provide(app);
    const faults = [...app.faults];
    if (testInfo.errors.length > 0) await app.page?.screenshot({ path: testInfo.outputPath('failure.png') });
    await app.host?.close();
    await app.turnwise.dispose();
    expect(faults).toEqual([]);
  },
});
