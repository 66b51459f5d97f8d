import path from 'node:path';
import { setImmediate as nextTick } from 'node:timers/promises';
import type { Chart, ListedChart, StoredChart } from '../../../shared/memory';
import type { DataFolder } from '../../base/data-folder';
import { Refusal } from '../../base/refusal';
import { makeChart, requireFileCount, sha256 } from './chart';
import type { IndexedFile } from './chart-index';
import { ChartStore, type ChartChange } from './chart-store';
import type { Checkout } from './checkout';
import { localSearch } from './local-search';
import type { ModelHost } from './model-host';
import { followMove, recordOwner } from './moved';
import { recall, type Recall } from './recall';
import { SemanticSetting } from './semantic-setting';
import { noteStale } from './stale';

export interface ChartRequest extends Pick<Chart, 'question' | 'details' | 'by' | 'sessionId'> {
  files: string[];
  /** Where relative paths start. By default, the checkout's root. */
  cwd?: string;
}

const removed = ({ remove = [] }: ChartChange) => remove.map(({ chart }) => chart);

/** The charts of one repository, as each of its checkouts sees them. */
export class Memory {
  readonly chartStore: ChartStore;
  readonly #semantic: SemanticSetting;

  constructor(
    data: DataFolder,
    { repository }: Checkout,
    private readonly host: ModelHost,
  ) {
    const name = path
      .basename(repository.replace(/[\\/]?\.git$/, ''))
      .replace(/[^\w-]+/g, '-')
      .slice(0, 40);
    const folder = path.join(data.memory, `${name}-${sha256(repository).slice(0, 8)}`);
    this.chartStore = new ChartStore(folder, host.index?.bind(host));
    this.#semantic = new SemanticSetting(data, path.join(folder, 'vectors'));
  }

  /** Call before each use, since the repository may have come from another path. */
  async locate(checkout: Checkout): Promise<this> {
    await followMove(this.chartStore.folder, checkout);
    await recordOwner(this.chartStore.folder, checkout);
    return this;
  }

  async ask(checkout: Checkout, question: string): Promise<Recall> {
    const { endpoint, ready, missing, problem } = await this.#semantic.current();
    const meaning = ready ? localSearch(this.host, ready, checkout) : endpoint;
    const { hits, notices } = await recall(this.chartStore, checkout, question, meaning);
    if (missing && (await this.chartStore.read((index) => index.size().charts)) > 0) await this.host.fetch(missing);
    return { hits, notices: problem ? [`Only keywords were matched. ${problem}`] : notices };
  }

