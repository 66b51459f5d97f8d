import { readFileSync } from 'node:fs';
import type { SettingsFile } from '../settings';
import type { Semantic } from './semantic';

/** Follows `memory.embeddings` in the settings. */
export class SemanticSetting {
  #settings: SettingsFile | undefined;
  #semantic: Semantic | undefined;

  constructor(
    private readonly file: string,
    private readonly vectors: string,
  ) {}

  async current(): Promise<{ semantic?: Semantic; problem?: string }> {
    // The code that parses settings takes longer to load than a question to answer.
    if (!this.#mentioned()) return {};
    const [{ SettingsFile }, { Semantic }] = await Promise.all([import('../settings'), import('./semantic')]);
    const { values, problem } = (this.#settings ??= new SettingsFile(this.file));
    if (problem) return { problem: `Only keywords were matched. ${problem}` };
    const { embeddings } = values.memory;
    if (!embeddings) return {};
    if (this.#semantic?.settings !== embeddings) this.#semantic = new Semantic(embeddings, this.vectors);
    return { semantic: this.#semantic };
  }

  #mentioned() {
    try {
      return readFileSync(this.file).includes('embeddings');
    } catch {
      return false;
    }
  }
}
