import type { Page } from '@playwright/test';
import { statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { openChromium } from '../../e2e/app/support/host';
import { figure, median } from '../figures';
import { bareTerminal } from './bare-terminal';
import { startEngine } from './engine';
import { logLine } from './output';
import { row } from './report';

const ROUNDS = 3;
const BYTES = 50e6;

/** Counts the lines that reach the page's sockets. */
const COUNT_LINES = `
  window.lines = 0;
  WebSocket = class extends WebSocket {
    constructor(...given) {
      super(...given);
      this.addEventListener('message', ({ data }) => {
        if (!window.counting || !(data instanceof ArrayBuffer)) return;
        for (const byte of new Uint8Array(data)) if (byte === 10) window.lines++;
      });
    }
  };`;

/** Milliseconds from Enter until the screen shows that all of the file has been printed. */
async function timePrinting(page: Page, file: string, round: number) {
  await page.keyboard.type(`cat ${file}; echo end-$((${round}))`);
  const began = performance.now();
  await page.keyboard.press('Enter');
  const shown = (mark: string) => document.querySelector('.xterm-rows')?.textContent.includes(mark);
  await page.waitForFunction(shown, `end-${round}`, { polling: 20, timeout: 300_000 });
  return performance.now() - began;
}

export async function measureThroughput(): Promise<void> {
  const engine = await startEngine();
  const file = path.join(engine.turnwise.root, 'output');
  const lines = Math.ceil(BYTES / Buffer.byteLength(logLine(0)));
  writeFileSync(file, Array.from({ length: lines }, (_, n) => logLine(n)).join(''));
  await engine.open('shell');
  const [own, bare] = [await openChromium(), await openChromium()];
  let stopBare = () => {};
  try {
    for (const { page } of [own, bare]) await page.setViewportSize({ width: 1440, height: 820 });
    await own.page.addInitScript(COUNT_LINES);
    await own.page.goto(engine.url);
    await own.page.locator('.xterm-rows').getByText(/[$#] /).waitFor();
    await own.page.keyboard.type('stty size\n');
    const [rows = 0, cols = 0] = (
      await own.page
        .locator('.xterm-rows')
        .getByText(/^\d+ \d+$/)
        .innerText()
    )
      .split(/\s/)
      .map(Number);
    stopBare = await bareTerminal(bare.page, { cols, rows }, engine.turnwise.env);

    const before = engine.megabytes();
    let peak = before;
    const sampler = setInterval(() => (peak = Math.max(peak, engine.megabytes())), 500);
    const times = { own: [] as number[], bare: [] as number[] };
    for (let round = 0; round < ROUNDS; round++) {
      times.bare.push(await timePrinting(bare.page, file, round));
      times.own.push(await timePrinting(own.page, file, round));
    }
    clearInterval(sampler);
    // Counting costs time, so it has a round of its own. Enter and the end mark add a line each.
    await own.page.evaluate('window.counting = true');
    await timePrinting(own.page, file, ROUNDS);
    const dropped = Math.max(0, lines + 2 - Number(await own.page.evaluate('window.lines')));

    const speed = (all: number[]) => statSync(file).size / 1000 / median(all);
    const ratio = speed(times.own) / speed(times.bare);
    const result = `${figure(speed(times.own))} MB/s, ${ratio.toFixed(2)}×`;
    row('50 MB to a visible terminal', `${figure(speed(times.bare))} MB/s`, result, 'at least 0.7×', ratio >= 0.7);
    row('Lines of that which were dropped', '', String(dropped), 'none', dropped === 0);
    row(
      "The engine's peak memory over 150 MB of it",
      `${figure(before)} MB`,
      `${figure(peak)} MB`,
      'bounded',
      peak - before < 100,
    );
  } finally {
    await Promise.all([own.close(), bare.close()]);
    stopBare();
    await engine.turnwise.dispose();
  }
}
