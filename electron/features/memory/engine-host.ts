import { setTimeout as sleep } from 'node:timers/promises';
import type { MeaningStatus } from '../../../shared/memory';
import { messageOf } from '../../base/refusal';
import type { Context } from '../../sessions';
import { isFetchDue, modelStamp, modelStatus, ownModelFolder } from './model';
import type { ModelHost } from './model-host';
import { meaningStatus, modelFolderOf } from './semantic-setting';
import { WorkerProcess } from './worker-process';

const LOOK_EVERY_MS = 500;

const failureOf = (model: string, error: unknown) => ({ stamp: modelStamp(model), problem: messageOf(error) });

/** Keeps all of the memory's long work off the engine's event loop. */
export class EngineHost implements ModelHost {
  readonly #worker = new WorkerProcess();
  /** A process of its own, which starts with the user's proxy and certificates. */
  #downloader: WorkerProcess | undefined;
  #download: Promise<void> | undefined;
  /** What the model last failed with, until it works again or its files change. */
  #failure: { stamp: string; problem: string } | undefined;
  readonly #preparing = new Set<string>();
  #stopped = false;

  constructor(private readonly context: Context) {}

  async nearest(memory: string, model: string, question: string) {
    const neighbours = await this.#worker.call('nearest', memory, model, question).catch((error: unknown) => {
      this.#failure = failureOf(model, error);
      throw error;
    });
    this.#failure = undefined;
    if (neighbours.unread > 0) this.prepare(memory, model);
    return neighbours;
  }

  prepare(memory: string, model: string): void {
    if (this.#preparing.has(memory)) return;
    this.#preparing.add(memory);
    this.#worker
      .call('embed', memory, model)
      .catch((error: unknown) => (this.#failure = failureOf(model, error)))
      .finally(() => this.#preparing.delete(memory));
  }

  async index(memory: string): Promise<void> {
    await this.#worker.call('index', memory);
  }

  /** A failure shows in the status. */
  fetch(model: string): void {
    if (modelStatus(model).state === 'missing') this.#fetch(model, false).catch(() => {});
  }

  /** Also replaces files that are damaged. */
  async fetchNow(): Promise<void> {
    await this.#download?.catch(() => {});
    await this.#fetch(ownModelFolder(this.context.data), true);
  }

  async *watch(signal?: AbortSignal): AsyncGenerator<MeaningStatus> {
    const { data, settings } = this.context;
    for (let sent = ''; !signal?.aborted; await sleep(LOOK_EVERY_MS, null, { signal }).catch(() => {})) {
      const { memory } = settings.values;
      const found = meaningStatus(data, memory);
      const failure =
        found.state === 'ready' && this.#failure?.stamp === modelStamp(modelFolderOf(data, memory)) && this.#failure;
      const status: MeaningStatus = failure
        ? { state: 'unusable', problem: failure.problem, canFetch: !memory.modelFolder }
        : found;
      if (JSON.stringify(status) !== sent) yield status;
      sent = JSON.stringify(status);
    }
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await Promise.all([this.#worker.stop(), this.#downloader?.stop()]);
  }

  #fetch(model: string, asked: boolean) {
    const download = async () => {
      const env = await this.context.environments.of(null);
      if (this.#stopped || !(asked || isFetchDue(model, env))) return;
      const downloader = (this.#downloader = new WorkerProcess(env));
      await downloader.call('fetch', model).finally(() => downloader.stop());
      this.#failure = undefined;
    };
    return (this.#download ??= download().finally(() => (this.#download = undefined)));
  }
}
