import type { Locator } from '@playwright/test';
import { cpus, loadavg } from 'node:os';
import { describeHost, openHost } from '../../e2e/app/support/host';
import { Turnwise } from '../../e2e/support/turnwise';
import { figure, median } from '../figures';
import { prepare } from './sessions';

const ROUNDS = 9;
const BAR = '[aria-label="Agent replies"]';

/**
 * For each step, clicks and waits until a frame with the `shows` element on screen has been painted. Returns each
 * step's milliseconds. The first step clicks `start`, and the others their own `click`.
 */
const timeClicks = (start: Locator, steps: { click?: string; shows: string }[]) =>
  start.evaluate(async (first: HTMLElement, all) => {
    const times = [];
    for (const { click, shows } of all) {
      if (document.querySelector(shows)) throw new Error(`${shows} is there before the click.`);
      const began = performance.now();
      (click ? document.querySelector<HTMLElement>(click)! : first).click();
      for (let seen = false; !seen;) {
        if (performance.now() - began > 60_000) throw new Error(`${shows} never came.`);
        await new Promise(requestAnimationFrame);
        seen = [...document.querySelectorAll(shows)].some((element) => {
          const { top, bottom } = element.getBoundingClientRect();
          return bottom > 0 && top < innerHeight;
        });
      }
      // A task that is queued during a frame runs once that frame is painted.
      await new Promise((resolve) => setTimeout(resolve));
      times.push(performance.now() - began);
    }
    return times;
  }, steps);

const turnwise = new Turnwise();
const url = await prepare(turnwise);
const host = await openHost(turnwise.env);
const { page } = host;
const times = new Map<string, number[]>();
const note = (name: string, time = NaN) => times.set(name, [...(times.get(name) ?? []), time]);

const session = (name: string) => page.getByRole('navigation').getByRole('button', { name: new RegExp(`^${name}`) });
const chip = (n: number) => page.locator(`${BAR} [aria-label^="Turn ${n},"]`);

/** The forecast is the engine's last work for a turn, and the colours are the page's. */
async function settled() {
  await page.getByText('Reading the rest…').waitFor({ state: 'detached' });
  await page.getByText(/^undoes cleanly/).waitFor();
  await page.locator('code [style*=color]').first().waitFor();
}

/** Every measure starts from the same quiet page, so that none pays for what the one before it left running. */
const rest = () => page.waitForTimeout(300);

async function openTurn(name: string, n: number, folder: string) {
  await chip(1).click();
  await settled();
  await rest();
  const [time] = await timeClicks(chip(n), [{ shows: `article[aria-label^="${folder}/"] [data-line=added]` }]);
  note(name, time);
  await settled();
}

async function openSession(turns: number) {
  await session('Diffs').click();
  await chip(1).waitFor();
  await rest();
  const [bar = NaN, list = NaN] = await timeClicks(session(`${turns} turns`), [
    { shows: `${BAR} [aria-label^="Turn ${turns},"]` },
    { click: `${BAR} [aria-haspopup]`, shows: '[aria-label="All turns"] [role=option]' },
  ]);
  note(`bar ${turns}`, bar);
  note(`both ${turns}`, bar + list);
  await page.locator(`[role=option][aria-setsize="${turns}"]`).first().waitFor();
  await page.keyboard.press('Escape');
  await rest();
  const [desk] = await timeClicks(chip(turns), [
    { shows: '[aria-label="Review desk"] [role=option][aria-selected=true]' },
  ]);
  note(`desk ${turns}`, desk);
  await settled();
}

const rotated = <T>(items: T[], by: number) => items.map((_, index) => items[(index + by) % items.length]!);

function row(measure: string, name: string, baseline: string, most: number) {
  const [own, base] = [median(times.get(name)!), median(times.get(baseline)!)];
  const met = own / base <= most;
  const cells = [measure, `${figure(base)} ms`, `${figure(own)} ms`, `${figure(own / base)}×`];
  console.log(`| ${cells.join(' | ')} | at most ${most}×${met ? '' : ', NOT MET'} |`);
  if (!met) process.exitCode = 1;
}

try {
  page.setDefaultTimeout(120_000);
  await page.setViewportSize({ width: 1440, height: 820 });
  await page.goto(url);
  for (let round = 0; round < ROUNDS; round++) {
    // A new page remembers no diff and no turn. Its first turn loads the desk's code, and is not timed.
    await session('Diffs').click();
    await chip(1).click();
    await page.reload();
    await settled();
    const turns = [
      () => openTurn('few', 2, 'few'),
      () => openTurn('many', 3, 'many'),
      () => openTurn('long', 4, 'long'),
    ];
    for (const open of rotated(turns, round)) await open();
    for (const length of rotated([20, 2000], round)) await openSession(length);
  }
  console.log(`${cpus().length} × ${cpus()[0]?.model}, load ${figure(loadavg()[0]!)}, ${describeHost()}\n`);
  console.log('| Measure | Baseline | Time | Ratio | Target |\n|---|---|---|---|---|');
  row('First paint, 5,000 files against 5', 'many', 'few', 3);
  row('First paint, 50,000 lines against 5 files', 'long', 'few', 3);
  row('Turn bar, 2,000 turns against 20', 'bar 2000', 'bar 20', 2);
  row('Turn bar and then its list, 2,000 turns against 20', 'both 2000', 'both 20', 2);
  row('The desk’s timeline, 2,000 turns against 20', 'desk 2000', 'desk 20', 2);
} finally {
  await host.close();
  await turnwise.dispose();
}
