import { appendFileSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import type { DamagedChart, StoredChart } from '../../../shared/memory';
import { writeAtomicallySync } from '../../base/atomic-write';
import { stampOf } from '../../base/paths';
import { messageOf, Refusal } from '../../base/refusal';
import { Serial } from '../../base/serial';
import { whenFreeSync } from '../../base/when-free';
import { ChartIndex, inTurn, isDamage, type IndexedFile } from './chart-index';
import type { Checkout } from './checkout';
import { Replacements } from './replacements';

/** Loaded on first use: a question to an index that is up to date needs no YAML. */
const loadMarkdown = () => import('./markdown');

/** How often in a row the index may be lost under one request. */
const REPAIRS = 10;
/** Fewer are indexed sooner than a process starts. */
const MANY_CHARTS = 50;

export interface ChartChange {
  add?: StoredChart[];
  remove?: IndexedFile[];
  /** The checkout that charts `add`, and the versions that stay but no longer answer in it. */
  replace?: { root: string; keys: string[] };
}

/** One project's chart files, which are the truth, and the index that follows them. Many processes may share it. */
export class ChartStore {
  readonly charts: string;
  readonly recalls: string;
  readonly replacements: Replacements;
  #index: ChartIndex | null = null;

  /** Busy while another process brings the index up to date. It holds the lock, for which this one must not wait. */
  readonly #indexing = new Serial();

  /** `indexElsewhere` has another process do the catching up of a large memory. */
  constructor(
    readonly folder: string,
    private readonly indexElsewhere?: (folder: string) => Promise<void>,
  ) {
    this.charts = path.join(folder, 'charts');
    this.recalls = path.join(folder, 'recalls');
    this.replacements = new Replacements(path.join(folder, 'replaced'));
  }

  /** Whether the chart's files are the same in that checkout, and it was not replaced there. */
  answers(checkout: Checkout, chart: StoredChart): boolean {
    return checkout.holds(chart) && !this.replacements.rootsOf(chart.key).includes(checkout.root);
  }

  /** Reads the index, once it knows of every file that was added or removed. `thorough` also finds edited ones. */
  async read<T>(look: (index: ChartIndex) => T, thorough = false): Promise<T> {
    const current = (index: ChartIndex) => index.folderStamp === stampOf(this.charts) && index.folderStamp !== '';
    const ifCurrent = () => this.#use((index) => index.steady(() => current(index) && { value: look(index) }));
    while (this.#indexing.busy) await this.#indexing.drained();
    const answer = (!thorough && ifCurrent()) || ((await this.#caughtUpElsewhere()) && ifCurrent());
    if (answer) return answer.value;
    const { readOwnChart } = await loadMarkdown();
    while (this.#indexing.busy) await this.#indexing.drained();
    return this.#use((index) => {
      index.locked(() => this.#catchUp(index, readOwnChart));
      return index.steady(() => look(index));
    });
  }

  /** Carries out what `plan` decides, with no other writer in between. */
  async change(plan: (index: ChartIndex) => ChartChange, thorough = false): Promise<ChartChange> {
    const { readOwnChart, toMarkdown } = await loadMarkdown();
    if (this.indexElsewhere) await this.read(() => {}, thorough);
    while (this.#indexing.busy) await this.#indexing.drained();
    let done: ChartChange | undefined;
    const change = this.#use((index) =>
      index.locked(() => {
        if (done || (thorough && !this.indexElsewhere) || index.folderStamp !== stampOf(this.charts))
          this.#catchUp(index, readOwnChart);
        // The index was lost after the files were changed, which must not happen twice.
        if (done) return done;
        const { add = [], remove = [], replace } = plan(index);
        // First the new ones, so that a crash loses neither.
        const written = add.map((chart) => this.#write(chart, toMarkdown(chart, 'turnwise')));
        if (replace) {
          for (const { key } of add) this.replacements.set(key, replace.root, false);
          for (const key of replace.keys) this.replacements.set(key, replace.root, true);
        }
        for (const { name } of remove) this.#delete(name);
        done = { add, remove };
        for (const one of written) index.add(one);
        for (const { name } of remove) index.remove(name);
        index.folderStamp = stampOf(this.charts);
        return done;
      }),
    );
    // The lock of a deleted index kept nobody out, so the new one may have missed this change.
    if (this.#index?.orphaned) await this.read(() => {}, true);
    return change;
  }

  /** Whether the file is still what the index says. */
  unchanged({ name, stamp }: Pick<IndexedFile, 'name' | 'stamp'>): boolean {
    return stampOf(path.join(this.charts, name)) === stamp;
  }

  async damaged(): Promise<DamagedChart[]> {
    const known = await this.read((index) => index.damaged());
    const files = known.every((file) => this.unchanged(file))
      ? known
      : await this.read((index) => index.damaged(), true);
    return files.map(({ name, problem }) => ({ file: path.join(this.charts, name), problem }));
  }

  /** Deletes the damaged file of this key or file name, and gives its path. Null if there is none. */
  async removeDamaged(keyOrName: string): Promise<string | null> {
    const name = keyOrName.replace(/^[0-9a-f]{8}-[0-9a-f]{8}$/, '$&.md');
    const damaged = name.endsWith('.md') ? await this.read((index) => index.damaged(), true) : [];
    if (!damaged.some((one) => one.name === name)) return null;
    this.#delete(name);
    return path.join(this.charts, name);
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

  /** False if that is left to this process, because there are few charts or the other one failed. */
  async #caughtUpElsewhere(): Promise<boolean> {
    const { indexElsewhere, folder } = this;
    if (!indexElsewhere || (await readdir(this.charts).catch(() => [])).length < MANY_CHARTS) return false;
    const worked = await this.#indexing
      .run(() => indexElsewhere(folder))
      .then(
        () => true,
        () => false,
      );
    while (this.#indexing.busy) await this.#indexing.drained();
    return worked;
  }

  #use<T>(act: (index: ChartIndex) => T): T {
    const file = path.join(this.folder, 'index.db');
    for (const folder of [this.charts, this.recalls]) {
      if (statSync(folder, { throwIfNoEntry: false })?.isFile())
        throw new Refusal(`${folder} must be a folder. Move it away.`);
      mkdirSync(folder, { recursive: true, mode: 0o700 });
    }
    let damage: unknown;
    const attempt = () => {
      if (this.#index?.orphaned) this.close();
      if (!this.#index && statSync(file, { throwIfNoEntry: false })?.isDirectory()) {
        throw new Refusal(`${file} is a folder. Move it away, and the memory's index is rebuilt there.`);
      }
      try {
        return { value: act((this.#index ??= new ChartIndex(file))) };
      } catch (error) {
        if (!isDamage(error)) throw error;
        damage = error;
        this.close();
        return null;
      }
    };
    // Of several that find the damage, the first repairs it. The others must not delete its new index.
    const repair = () => {
      for (let tries = 0; tries < REPAIRS; tries++) {
        const repaired = attempt();
        if (repaired) return repaired;
        rmSync(file, { force: true });
      }
      throw new Refusal(`The memory's index ${file} cannot be rebuilt: ${messageOf(damage)}.`);
    };
    return (attempt() ?? inTurn(path.join(this.folder, 'repair.lock'), repair)).value;
  }

  #delete(name: string) {
    const key = path.basename(name, '.md');
    rmSync(path.join(this.charts, name), { force: true, recursive: true });
    rmSync(path.join(this.recalls, key), { force: true });
    this.replacements.forget(key);
  }

  #write(chart: StoredChart, text: string): IndexedFile {
    const [name, temporary] = [`${chart.key}.md`, path.join(this.folder, `draft-${process.pid}`)];
    whenFreeSync(() => writeAtomicallySync(path.join(this.charts, name), text, { temporary, flush: true }));
    return { name, stamp: stampOf(path.join(this.charts, name)), chart };
  }

  #catchUp(index: ChartIndex, readOwnChart: (file: string) => StoredChart) {
    const folderStamp = stampOf(this.charts);
    const known = index.stamps();
    for (const name of readdirSync(this.charts).filter((one) => /^[^.].*\.md$/.test(one))) {
      const [file, before] = [path.join(this.charts, name), known.get(name)];
      const stamp = stampOf(file);
      known.delete(name);
      if (stamp === before) continue;
      let chart: StoredChart;
      try {
        chart = readOwnChart(file);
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
