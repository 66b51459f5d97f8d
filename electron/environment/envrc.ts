import { readFileSync } from 'node:fs';
import path from 'node:path';
import which from 'which';
import { z } from 'zod';
import { contains } from '../base/paths';
import { messageOf } from '../base/refusal';
import type { Environment } from '../base/variables';
import { runProgram } from '../process';
import { nearestWith } from './direnv';

/** An `.envrc` may build a Nix shell. */
const TIMEOUT_MS = 10 * 60_000;

const changesSchema = z.record(z.string(), z.string().nullable());

interface Worktree {
  /** The checkout that it was made from, and its own top. */
  main: string;
  own: string;
}

/**
 * `env` as direnv would make it in `folder` of the user's checkout, or in the same folder of a worktree. There, an
 * `.envrc` that the user has allowed holds for as long as its content is the same.
 */
export async function withEnvrc(
  env: Environment,
  folder: string,
  worktree?: Worktree,
  signal?: AbortSignal,
): Promise<{ env: Environment; problem?: string }> {
  const inWorktree = (file: string) => (worktree ? path.join(worktree.own, path.relative(worktree.main, file)) : file);
  const home = nearestWith('.envrc', folder);
  const ownHome = worktree && nearestWith('.envrc', inWorktree(folder));
  const hasOwn = !!ownHome && contains(worktree.own, ownHome);
  const direnv = (home || hasOwn) && (await which('direnv', { path: env.PATH, nothrow: true }));
  if (!direnv) return { env };
  const run = async (cwd: string, ...args: string[]) =>
    (await runProgram(direnv, args, { cwd, env, timeoutMs: TIMEOUT_MS, signal })).output.toString();
  const isAllowed = async (cwd: string) => /^Found RC allowed (true|0)$/m.test(await run(cwd, 'status'));

  try {
    const source = hasOwn ? ownHome : home!;
    if (!(await isAllowed(source))) {
      const isCopy = hasOwn && home && inWorktree(home) === ownHome && sameFile(home, ownHome);
      if (!isCopy || !(await isAllowed(home))) return { env };
      // direnv allows one path with one content, so this also holds for its hook in the session's shells.
      await run(source, 'allow', '.');
    }
    const changes = changesSchema.parse(JSON.parse((await run(source, 'export', 'json')) || '{}'));
    const entries = Object.entries({ ...env, ...changes });
    return { env: Object.fromEntries(entries.flatMap(([name, value]) => (value === null ? [] : [[name, value]]))) };
  } catch (error) {
    signal?.throwIfAborted();
    return { env, problem: `direnv could not load the .envrc. ${messageOf(error)}` };
  }
}

const sameFile = (one: string, other: string) =>
  readFileSync(path.join(one, '.envrc')).equals(readFileSync(path.join(other, '.envrc')));
