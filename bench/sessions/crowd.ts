import type { Page } from '@playwright/test';
import { writeFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { openChromium } from '../../e2e/app/support/host';
import { figure, median } from '../figures';
import { startEngine } from './engine';
import { PRINTER } from './output';
import { percentile95, row } from './report';

const KEYS = 300;
const SWITCHES = 30;
const FRAME_MS = 1000 / 60;

/** For each key, the milliseconds from its event until its echo is in the terminal's rows. */
async function timeKeys(page: Page) {
  await page.locator('.xterm textarea').focus();
  const times = [];
  for (let n = 0; n < KEYS; n++) {
    if (n % 50 === 0) await page.keyboard.press('Control+U');
    // Uneven, so that the keys do not fall in step with the frames or the bursts.
    await delay(30 + ((n * 7) % 23));
    await page.evaluate(`window.echoed = new Promise((resolve) => {
      const rows = document.querySelector('.xterm-rows');
      let pressed;
      addEventListener('keydown', (event) => (pressed = event.timeStamp), { once: true, capture: true });
      const observer = new MutationObserver(() => {
        if (!pressed || (rows.textContent.match(/q/g) ?? []).length !== ${(n % 50) + 1}) return;
        observer.disconnect();
        resolve(performance.now() - pressed);
      });
      observer.observe(rows, { childList: true, subtree: true, characterData: true });
    }), 0`);
    await page.keyboard.press('q');
    times.push(Number(await page.evaluate('window.echoed')));
  }
  return percentile95(times);
}

/** The median milliseconds from a click on a session until a frame with its screen has been painted. */
async function timeSwitches(page: Page) {
  const times = [];
  for (let n = 0; n < SWITCHES; n++) {
    const name = n % 2 ? 'first' : 'second';
    await delay(200);
    const button = page
      .getByRole('navigation')
      .getByRole('button', { name: new RegExp(`^${name}`) })
      .first();
    const time = await button.evaluate(async (element: HTMLElement, mark) => {
      const began = performance.now();
      element.click();
      while (!document.querySelector('.xterm-rows')?.textContent.includes(mark))
        await new Promise(requestAnimationFrame);
      await new Promise((resolve) => setTimeout(resolve));
      return performance.now() - began;
    }, `${name}-screen`);
    times.push(time);
  }
  return median(times);
}

export async function measureCrowd(): Promise<void> {
  const agents = { printer: { command: 'node', args: ['-e', PRINTER] } };
  const engine = await startEngine(({ data }) => writeFileSync(data.settings, JSON.stringify({ agents })));
  const host = await openChromium();
  const { page } = host;
  const openShell = async (name: string) => {
    const session = await engine.open('shell', name);
    await session.keys(`PS1='$ '; clear; seq 1000; echo ${name}-screen\r`);
    return session;
  };
  try {
    await openShell('first');
    await page.setViewportSize({ width: 1440, height: 820 });
    await page.goto(engine.url);
    await page
      .locator('.xterm-rows')
      .getByText(/^first-screen/)
      .waitFor();
    const alone = await timeKeys(page);
    const second = await openShell('second');
    const amongTwo = await timeSwitches(page);

    const printers = [];
    while (printers.length < 18) printers.push(await engine.open('printer'));
    for (const { sessionId } of printers) await engine.api.sessions.wait({ sessionId });
    const amongTwenty = await timeSwitches(page);

    await engine.api.sessions.close(second);
    printers.push(await engine.open('printer'));
    for (const printer of printers) await printer.keys('print\r');
    await delay(5000);
    await engine.ask('watchLoop');
    const crowded = await timeKeys(page);
    const loop = await engine.ask('loopDelay');
    const working = (await engine.api.sessions.list()).filter(({ state }) => state === 'working').length;
    if (working !== 19) throw new Error(`${working} sessions were printing, not 19.`);

    const against = (own: number, base: number) => `${figure(own)} ms, ${figure(own / base)}×`;
    row(
      'Key to echo, p95, while 19 sessions print',
      `${figure(alone)} ms`,
      against(crowded, alone),
      'at most 2×',
      crowded <= 2 * alone,
    );
    row("The engine's event-loop delay meanwhile, p99", '', `${figure(loop)} ms`, 'under 16.7 ms', loop < FRAME_MS);
    row(
      'Switching sessions, 20 open against 2',
      `${figure(amongTwo)} ms`,
      against(amongTwenty, amongTwo),
      'at most 1.5×',
      amongTwenty <= 1.5 * amongTwo,
    );
  } finally {
    await host.close();
    await engine.turnwise.dispose();
  }
}
