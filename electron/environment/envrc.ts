import { readFileSync } from 'node:fs';
import path from 'node:path';
import { contains } from '../base/paths';
import { messageOf } from '../base/refusal';
import type { Environment } from '../base/variables';
import { runProgram } from '../process';
import { placesOf, PRELUDE, type Worktree } from './above-checkout';
import { findDirenv, LOAD_TIMEOUT_MS, nearestWith, unloaded } from './direnv';
import { loadEnvrc } from './load-envrc';
import { withOwnVariables } from './own-variables';
import { hookVariables } from './shell-hook';

const ALLOWED = /^Found RC allowed (true|0)$/m;
const DIFFERS =
  'The worktree’s .envrc is not the one that you have allowed, so it does not apply. To change that, run `direnv allow` there.';

/**
 * `env` as direnv would make it in `folder` of the user's checkout, or in the same folder of a worktree. There, an
 * `.envrc` that the user has allowed holds for as long as its content is the same.
 */
export async function withEnvrc(
  { env, login }: Record<'env' | 'login', Environment>,
  folder: string,
  worktree?: Worktree & { writeHook: () => string },
  signal?: AbortSignal,
): Promise<{ env: Environment; problem?: string }> {
  const inWorktree = (file: string) => (worktree ? path.join(worktree.own, path.relative(worktree.main, file)) : file);
  const home = nearestWith('.envrc', folder);
  const ownHome = worktree && nearestWith('.envrc', inWorktree(folder));
  const hasOwn = !!ownHome && contains(worktree.own, ownHome);
  const direnv = (home || hasOwn) && (await findDirenv(env));
  if (!direnv) return { env };
  const run = async (cwd: string, args: string[]) =>
    (await runProgram(direnv, args, { cwd, env, timeoutMs: LOAD_TIMEOUT_MS, signal })).output.toString();
  const apply = async (cwd: string, prelude?: string) => ({
    env: withOwnVariables(await loadEnvrc(direnv, { cwd, env, signal, prelude }), env, login),
  });
  const withNone = () => ({ env: withOwnVariables(unloaded(env), env, login) });

  try {
    const usersOwn = home && ALLOWED.test(await run(home, ['status'])) ? home : null;
    if (!hasOwn) return usersOwn ? await apply(usersOwn) : withNone();
    const status = await run(ownHome, ['status']);
    const [text, allowed] = [textIn(ownHome), ALLOWED.test(status)];
    const applyOwn = async () => {
      const loaded = await apply(ownHome, `${placesOf(worktree)}\n${PRELUDE}`);
      const bash = /^bash_path (.*)$/m.exec(status)?.[1] ?? '';
      return { env: { ...loaded.env, ...hookVariables(worktree.writeHook(), bash, worktree) } };
    };
    if (!home || inWorktree(home) !== ownHome || text !== textIn(home)) {
      return allowed ? await applyOwn() : { ...withNone(), problem: usersOwn ? DIFFERS : undefined };
    }
    // A copy follows the user's own. direnv allows one path with one content, so this also holds for its hook in a shell.
    if (allowed !== !!usersOwn) await run(ownHome, [usersOwn ? 'allow' : 'deny', '.']);
    return usersOwn ? await applyOwn() : withNone();
  } catch (error) {
    signal?.throwIfAborted();
    return { env, problem: `direnv could not load the .envrc. ${messageOf(error)}` };
  }
}

const textIn = (folder: string) => readFileSync(path.join(folder, '.envrc'), 'latin1');
