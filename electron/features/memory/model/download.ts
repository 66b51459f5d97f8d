import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { EnvHttpProxyAgent, fetch } from 'undici';
import { digestOf } from '../../../base/digest';
import { tryLock } from '../../../base/file-lock';
import { messageOf, Refusal } from '../../../base/refusal';
import { isOffline, MODEL, PARTIAL_FILE, PROBLEM_FILE, STALLED_MS, type ModelFiles } from './files';

const LOOK_EVERY_MS = 200;

/** The files of a model that a folder lacks, or has with other content. */
export async function wrongFiles(folder: string, { files }: ModelFiles = MODEL): Promise<string[]> {
  const wrong = [];
  for (const [name, { sha256 }] of Object.entries(files)) {
    const file = path.join(folder, name);
    if (!existsSync(file) || (await digestOf(file)) !== sha256) wrong.push(name);
  }
  return wrong;
}

/** Fetches what the folder lacks, one process at a time. A file gets its name only once its hash is right. */
export async function fetchModel(folder: string, env: NodeJS.ProcessEnv, model: ModelFiles = MODEL): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  let unlock;
  while (!(unlock = tryLock(`${folder}.lock`))) await sleep(LOOK_EVERY_MS);
  try {
    // An interrupted download may have left it.
    await rm(path.join(folder, PARTIAL_FILE), { force: true });
    const wanted = await wrongFiles(folder, model);
    if (wanted.length > 0) await download(folder, wanted, env, model);
  } finally {
    unlock();
  }
}

async function download(folder: string, wanted: string[], env: NodeJS.ProcessEnv, model: ModelFiles) {
  if (isOffline(env)) throw new Refusal('The model cannot be fetched while HF_HUB_OFFLINE is set.');
  const variable = (name: string) => env[name.toLowerCase()] ?? env[name] ?? '';
  // As for curl and git, a proxy needs no scheme.
  const proxy = (name: string) => variable(name).replace(/^(?!\w+:\/\/|$)/, 'http://');
  const hub = (env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  const partial = path.join(folder, PARTIAL_FILE);
  let dispatcher;
  try {
    dispatcher = new EnvHttpProxyAgent({
      httpProxy: proxy('HTTP_PROXY'),
      httpsProxy: proxy('HTTPS_PROXY'),
      noProxy: variable('NO_PROXY'),
      headersTimeout: STALLED_MS,
      bodyTimeout: STALLED_MS,
    });
    for (const name of wanted) {
      await Promise.all([writeFile(partial, ''), rm(path.join(folder, name), { force: true })]);
      const response = await fetch(`${hub}/${model.repository}/resolve/${model.revision}/${name}`, { dispatcher });
      if (!response.ok || !response.body) throw new Error(`it answered with status ${response.status}`);
      await pipeline(response.body, createWriteStream(partial, { flush: true }));
      if ((await digestOf(partial)) !== model.files[name]!.sha256) throw new Error(`its ${name} has the wrong hash`);
      await rename(partial, path.join(folder, name));
    }
    await rm(path.join(folder, PROBLEM_FILE), { force: true });
  } catch (error) {
    const cause = messageOf((error as Error).cause ?? error).replace(/\.$/, '');
    const problem = `The model could not be fetched from ${hub.replace(/^.*(\/\/|@)/, '')}: ${cause}.`;
    await writeFile(path.join(folder, PROBLEM_FILE), problem).catch(() => {});
    throw new Refusal(problem);
  } finally {
    await Promise.all([rm(partial, { force: true }), dispatcher?.destroy()]);
  }
}
