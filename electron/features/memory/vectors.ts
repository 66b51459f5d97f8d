import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { writeAtomicallySync } from '../../base/atomic-write';
import { whenFreeSync } from '../../base/when-free';
import { sha256 } from './chart';

/** The vectors of one model at one endpoint, in a file for each text. That needs no lock, and outlasts the index. */
export class Vectors {
  readonly #folder: string;
  readonly #loaded = new Map<string, Float32Array>();

  constructor(folder: string, { url, model }: { url: string; model: string }) {
    this.#folder = path.join(folder, sha256(JSON.stringify([url, model])).slice(0, 16));
  }

  /** A vector of another size is damaged, or from another model of the same name, and counts as missing. */
  get(text: string, size: number): Float32Array | undefined {
    if (this.#loaded.get(text)?.length === size) return this.#loaded.get(text);
    try {
      const vector = new Float32Array(new Uint8Array(readFileSync(path.join(this.#folder, sha256(text)))).buffer);
      if (vector.length !== size || !(Math.abs(similarity(vector, vector) - 1) < 0.01)) return undefined;
      this.#loaded.set(text, vector);
      return vector;
    } catch {
      return undefined;
    }
  }

  set(text: string, vector: Float32Array): void {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    const temporary = path.join(this.#folder, `draft-${process.pid}`);
    whenFreeSync(() => writeAtomicallySync(path.join(this.#folder, sha256(text)), vector, { temporary }));
    this.#loaded.set(text, vector);
  }

  keepOnly(texts: string[]): void {
    if (!existsSync(this.#folder)) return;
    const wanted = new Set(texts.map(sha256));
    const gone = readdirSync(this.#folder).filter((name) => !wanted.has(name) && !name.startsWith('draft-'));
    for (const name of gone) rmSync(path.join(this.#folder, name), { force: true });
    if (gone.length > 0) this.#loaded.clear();
  }
}

/** The cosine of two vectors of length 1. */
export function similarity(one: Float32Array, other: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < one.length; at++) sum += one[at]! * other[at]!;
  return sum;
}
