import { appendFileSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { DamagedChart, StoredChart } from '../../shared/memory';
import { stampOf } from '../paths';
import { messageOf } from '../refusal';
import { ChartIndex, inTurn, isDamage, type Indexed } from './chart-index';

/** Loaded on first use: a question to an index that is up to date needs no YAML. */
const loadMarkdown = () => import('./markdown');

export interface Change {
  add?: StoredChart[];
  remove?: Indexed[];
}

/** One project's chart files, which are the truth, and the index that follows them. Many processes may share it. */
export class Shelf {
  readonly charts: string;
  readonly recalls: string;
  #index: ChartIndex | null = null;

  constructor(private readonly folder: string) {
    this.charts = path.join(folder, 'charts');
    this.recalls = path.join(folder, 'recalls');
  }

  /** Reads the index, once it knows of every file that was added or removed. `thorough` also finds edited ones. */
  async read<T>(look: (index: ChartIndex) => T, thorough = false): Promise<T> {
    const current = (index: ChartIndex) => index.folderStamp === stampOf(this.charts) && index.folderStamp !== '';
    const answer = thorough ? null : this.#use((index) => index.steady(() => current(index) && { value: look(index) }));
    if (answer) return answer.value;
    const { readChart } = await loadMarkdown();
    return this.#use((index) => {
      index.locked(() => this.#catchUp(index, readChart));
      return index.steady(() => look(index));
    });
  }

  /** Carries out what `plan` decides, with no other writer in between. */
  async change(plan: (index: ChartIndex) => Change, thorough = false): Promise<Change> {
    const { readChart, toMarkdown } = await loadMarkdown();
    const change = this.#use((index) =>
      index.locked(() => {
        if (thorough || index.folderStamp !== stampOf(this.charts)) this.#catchUp(index, readChart);
        const { add = [], remove = [] } = plan(index);
        // First the new ones, so that a crash loses neither.
        for (const chart of add) index.add(this.#write(chart, toMarkdown(chart, 'turnwise')));
        for (const { name, chart } of remove.filter(({ name }) => !add.some(({ key }) => name === `${key}.md`))) {
          rmSync(path.join(this.charts, name), { force: true });
          rmSync(path.join(this.recalls, chart.key), { force: true });
          index.remove(name);
        }
        index.folderStamp = stampOf(this.charts);
        return { add, remove };
      }),
    );
    // The lock of a deleted index kept nobody out, so the new one may have missed this change.
    if (this.#index?.orphaned) await this.read(() => {}, true);
    return change;
  }

  /** Whether the file is still what the index says. */
  unchanged({ name, stamp }: Pick<Indexed, 'name' | 'stamp'>): boolean {
    return stampOf(path.join(this.charts, name)) === stamp;
  }

  async damaged(): Promise<DamagedChart[]> {
    const known = await this.read((index) => index.damaged());
    const files = known.every((file) => this.unchanged(file))
      ? known
      : await this.read((index) => index.damaged(), true);
    return files.map(({ name, problem }) => ({ file: path.join(this.charts, name), problem }));
  }

  /** A count is the size of a file: appending needs no lock, and it outlasts the index. */
  countRecall(key: string): void {
    appendFileSync(path.join(this.recalls, key), '.');
  }

  recallsOf(key: string): number {
    return statSync(path.join(this.recalls, key), { throwIfNoEntry: false })?.size ?? 0;
  }

  close(): void {
    this.#index?.close();
    this.#index = null;
  }

  #use<T>(act: (index: ChartIndex) => T): T {
    const file = path.join(this.folder, 'index.db');
    for (const folder of [this.charts, this.recalls]) mkdirSync(folder, { recursive: true, mode: 0o700 });
    const attempt = () => {
      if (this.#index?.orphaned) this.close();
      try {
        return { value: act((this.#index ??= new ChartIndex(file))) };
      } catch (error) {
        if (!isDamage(error)) throw error;
        this.close();
        return null;
      }
    };
    // Of several that find the damage, the first repairs it. The others must not delete its new index.
    const repair = () => {
      const repaired = attempt();
      if (repaired) return repaired;
      rmSync(file, { force: true });
      return { value: act((this.#index = new ChartIndex(file))) };
    };
    return (attempt() ?? inTurn(path.join(this.folder, 'repair.lock'), repair)).value;
  }

  #write(chart: StoredChart, text: string): Indexed {
    const [name, draft] = [`${chart.key}.md`, path.join(this.folder, `draft-${process.pid}`)];
    writeFileSync(draft, text, { flush: true });
    renameSync(draft, path.join(this.charts, name));
    return { name, stamp: stampOf(path.join(this.charts, name)), chart };
  }

  #catchUp(index: ChartIndex, readChart: Awaited<ReturnType<typeof loadMarkdown>>['readChart']) {
    const folderStamp = stampOf(this.charts);
    const known = index.stamps();
    for (const name of readdirSync(this.charts).filter((one) => /^[^.].*\.md$/.test(one))) {
      const [file, before] = [path.join(this.charts, name), known.get(name)];
      const stamp = stampOf(file);
      known.delete(name);
      if (stamp === before) continue;
      let chart: StoredChart;
      try {
        chart = readChart(file, 'turnwise');
      } catch (error) {
        index.addDamaged(name, stamp, messageOf(error));
        continue;
      }
      index.add({ name, stamp, chart });
    }
    for (const gone of known.keys()) index.remove(gone);
    if (index.folderStamp !== folderStamp) index.folderStamp = folderStamp;
  }
}
