// The state that direnv keeps in an environment, by which it unloads an `.envrc` again.
import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { deflateSync, inflateSync } from 'node:zlib';
import which from 'which';
import { z } from 'zod';
import { targetStatOf } from '../base/byte-paths';
import { nearestFolder } from '../base/paths';
import { Refusal } from '../base/refusal';
import { without, type Environment } from '../base/variables';

export const DIRENV_STATE = /^DIRENV_(DIR|FILE|DIFF|WATCHES)$/;
/** An `.envrc` may build a Nix shell. */
export const LOAD_TIMEOUT_MS = 10 * 60_000;
const MAX_STATE_BYTES = 16 << 20;

const changesSchema = z.record(z.string(), z.string().nullable());
/** The previous and the new value of each variable that direnv changed. */
const diffSchema = z.object({ p: z.record(z.string(), z.string()), n: z.record(z.string(), z.string()) });

export const findDirenv = (env: Environment) => which('direnv', { path: env.PATH, nothrow: true });

/** `env` as it would be in `folders`: what direnv has loaded stays only if it would load the same file in one of them. */
export function withDirenvOf(given: Environment, folders: string[]): Environment {
  // These lead a shell's hook above one session's worktree.
  const env = given.TURNWISE_DIRENV ? without(given, /^(TURNWISE_DIRENV|DIRENV_BASH)$/) : given;
  if (!env.DIRENV_DIFF) return env;
  const loaded = env.DIRENV_FILE ?? path.join(env.DIRENV_DIR?.slice(1) ?? '', '.envrc');
  const home = existsSync(loaded) && realpathSync(path.dirname(loaded));
  return folders.some((folder) => nearestWith(path.basename(loaded), folder) === home) ? env : unloaded(env);
}

/** `env` after what `direnv export json` has printed. */
export function changed(env: Environment, exported: string): Environment {
  const entries = Object.entries({ ...env, ...changesSchema.parse(JSON.parse(exported || '{}')) });
  return Object.fromEntries(entries.flatMap(([name, value]) => (value === null ? [] : [[name, value]])));
}

export function unloaded(env: Environment): Environment {
  if (!env.DIRENV_DIFF) return env;
  const { p: previous, n: next } = diffOf(env);
  const untouched = Object.entries(env).filter(([name]) => !Object.hasOwn(next, name));
  return without({ ...previous, ...Object.fromEntries(untouched) }, DIRENV_STATE);
}

export const diffOf = ({ DIRENV_DIFF }: Environment) =>
  DIRENV_DIFF ? decode('DIRENV_DIFF', DIRENV_DIFF, diffSchema) : { p: {}, n: {} };

/** `env` with the record by which direnv takes it back to `clean`. */
export function unloadingTo(clean: Environment, env: Environment): Environment {
  const apart = (one: Environment, other: Environment) =>
    Object.fromEntries(Object.entries(one).filter(([name, value]) => other[name] !== value && name !== 'DIRENV_DIFF'));
  const packed = deflateSync(JSON.stringify({ p: apart(clean, env), n: apart(env, clean) }));
  // direnv needs the padding, which Node's `base64url` leaves out.
  return { ...env, DIRENV_DIFF: packed.toString('base64').replaceAll('+', '-').replaceAll('/', '_') };
}

export function nearestWith(name: string, folder: string): string | null {
  const found = nearestFolder(folder, (one) => !!targetStatOf(path.join(one, name))?.isFile());
  return found ? realpathSync(found) : null;
}

function decode<T>(name: string, encoded: string, schema: z.ZodType<T>): T {
  try {
    const text = inflateSync(Buffer.from(encoded, 'base64url'), { maxOutputLength: MAX_STATE_BYTES }).toString();
    return schema.parse(JSON.parse(text));
  } catch {
    throw new Refusal(
      `${name} cannot be read, so Turnwise cannot tell which variables belong to another project. Use a new terminal.`,
    );
  }
}
