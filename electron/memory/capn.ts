import { mkdirSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { DamagedChart, StoredChart } from '../../shared/memory';
import { messageOf, Refusal } from '../refusal';
import type { Checkout } from './checkout';
import { readChart, toMarkdown } from './markdown';
import type { Shelf } from './shelf';

const ENTRIES = '.capn/entries';

/** Entries keep their own fingerprints, so one that is stale does not become true by being imported. */
export async function importEntries(shelf: Shelf, checkout: Checkout) {
  const folder = checkout.resolve(ENTRIES);
  if (!folder) throw new Refusal(`There is no ${ENTRIES} in ${checkout.root}.`);
  const [charts, skipped]: [StoredChart[], DamagedChart[]] = [[], []];
  for (const name of readdirSync(folder).filter((one) => one.endsWith('.md'))) {
    const file = path.join(folder, name);
    try {
      const chart = readChart(checkout.resolve(`${ENTRIES}/${name}`) ?? file, 'capn');
      for (const backing of Object.keys(chart.files)) checkout.resolve(backing);
      charts.push({ ...chart, by: 'import', sessionId: null });
    } catch (error) {
      skipped.push({ file, problem: messageOf(error) });
    }
  }
  const { add = [] } = await shelf.change((index) => ({
    add: charts.filter(({ id, key }) => !index.charts(id).some(({ chart }) => chart.key === key)),
  }));
  const stale = add.filter((chart) => !checkout.holds(chart)).length;
  return { imported: add.length, stale, known: charts.length - add.length, skipped };
}

/** Writes the charts that answer in this checkout. Other entries there stay. */
export async function exportEntries(shelf: Shelf, checkout: Checkout) {
  const charts = (await shelf.read((index) => index.charts(), true)).map(({ chart }) => chart);
  const fresh = charts.filter((chart) => checkout.holds(chart)).sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  const newest = new Map(fresh.map((chart) => [chart.id, chart]));
  const folder = path.join(checkout.root, ENTRIES);
  for (const part of [path.dirname(ENTRIES), ENTRIES]) checkout.resolve(part);
  if (newest.size > 0) mkdirSync(folder, { recursive: true });
  for (const [id, chart] of newest) {
    // Renaming replaces a link, where writing would follow it.
    const draft = path.join(folder, `.${id}-${process.pid}`);
    writeFileSync(draft, toMarkdown(chart, 'capn'), { flag: 'wx' });
    renameSync(draft, path.join(folder, `${id}.md`));
  }
  return { exported: newest.size, folder };
}
