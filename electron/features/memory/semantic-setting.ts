import { existsSync, readFileSync } from 'node:fs';
import type { SettingsFile } from '../../settings';
import type { SemanticSearch } from './semantic';

/** Follows `memory.embeddings` in the settings. */
export class SemanticSetting {
  #settings: SettingsFile | undefined;
  #semantic: SemanticSearch | undefined;

  constructor(
    private readonly file: string,
    private readonly vectors: string,
  ) {}

  async current(): Promise<{ semantic?: SemanticSearch; problem?: string }> {
    // The code that parses settings takes longer to load than a question to answer.
    if (!this.#mayMatter()) return {};
    const [{ SettingsFile }, { SemanticSearch }] = await Promise.all([
      import('../../settings/settings'),
      import('./semantic'),
    ]);
    const { values, problem } = (this.#settings ??= new SettingsFile(this.file));
    if (problem) return { problem: `Only keywords were matched. ${problem}` };
    const { embeddings } = values.memory;
    if (!embeddings) return {};
    if (this.#semantic?.settings !== embeddings) this.#semantic = new SemanticSearch(embeddings, this.vectors);
    return { semantic: this.#semantic };
  }

  /** False only for a file that is plainly well formed and names no endpoint. The real parser judges the rest. */
  #mayMatter() {
    if (!existsSync(this.file)) return false;
    try {
      const text = readFileSync(this.file, 'utf8');
      const json = text
        .replace(/("(?:\\.|[^"\\])*")|\/\/.*|\/\*[^]*?\*\//g, '$1 ')
        .replace(/(?<=[^\s[{,])\s*,(?=\s*[\]}])/g, '');
      return JSON.parse(json.trim() || '{}').constructor !== Object || text.includes('embeddings');
    } catch {
      return true;
    }
  }
}
