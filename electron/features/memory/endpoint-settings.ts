import type { Endpoint } from '../../../shared/memory';
import { settingsFile } from '../../../shared/settings';
import { Refusal } from '../../base/refusal';
import type { SettingsFile } from '../../settings';

const PATH = ['memory', 'embeddings'];

export function readEndpoint(settings: SettingsFile): Endpoint & { hasKey: boolean } {
  const { url = '', model = '', apiKey } = settings.values.memory.embeddings ?? {};
  return { url, model, hasKey: !!apiKey };
}

/** Changes the address and the model, and nothing else of the endpoint. With neither, it is removed. */
export function saveEndpoint(settings: SettingsFile, { url, model }: Endpoint): void {
  const saved = settings.values.memory.embeddings;
  if (!url && !model) {
    if (saved?.apiKey)
      throw new Refusal(
        `That would delete the endpoint's key. Remove \`memory.embeddings\` from ${settings.file} instead.`,
      );
    if (saved) settings.edit([{ path: PATH, value: undefined }]);
    return;
  }
  if (!url || !model) throw new Refusal('Recall by meaning needs both an address and a model.');
  const { error } = settingsFile.safeParse({ memory: { embeddings: { url, model } } });
  if (error) throw new Refusal(error.issues[0]!.message);
  settings.edit([
    { path: [...PATH, 'url'], value: url },
    { path: [...PATH, 'model'], value: model },
  ]);
}
