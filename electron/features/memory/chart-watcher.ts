import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type {
  ChartStatus,
  DamagedChart,
  MemoryUpdate,
  NamedCheckout,
  ShownChart,
  StoredChart,
} from '../../../shared/memory';
import { stampOf } from '../../base/paths';
import { messageOf } from '../../base/refusal';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import type { ChartStore } from './chart-store';
import { Checkout } from './checkout';
import { readOwnChart } from './markdown';

const CHARTS_A_READ = 100;
const CHARTS_A_MESSAGE = 250;
const LEAST_REST_MS = 1000;
const REST_PER_WORK = 4;

type ChartFile = { stamp: string; chart: StoredChart } | { stamp: string; problem: string };

/**
 * Tells one listener what has changed in a memory since the last look. It compares stamps, because other processes write
 * the charts, and watching their files would take a watcher for every folder of every checkout.
 */
export class ChartWatcher {
  #files = new Map<string, ChartFile>();
  #hashes = new Map<string, { stamp: string; hash: string | null }>();
  #sent = new Map<string, { chart: StoredChart; status: string }>();
  #sentEnd = '';
  #worked = 0;

  constructor(
    private readonly chartStore: ChartStore,
    private readonly repository: string,
  ) {}

  /** Yields nothing if nothing has changed. */
  async *look(checkouts: NamedCheckout[]): AsyncGenerator<MemoryUpdate> {
    const start = performance.now();
    const { charts, damaged } = await this.#readCharts();
    const hashOf = this.#hasher();
    const before = this.#sent;
    this.#sent = new Map();
    let part = emptyPart();
    let changed = false;
    for (const [key, chart] of charts) {
      const differing = checkouts.map((): number[] => []);
      for (const [place, [file, hash]] of Object.entries(chart.files).entries()) {
        for (const [at, { root }] of checkouts.entries()) if (hashOf(root, file) !== hash) differing[at]!.push(place);
        if (sliceIsOver()) await nextSlice();
      }
      const roots = this.chartStore.replacements.rootsOf(key);
      const replaced = checkouts.flatMap(({ root }, at) => (roots.includes(root) ? at : []));
      const status = { key, recalls: this.chartStore.recallsOf(key), differing, replaced };
      const [old, now] = [before.get(key), { chart, status: JSON.stringify(status) }];
      this.#sent.set(key, now);
      if (old?.chart === chart && old.status === now.status) continue;
      changed = true;
      if (old?.chart !== chart) part.charts.push({ ...chart, files: Object.keys(chart.files) });
      if (part.statuses.push(status) < CHARTS_A_MESSAGE) continue;
      yield part;
      part = emptyPart();
    }
    if (part.statuses.length > 0) yield part;

    const removed = [...before.keys()].filter((key) => !charts.has(key));
    const end = JSON.stringify([checkouts, damaged]);
    if (changed || removed.length > 0 || end !== this.#sentEnd) yield { kind: 'end', removed, checkouts, damaged };
    // The first look reads everything, which says nothing of what the next will cost.
    this.#worked = this.#sentEnd ? performance.now() - start : 0;
    this.#sentEnd = end;
  }

  async rest(signal?: AbortSignal): Promise<void> {
    await sleep(Math.max(LEAST_REST_MS, this.#worked * REST_PER_WORK), null, { signal, ref: false }).catch(() => {});
  }

  async #readCharts() {
    const folder = this.chartStore.charts;
    const names = existsSync(folder) ? (await readdir(folder)).filter((name) => /^[^.].*\.md$/.test(name)) : [];
    const files = new Map<string, ChartFile>();
    for (let from = 0; from < names.length; from += CHARTS_A_READ) {
      if (sliceIsOver()) await nextSlice();
      const changed = [];
      for (const name of names.slice(from, from + CHARTS_A_READ)) {
        const [stamp, known] = [stampOrProblem(path.join(folder, name)), this.#files.get(name)];
        if (known?.stamp === stamp) files.set(name, known);
        else if (stamp) changed.push({ name, stamp });
      }
      for (const [name, file] of await this.#parse(changed)) files.set(name, file);
    }
    this.#files = files;

    const charts = new Map<string, StoredChart>();
    const damaged: DamagedChart[] = [];
    for (const [name, file] of files) {
      if ('chart' in file) charts.set(file.chart.key, file.chart);
      else damaged.push({ file: path.join(folder, name), problem: file.problem });
    }
    return { charts, damaged };
  }

  async #parse(files: { name: string; stamp: string }[]): Promise<[string, ChartFile][]> {
    if (files.length === 0) return [];
    // The index has them parsed already, but for those that were edited in place.
    const indexed = await this.chartStore.read((index) => files.flatMap(({ name }) => index.charts(name.slice(0, 8))));
    return files.map(({ name, stamp }) => {
      const known = indexed.find((one) => one.name === name && one.stamp === stamp);
      try {
        return [name, known ?? { stamp, chart: readOwnChart(path.join(this.chartStore.charts, name)) }];
      } catch (error) {
        return [name, { stamp, problem: messageOf(error) }];
      }
    });
  }

  /** For one look. It reads only the files whose stamps have changed since the last. */
  #hasher() {
    const [before, now] = [this.#hashes, (this.#hashes = new Map())];
    return (root: string, file: string): string | null => {
      const whole = `${root}/${file}`;
      if (!now.has(whole)) {
        const [stamp, old] = [stampOrProblem(whole), before.get(whole)];
        now.set(whole, old?.stamp === stamp ? old : { stamp, hash: new Checkout(root, this.repository).hashOf(file) });
      }
      return now.get(whole).hash;
    };
  }
}

const emptyPart = () => ({ kind: 'part' as const, charts: [] as ShownChart[], statuses: [] as ChartStatus[] });

/** One unreadable folder, or a loop of links, must not end the look. */
function stampOrProblem(file: string) {
  try {
    return stampOf(file);
  } catch (error) {
    return messageOf(error);
  }
}