  /** The local model's folder, if that is in use and here. */
  async readyModel(): Promise<string | undefined> {
    return (await this.#semantic.current()).ready;
  }

  /** Follows new charts: the first starts the model's download, and the others are embedded ahead of a question. */
  async charted(checkout: Checkout): Promise<void> {
    await recordOwner(this.chartStore.folder, checkout);
    const { ready, missing } = await this.#semantic.current();
    if (missing) await this.host.fetch(missing);
    if (ready) this.host.prepare?.(this.chartStore.folder, ready);
  }

  /** Replaces the versions that answer here. One that another checkout may need is kept for the others. */
  async chart(checkout: Checkout, { files, cwd, ...request }: ChartRequest): Promise<StoredChart> {
    requireFileCount(files.length);
    const chart = makeChart({ ...request, files: checkout.fingerprint(files, cwd), at: new Date().toISOString() });
    const { chartStore } = this;
    const { checkouts, unseen } = await checkout.family();
    const replaced = ({ chart: old }: IndexedFile) =>
      old.question === chart.question && old.key !== chart.key && checkout.holds(old);
    const needed = ({ chart: old }: IndexedFile) =>
      unseen.length > 0 ||
      checkouts.slice(1).some((other) => chartStore.answers(other, old) && !chartStore.answers(other, chart));
    await chartStore.change((index) => {
      const old = index.charts(chart.id).filter(replaced);
      const kept = old.filter(needed);
      const replace = { root: checkout.root, keys: kept.map((one) => one.chart.key) };
      return { add: [chart], remove: old.filter((one) => !kept.includes(one)), replace };
    });
    await this.charted(checkout);
    return chart;
  }

  /** A key names one version. An id names the versions that answer here, or else those that answer nowhere. */
  async unchart(checkout: Checkout, idOrKey: string): Promise<StoredChart[]> {
    const { checkouts, unseen } = await checkout.family();
    const change = await this.chartStore.change((index) => {
      const named = index
        .charts(idOrKey.slice(0, 8) || '-')
        .filter(({ chart }) => [chart.id, chart.key].includes(idOrKey));
      if (named.length === 0) throw new Refusal(`There is no chart ${idOrKey.slice(0, 40)}.`);
      if (named[0]!.chart.key === idOrKey) return { remove: named };
      const askForKey = (why: string) => {
        const choices = named.map(({ chart }) => `  ${chart.key}  ${chart.question}`);
        return new Refusal([`${why} Name a version by its key:`, ...choices].join('\n'));
      };
      if (new Set(named.map(({ chart }) => chart.question)).size > 1) {
        throw askForKey(`Several questions have the id ${idOrKey}.`);
      }
      const here = named.filter(({ chart }) => this.chartStore.answers(checkout, chart));
      if (here.length > 0) return { remove: here };
      if (unseen.length > 0) throw askForKey(`${idOrKey} does not answer here, but may in ${unseen[0]}.`);
      const nowhere = named.filter(({ chart }) => !checkouts.some((each) => this.chartStore.answers(each, chart)));
      if (nowhere.length === 0) throw askForKey(`${idOrKey} answers only in other checkouts.`);
      return { remove: nowhere };
    });
    return removed(change);
  }

  /** Removes every version of every chart that rests on this file, or on any in this folder. */
  async bust(checkout: Checkout, given: string, cwd?: string): Promise<StoredChart[]> {
    const name = checkout.nameOf(given, cwd);
    if (!name) throw new Refusal('Name a file or a folder within the checkout.');
    const rests = ({ chart }: IndexedFile) =>
      Object.keys(chart.files).some((file) => `${file}/`.startsWith(`${name}/`));
    return removed(await this.chartStore.change((index) => ({ remove: index.charts().filter(rests) }), true));
  }

  /** Removes the charts that have matched no checkout for `graceMs`, unless `keep` finds that their files can come back. */
  async prune(checkout: Checkout, keep: (chart: Chart) => Promise<boolean>, graceMs = 0): Promise<StoredChart[]> {
    const all = await this.chartStore.read((index) => index.charts(), true);
    // After the charts were read, so that none is judged by files older than itself.
    const { checkouts, unseen } = await checkout.family();
    const dead: IndexedFile[] = [];
    for (const one of all) {
      await nextTick();
      if (!checkouts.some((each) => this.chartStore.answers(each, one.chart)) && !(await keep(one.chart)))
        dead.push(one);
    }
    const since = noteStale(this.chartStore.folder, unseen.length > 0 ? [] : dead.map(({ chart }) => chart.key));
    if (dead.length > 0 && unseen.length > 0) {
      throw new Refusal(
        `Nothing was pruned, since charts may be true in ${unseen.join(' and ')}, which cannot be seen from here. ` +
          'Prune from there, or run `git worktree prune` if it is gone for good.',
      );
    }
    const due = dead.filter(({ chart }) => graceMs === 0 || since.get(chart.key)! + graceMs <= Date.now());
    return removed(
      await this.chartStore.change(() => ({ remove: due.filter((one) => this.chartStore.unchanged(one)) })),
    );
  }

  /** Newest first. */
  async list(checkout: Checkout): Promise<ListedChart[]> {
    const [all, { checkouts }] = await Promise.all([
      this.chartStore.read((index) => index.charts(), true),
      checkout.family(),
    ]);
    const listed = [];
    for (const { chart } of all) {
      // Hashing takes time, in which the engine's terminals must go on.
      await nextTick();
      const freshIn = checkouts.filter((one) => this.chartStore.answers(one, chart)).map(({ root }) => root);
      listed.push({
        ...chart,
        files: Object.keys(chart.files),
        freshIn,
        recalls: this.chartStore.recallsOf(chart.key),
      });
    }
    return listed.sort((a, b) => Date.parse(b.at) - Date.parse(a.at));
  }
}
