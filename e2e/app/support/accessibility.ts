import { AxeBuilder } from '@axe-core/playwright';
import type { Page } from '@playwright/test';

/** A program in a terminal chooses its own colours. */
const DRAWN_BY_A_PROGRAM = '.xterm-rows';

async function scan(page: Page): Promise<string[]> {
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
  const { violations } = await new AxeBuilder({ page })
    // The other mode opens a second page, which Electron cannot.
    .setLegacyMode()
    .options({ resultTypes: ['violations'], preload: false })
    .exclude(DRAWN_BY_A_PROGRAM)
    .analyze();
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`));
}

/** What axe finds serious or critical on the page, in either theme. It leaves the page dark. */
export async function accessibilityFaults(page: Page): Promise<string[]> {
  const faults: string[] = [];
  for (const colorScheme of ['light', 'dark'] as const) {
    // Text that is fading in would be measured at a part of its contrast.
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    const found = await scan(page);
    // A scan takes many frames, and can see parts of two screens. A real fault is there the next time too.
    const lasting = found.length > 0 ? await scan(page) : [];
    faults.push(...lasting.map((fault) => `${colorScheme} theme, ${fault}`));
  }
  await page.emulateMedia({ reducedMotion: null });
  return faults;
}
