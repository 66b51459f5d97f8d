import { statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setImmediate as nextTick } from 'node:timers/promises';
import type { Neighbours } from '../../../shared/memory';
import { stampOf } from '../../base/paths';
import { Serial } from '../../base/serial';
import { ChartStore } from './chart-store';
import { MODEL, WIDTH, type Encoder } from './model';
import { similarity, Vectors } from './vectors';

const NEAREST = 12;
/** A question waits while the model reads at most this many others, which takes some seconds. */
const MOST_AWAITED = 100;
/** Two questions that are this similar ask the same. */
const TWINS = 0.93;
/** Longer than the model takes to load. */
const EMBEDDING_MS = 30_000;

/** The vectors of one memory's questions. It runs the model, so it is for a worker or a command, never the engine. */
export class QuestionVectors {
  readonly chartStore: ChartStore;
  readonly #stored: Vectors;
  #vectors = new Map<string, Float32Array>();
  #unread: string[] = [];
  #stamp = '';
  readonly #reading = new Serial();

  constructor(
    folder: string,
    private readonly encode: Encoder,
  ) {
    this.chartStore = new ChartStore(folder);
    this.#stored = new Vectors(path.join(folder, 'vectors'), { url: MODEL.repository, model: MODEL.revision });
  }

  /** Embeds the questions that have no vector, the last one first. Others may ask in between. */
  async readAll(most = Infinity): Promise<void> {
    await this.#reading.run(() => this.#follow());
    for (let read = 0; read < most && this.#unread.length > 0; read++) {
      await this.#reading.run(() => this.#readOne());
      await nextTick();
    }
  }

  async nearest(question: string): Promise<Neighbours> {
    await this.readAll(0);
    if (this.#unread.length <= MOST_AWAITED) await this.readAll(MOST_AWAITED);
    if (this.#unread.length > 0 || this.#vectors.size === 0) return { nearest: [], unread: this.#unread.length };
    const asked = await this.#reading.run(() => this.encode(question));
    const best: { question: string; vector: Float32Array; similarity: number }[] = [];
    for (const [question, vector] of this.#vectors) {
      const found = similarity(asked, vector);
      if (found <= (best[NEAREST - 1]?.similarity ?? -1)) continue;
      best.push({ question, vector, similarity: found });
      best.sort((a, b) => b.similarity - a.similarity).splice(NEAREST);
    }
    const nearest = best.map(({ vector, ...one }) => ({
      ...one,
      isTwin: similarity(vector, best[0]!.vector) >= TWINS,
    }));
    return { nearest, unread: 0 };
  }

  /** Whether some process has embedded a question of this memory just now, or is about to. */
  isEmbedding(): boolean {
    return Date.now() - (statSync(this.#sign, { throwIfNoEntry: false })?.mtimeMs ?? 0) < EMBEDDING_MS;
  }

  noteEmbedding(): void {
    writeFileSync(this.#sign, '');
  }

  get #sign() {
    return path.join(this.chartStore.folder, 'embedding');
  }

  async #follow() {
    const stamp = stampOf(this.chartStore.charts);
    if (stamp === this.#stamp) return;
    const questions = await this.chartStore.read((index) => index.questions());
    const known = this.#vectors;
    [this.#vectors, this.#unread, this.#stamp] = [new Map(), [], stamp];
    for (const question of questions) {
      const vector = known.get(question) ?? this.#stored.get(question, WIDTH);
      if (vector) this.#vectors.set(question, vector);
      else this.#unread.push(question);
    }
    if (this.#unread.length > 0) this.#stored.keepOnly(questions);
  }

  async #readOne() {
    const question = this.#unread.at(-1);
    if (question === undefined) return;
    this.noteEmbedding();
    const vector = await this.encode(question);
    this.#stored.set(question, vector);
    this.#vectors.set(question, vector);
    this.#unread.pop();
  }
}

/** The model in this process, which is loaded when a text first needs it. */
export function localModel() {
  const encoders = new Map<string, Promise<Encoder>>();
  const memories = new Map<string, QuestionVectors>();
  const encoderIn = (folder: string) => {
    if (!encoders.has(folder)) {
      const loading = import('./model/encoder').then(({ loadEncoder }) => loadEncoder(folder));
      encoders.set(folder, loading);
      loading.catch(() => encoders.delete(folder));
    }
    return encoders.get(folder)!;
  };
  return (memory: string, model: string): QuestionVectors => {
    const key = `${memory}\0${model}`;
    if (!memories.has(key))
      memories.set(key, new QuestionVectors(memory, async (text) => (await encoderIn(model))(text)));
    return memories.get(key)!;
  };
}
