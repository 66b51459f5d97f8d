import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import type { MeaningStatus } from '../../../shared/memory';
import type { Settings } from '../../../shared/settings';
import type { DataFolder } from '../../base/data-folder';
import type { SettingsFile } from '../../settings';
import { MODEL, modelStatus, ownModelFolder } from './model';
import type { SemanticSearch } from './semantic';

type MeaningSettings = Omit<Settings['memory'], 'agents'>;

/** A relative folder starts at the data folder, where the settings are. */
export const modelFolderOf = (data: DataFolder, { modelFolder }: MeaningSettings) =>
  modelFolder
    ? path.resolve(
        data.root,
        modelFolder.replace(/^~(?=[\\/])/, () => homedir()),
      )
    : ownModelFolder(data);

export function meaningStatus(data: DataFolder, settings: MeaningSettings): MeaningStatus {
  if (settings.embeddings) return { state: 'endpoint' };
  if (!settings.localModel) return { state: 'off' };
  const folder = modelFolderOf(data, settings);
  const status = modelStatus(folder);
  if (status.state === 'ready' || !settings.modelFolder) return status;
  const files = Object.keys(MODEL.files).join(' and ');
  return {
    state: 'unusable',
    canFetch: false,
    problem: `memory.modelFolder is ${folder}, which must hold the ${files} of ${MODEL.repository}.`,
  };
}

/** At most one is set. The last two are the local model's folder. */
interface Choice {
  problem?: string;
  endpoint?: SemanticSearch;
  ready?: string;
  missing?: string;
}

/** Follows what the settings say of recall by meaning. */
export class SemanticSetting {
  #settings: SettingsFile | undefined;
  #endpoint: SemanticSearch | undefined;

  constructor(
    private readonly data: DataFolder,
    private readonly vectors: string,
  ) {}

  async current(): Promise<Choice> {
    // The code that parses settings takes longer to load than a question to answer.
    if (!this.#mayMatter()) return this.#local({ localModel: true });
    const { SettingsFile } = await import('../../settings/settings');
    const { values, problem } = (this.#settings ??= new SettingsFile(this.data.settings));
    if (problem) return { problem };
    const { embeddings } = values.memory;
    if (!embeddings) return this.#local(values.memory);
    const { SemanticSearch } = await import('./semantic');
    if (this.#endpoint?.settings !== embeddings) this.#endpoint = new SemanticSearch(embeddings, this.vectors);
    return { endpoint: this.#endpoint };
  }

  #local(settings: MeaningSettings): Choice {
    const [status, folder] = [meaningStatus(this.data, settings), modelFolderOf(this.data, settings)];
    if (status.state === 'unusable') return { problem: status.problem };
    return status.state === 'off' ? {} : status.state === 'ready' ? { ready: folder } : { missing: folder };
  }

  /** False only for a file that is plainly well formed and says nothing of meaning. The real parser judges the rest. */
  #mayMatter() {
    if (!existsSync(this.data.settings)) return false;
    try {
      const text = readFileSync(this.data.settings, 'utf8');
      const json = text
        .replace(/("(?:\\.|[^"\\])*")|\/\/.*|\/\*[^]*?\*\//g, '$1 ')
        .replace(/(?<=[^\s[{,])\s*,(?=\s*[\]}])/g, '');
      return JSON.parse(json.trim() || '{}').constructor !== Object || /embeddings|localModel|modelFolder/.test(text);
    } catch {
      return true;
    }
  }
}
