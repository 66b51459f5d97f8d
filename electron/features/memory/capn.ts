import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import type { DamagedChart, StoredChart } from '../../../shared/memory';
import { writeAtomically } from '../../base/atomic-write';
import { messageOf, Refusal } from '../../base/refusal';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import type { IndexedFile } from './chart-index';
import type { ChartStore } from './chart-store';
import type { Checkout } from './checkout';
import { readChart, toMarkdown } from './markdown';
import type { Memory } from './memory';

const ENTRIES = '.capn/entries';
/** A change holds the event loop while it writes. */
const CHARTS_A_CHANGE = 10;

/** Where the entries really are. Null if there are none yet. */
function entriesIn(checkout: Checkout) {
  const [, folder = null] = [path.dirname(ENTRIES), ENTRIES].map((part) => {
    const real = checkout.resolve(part);
    if (real && !statSync(real).isDirectory()) throw new Refusal(`${part} in ${checkout.root} is not a folder.`);
    return real;
  });
  return folder;
}

/** The keys of all charts that have been exported or imported, one a line. Only it tells a removed chart from a colleague's new one. */
const exchangedFile = ({ folder }: ChartStore) => path.join(folder, 'exchanged');

function exchangedKeys(chartStore: ChartStore) {
  const file = exchangedFile(chartStore);
  return new Set(existsSync(file) ? readFileSync(file, 'utf8').split('\n') : []);
}

function noteExchanged(chartStore: ChartStore, charts: StoredChart[]) {
  const known = exchangedKeys(chartStore);
  const lines = charts.flatMap(({ key }) => (known.has(key) ? [] : `${key}\n`));
  if (lines.length > 0) appendFileSync(exchangedFile(chartStore), lines.join(''));
}

async function readEntries(checkout: Checkout, folder: string) {
  const [entries, skipped]: [Map<string, StoredChart>, DamagedChart[]] = [new Map(), []];
  for (const name of readdirSync(folder).filter((one) => one.endsWith('.md'))) {
    if (sliceIsOver()) await nextSlice();
    const file = path.join(folder, name);
    try {
      const chart = readChart(checkout.resolve(`${ENTRIES}/${name}`) ?? file, 'capn');
      for (const backing of Object.keys(chart.files)) checkout.resolve(backing);
      entries.set(file, { ...chart, by: 'import', sessionId: null });
    } catch (error) {
      skipped.push({ file, problem: messageOf(error) });
    }
  }
  return { entries, skipped };
}

/** A time in the future is wrong, and must not put an entry ahead of what is known or is charted later. */
function dated(chart: StoredChart, versions: IndexedFile[]): StoredChart {
  if (Date.parse(chart.at) <= Date.now()) return chart;
  const earliest = Math.min(Date.now(), ...versions.map((one) => Date.parse(one.chart.at)));
  return { ...chart, at: new Date(earliest - 1).toISOString() };
}

/** Entries keep their own fingerprints, so one that is stale does not become true by being imported. */
export async function importEntries(memory: Memory, checkout: Checkout) {
  const folder = entriesIn(checkout);
  if (!folder) throw new Refusal(`There is no ${ENTRIES} in ${checkout.root}.`);
  const { entries, skipped } = await readEntries(checkout, folder);
  const charts = [...entries.values()];
  let [imported, stale] = [0, 0];
  for (let start = 0; start < charts.length; start += CHARTS_A_CHANGE) {
    const { add = [] } = await memory.chartStore.change((index) => ({
      add: charts
        .slice(start, start + CHARTS_A_CHANGE)
        .filter(({ id, key }) => !index.charts(id).some(({ chart }) => chart.key === key))
        .map((chart) => dated(chart, index.charts(chart.id))),
    }));
    imported += add.length;
    stale += add.filter((chart) => !checkout.holds(chart)).length;
    await nextSlice();
  }
  noteExchanged(memory.chartStore, charts);
  if (imported > 0) await memory.charted(checkout);
  return { imported, stale, known: charts.length - imported, skipped };
}

/** Writes the charts that answer in this checkout. Of other entries, it deletes those whose charts have been removed. */
export async function exportEntries(chartStore: ChartStore, checkout: Checkout) {
  const charts = (await chartStore.read((index) => index.charts(), true)).map(({ chart }) => chart);
  const fresh = charts
    .filter((chart) => chartStore.answers(checkout, chart))
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  const newest = new Map(fresh.map((chart) => [chart.id, chart]));
  const folder = path.join(checkout.root, ENTRIES);
  if (!entriesIn(checkout) && newest.size > 0) mkdirSync(folder, { recursive: true });
  for (const [id, chart] of newest) {
    // Renaming replaces a link, where writing would follow it.
    const temporary = path.join(folder, `.${id}-${process.pid}`);
    await writeAtomically(path.join(folder, `${id}.md`), toMarkdown(chart, 'capn'), { temporary });
  }
  noteExchanged(chartStore, [...newest.values()]);
  const [exchanged, held] = [exchangedKeys(chartStore), new Set(charts.map(({ key }) => key))];
  const written = entriesIn(checkout);
  const entries = written ? [...(await readEntries(checkout, written)).entries] : [];
  const removed = entries.filter(([, { key }]) => exchanged.has(key) && !held.has(key));
  for (const [file] of removed) rmSync(file);
  return { exported: newest.size, removed: removed.length, folder };
}
