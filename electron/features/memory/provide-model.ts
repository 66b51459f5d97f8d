import type { DataFolder } from '../../base/data-folder';
import { Refusal } from '../../base/refusal';
import { SettingsFile } from '../../settings';
import { MODEL, modelStatus } from './model';
import { modelFolderOf } from './semantic-setting';
import { WorkerProcess } from './worker-process';

const TELL_EVERY_MS = 2000;

/** The folder of the model, once its hashes are checked. One that the settings name is only read. */
export async function provideModel(data: DataFolder, tell: (progress: string) => void): Promise<string> {
  const { values, problem } = new SettingsFile(data.settings);
  if (problem) throw new Refusal(problem);
  const folder = modelFolderOf(data, values.memory);
  if (values.memory.modelFolder) {
    const wrong = await (await import('./model/download')).wrongFiles(folder);
    if (wrong.length === 0) return folder;
    throw new Refusal(
      `memory.modelFolder is ${folder}, which has no intact ${wrong.join(' or ')} of ${MODEL.repository}.`,
    );
  }
  const worker = new WorkerProcess();
  const timer = setInterval(() => {
    const status = modelStatus(folder);
    if (status.state === 'fetching')
      tell(`Fetched ${Math.floor(status.done / 1e6)} of ${Math.round(status.total / 1e6)} MB.`);
  }, TELL_EVERY_MS);
  await worker.call('fetch', folder).finally(() => (clearInterval(timer), worker.stop()));
  return folder;
}
