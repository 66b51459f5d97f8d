// Which model recalls by meaning, and whether its files are here.
import { existsSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import type { ModelStatus } from '../../../../shared/memory';
import type { DataFolder } from '../../../base/data-folder';
import { stampOf } from '../../../base/paths';

export interface ModelFiles {
  repository: string;
  revision: string;
  files: Record<string, { bytes: number; sha256: string }>;
}

/** The limits in `meaning.ts` hold for these weights alone, so no others are loaded. */
export const MODEL = {
  repository: 'ibm-granite/granite-embedding-small-english-r2',
  revision: '2ab6fa8ea2d674564defd37171ae19079b864b33',
  files: {
    'tokenizer.json': { bytes: 3_583_228, sha256: '6c8aaa9a542084f2457eab775d4eeb51f92a70c0fd9de28d5edb0ddec3c08d30' },
    'model.safetensors': {
      bytes: 95_332_048,
      sha256: 'dcbfaf2ee50d358763cbc0c08e5b045ecbf6aeb02dc0e86ffb910029bf9ebb5f',
    },
  },
} satisfies ModelFiles;

export const WIDTH = 384;

/** A download writes to this file as it goes, and the cause to the other if it fails. */
export const PARTIAL_FILE = 'download.part';
export const PROBLEM_FILE = 'problem.txt';
/** A download that has written nothing for this long is dead. */
export const STALLED_MS = 60_000;
const RETRY_MS = 10 * 60_000;

export const ownModelFolder = ({ models }: DataFolder) => path.join(models, path.basename(MODEL.repository));

function stat(folder: string, name: string) {
  // A setting may name a file in place of the folder, and a look inside that throws.
  const file = path.join(folder, name);
  return existsSync(file) ? statSync(file, { throwIfNoEntry: false }) : undefined;
}

const isNewerThan = (ms: number, folder: string, name: string) => Date.now() - (stat(folder, name)?.mtimeMs ?? 0) < ms;

/** Read from the folder alone, since any process may be the one that downloads. */
export function modelStatus(folder: string, model: ModelFiles = MODEL): ModelStatus {
  const whole = Object.entries(model.files).filter(([name, { bytes }]) => stat(folder, name)?.size === bytes);
  if (whole.length === Object.keys(model.files).length) return { state: 'ready' };
  const total = Object.values(model.files).reduce((sum, { bytes }) => sum + bytes, 0);
  if (!isNewerThan(STALLED_MS, folder, PARTIAL_FILE)) {
    const problem = stat(folder, PROBLEM_FILE) ? readFileSync(path.join(folder, PROBLEM_FILE), 'utf8') : null;
    return { state: 'missing', total, problem };
  }
  const begun = stat(folder, PARTIAL_FILE)?.size ?? 0;
  return { state: 'fetching', total, done: whole.reduce((sum, [, { bytes }]) => sum + bytes, begun) };
}

/** Changes whenever one of the model's files does. */
export const modelStamp = (folder: string) =>
  Object.keys(MODEL.files)
    .map((name) => stampOf(path.join(folder, name)))
    .join();

export const isOffline = (env: NodeJS.ProcessEnv) => /^(1|on|true|yes)$/i.test(env.HF_HUB_OFFLINE ?? '');

/** Whether to start a download that nobody has asked for. */
export const isFetchDue = (folder: string, env: NodeJS.ProcessEnv) =>
  !isOffline(env) && modelStatus(folder).state === 'missing' && !isNewerThan(RETRY_MS, folder, PROBLEM_FILE);
