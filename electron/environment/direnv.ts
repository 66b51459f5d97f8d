import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { inflateSync } from 'node:zlib';
import { z } from 'zod';
import { targetStatOf } from '../base/byte-paths';
import { nearestFolder } from '../base/paths';
import { Refusal } from '../base/refusal';
import { without, type Environment } from '../base/variables';

export const DIRENV_STATE = /^DIRENV_(DIR|FILE|DIFF|WATCHES)$/;
const MAX_DIFF_BYTES = 16 << 20;

/** What direnv notes for its own unloading: the previous and the new value of each variable that it changed. */
const diffSchema = z.object({ p: z.record(z.string(), z.string()), n: z.record(z.string(), z.string()) });

/** `env` as it would be in `folders`: what direnv has loaded stays only if it would load the same file in one of them. */
export function withDirenvOf(env: Environment, folders: string[]): Environment {
  if (!env.DIRENV_DIFF) return env;
  const loaded = env.DIRENV_FILE ?? path.join(env.DIRENV_DIR?.slice(1) ?? '', '.envrc');
  const home = existsSync(loaded) && realpathSync(path.dirname(loaded));
  if (folders.some((folder) => nearestWith(path.basename(loaded), folder) === home)) return env;

  const { p: previous, n: next } = readDiff(env.DIRENV_DIFF);
  const untouched = Object.entries(env).filter(([name]) => !Object.hasOwn(next, name));
  return without({ ...previous, ...Object.fromEntries(untouched) }, DIRENV_STATE);
}

export function nearestWith(name: string, folder: string): string | null {
  const found = nearestFolder(folder, (one) => !!targetStatOf(path.join(one, name))?.isFile());
  return found ? realpathSync(found) : null;
}

function readDiff(encoded: string) {
  try {
    const text = inflateSync(Buffer.from(encoded, 'base64url'), { maxOutputLength: MAX_DIFF_BYTES }).toString();
    return diffSchema.parse(JSON.parse(text));
  } catch {
    throw new Refusal(
      'DIRENV_DIFF cannot be read, so Turnwise cannot tell which variables belong to another project. Use a new terminal.',
    );
  }
}
