import { expect, type Locator } from '@playwright/test';
import type { App } from './app';

/** A file of `count` numbered lines, from 1, with some of them replaced. */
export const numberedLines = (count: number, replaced: Record<number, string> = {}) =>
  Array.from({ length: count }, (_, index) => `${replaced[index + 1] ?? `line ${index + 1}`}\n`).join('');

/** The parts of the review desk. */
export class Desk {
  constructor(private readonly app: App) {}

  get cards(): Locator {
    return this.app.desk.getByRole('article');
  }
  get entries(): Locator {
    return this.app.desk.getByRole('option');
  }
  get treeItems(): Locator {
    return this.app.desk.getByRole('treeitem');
  }
  /** The rows of the hunk that the keyboard is on. */
  get currentHunk(): Locator {
    return this.app.desk.locator('[data-hunk][aria-current]');
  }
  get commentBar(): Locator {
    return this.app.desk.getByRole('region', { name: 'Comments' });
  }

  card(name: string): Locator {
    return this.app.desk.getByRole('article', { name, exact: true });
  }

  lines(name: string, kind: 'added' | 'removed' | 'unchanged'): Locator {
    return this.card(name).locator(`[data-line=${kind}] code`);
  }

  number(name: string, side: 'old' | 'new', line: number): Locator {
    return this.app.button(`Comment on ${side} line ${line}`, this.card(name));
  }

  async expectTitle(name: string | RegExp): Promise<void> {
    await expect(this.app.desk.getByRole('heading', { level: 2 })).toHaveText(name);
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.app.page.keyboard.press(key);
  }

  /** Types into the comment field that has just opened, and saves it. */
  async write(text: string): Promise<void> {
    await expect(this.app.desk.locator('textarea:focus')).toBeVisible();
    await this.app.page.keyboard.type(text);
    await this.press('ControlOrMeta+Enter');
    await expect(this.app.desk.getByRole('note').filter({ hasText: text }).first()).toBeVisible();
  }

  /** Confirms the restore that is being previewed. */
  async confirm(): Promise<void> {
    await this.app.dialog.locator('[type=submit]').click();
    await expect(this.app.dialog).toBeHidden();
  }
}
