import { readFileSync } from 'node:fs';
import path from 'node:path';
import which from 'which';
import { contains } from '../base/paths';
import { messageOf } from '../base/refusal';
import { without, type Environment } from '../base/variables';
import { runProgram } from '../process';
import { changed, DIRENV_STATE, LOAD_TIMEOUT_MS, nearestWith, unloaded } from './direnv';
import { smallText, traceLoad } from './envrc-inputs';
import { FOLDER_LIST, withOwnVariables } from './own-variables';

const DIFFERS =
  'The worktree’s .envrc is not the one that you have allowed, so it does not apply. To change that, run `direnv allow` there.';

const READS_ABOVE = /^[^#\n]*(\bsource_up|(\b(source|dotenv)\w*|(^|\s)\.) +["']?\.\.)/m;

export interface Worktree {
  /** The checkout that it was made from, and its own top. */
  main: string;
  own: string;
}

/**
 * `env` as direnv would make it in `folder` of the user's checkout, or in the same folder of a worktree. There, an
 * `.envrc` that the user has allowed holds for as long as its content is the same.
 */
export async function withEnvrc(
  { env, login }: Record<'env' | 'login', Environment>,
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
  const run = async (cwd: string, args: string[], given = env) =>
    (await runProgram(direnv, args, { cwd, env: given, timeoutMs: LOAD_TIMEOUT_MS, signal })).output.toString();
  const isAllowed = async (cwd: string) => /^Found RC allowed (true|0)$/m.test(await run(cwd, ['status']));
  const load = async (cwd: string, given: Environment): Promise<Environment> =>
    changed(given, await run(cwd, ['export', 'json'], given));
  const apply = async (cwd: string, given = env) => ({ env: withOwnVariables(await load(cwd, given), env, login) });
  const withNone = () => ({ env: withOwnVariables(unloaded(env), env, login) });

  try {
    const usersOwn = home && (await isAllowed(home)) ? home : null;
    if (!hasOwn) return usersOwn ? await apply(usersOwn) : withNone();
    const [text, allowed] = [textIn(ownHome), await isAllowed(ownHome)];
    if (!home || inWorktree(home) !== ownHome || text !== textIn(home)) {
      return allowed ? await apply(ownHome) : { ...withNone(), problem: usersOwn ? DIFFERS : undefined };
    }
    // A copy follows the user's own. direnv allows one path with one content, so this also holds for its hook in a shell.
    if (allowed !== !!usersOwn) await run(ownHome, [usersOwn ? 'allow' : 'deny', '.']);
    if (!usersOwn) return withNone();
    if (!READS_ABOVE.test(text)) return await apply(ownHome);
    // What lies above the checkout does not lie above the worktree.
    const alone: Environment = await load(ownHome, env).catch(() => ({}));
    const { loaded, paths } = await traceLoad(direnv, unloaded(env), home, signal);
    const above = paths.flatMap((file) => (contains(worktree.main, file) ? [] : (smallText(file) ?? [])));
    const namedAbove = new Set(above.join('\n').match(/\w+/g));
    const isOwn = (name: string) => name in alone && alone[name] !== unloaded(env)[name] && !namedAbove.has(name);
    return await apply(ownHome, outside(worktree.main, loaded, isOwn, unloaded(env)));
  } catch (error) {
    signal?.throwIfAborted();
    return { env, problem: `direnv could not load the .envrc. ${messageOf(error)}` };
  }
}

/**
 * `loaded` without the values, or the folders of a list, that lead into the main checkout, and without the variables
 * that the `.envrc` gives by itself, which may depend on its folder or branch. Those are as in `clean`.
 */
function outside(root: string, loaded: Environment, isOwn: (name: string) => boolean, clean: Environment): Environment {
  const leadsIn = (value: string) => `${value}${path.sep}`.includes(`${root}${path.sep}`);
  const entries = Object.entries(without(loaded, DIRENV_STATE)).flatMap(([name, value]) => {
    const parts = FOLDER_LIST.test(name) ? value.split(path.delimiter) : [value];
    const rest = value === clean[name] ? parts : parts.filter((part) => !leadsIn(part));
    const isGiven = isOwn(name) && !(FOLDER_LIST.test(name) && name in clean);
    const kept = rest.length > 0 && !isGiven ? rest.join(path.delimiter) : clean[name];
    return kept === undefined ? [] : [[name, kept]];
  });
  return Object.fromEntries(entries);
}

const textIn = (folder: string) => readFileSync(path.join(folder, '.envrc'), 'latin1');
