// A worktree's `.envrc` is held against its load in the main checkout, which tells what to copy and what to expect.
import path from 'node:path';
import { listAll } from '../../shared/words';
import { targetStatOf, toBytes } from '../base/byte-paths';
import { contains } from '../base/paths';
import { readPart } from '../base/read-part';
import { without, type Environment } from '../base/variables';
import { Markers } from '../snapshots';
import { hasStandIn, type Worktree } from './above-checkout';
import { diffOf, DIRENV_STATE, findDirenv, nearestWith, unloaded } from './direnv';
import { traceEnvrc, type Command } from './envrc-trace';
import { withOwnVariables } from './own-variables';

export interface MainLoad {
  env: Environment;
  /** The variables that it gave a value. */
  names: string[];
  /** The checkout's files that it reads, watches or names in a variable, and does not write. */
  inputs: string[];
  /** Why a worktree may get wrong values, and not just its own. Empty if nothing speaks for that. */
  doubt: string;
}

const MOST_INPUT_BYTES = 1 << 20;
/** These name a file without reading it. */
const NO_READERS =
  /^(\[\[?|test|case|for|echo|printf|local|declare|export|chmod|chown|touch|ls|stat|rm|basename|dirname|realpath|readlink|\w+\+?=.*)$/s;
/** Comments and strings are matched too, so that no `>` in them is. */
const WRITTEN = /(?:^|\s)#.*|"[^"\n]*"|'[^'\n]*'|(?<!>)>\|? *["']?(?:\$\{?PWD\}?"?\/)?([\w./-]+)/g;
const FILE_TEST = /^(! )?-[defhLrswx] /;
const UPWARDS = /(^|[\s/'"=])\.\.($|[\s/'"])/;

function smallTextIn(file: string): string | null {
  const stats = targetStatOf(file);
  const text = stats?.isFile() && stats.size <= MOST_INPUT_BYTES ? readPart(file, 0, stats.size) : null;
  return text?.includes('\0') ? null : text;
}

const wordsOf = ({ program, args }: Command) => [program, ...args].map((word) => word.replace(/^[\w-]+=/, ''));
/** What a function does with its own arguments is in the trace too. */
const readBy = (command: Command) =>
  command.isFunction || NO_READERS.test(command.program)
    ? []
    : wordsOf(command).map((word) => path.resolve(command.folder, word));

/** The files that the code makes with `>`. It may do so only once, so no trace need show that. */
function writtenBy(commands: Command[]): Set<string> {
  const scripts = new Set(commands.flatMap(({ script }) => script ?? []));
  return new Set(
    [...scripts].flatMap((script) =>
      [...(smallTextIn(script) ?? '').matchAll(WRITTEN)].flatMap(([, name]) =>
        name ? path.resolve(path.dirname(script), name) : [],
      ),
    ),
  );
}

/** Whether a command of the user's may go above `root` by a way that leads elsewhere from a worktree. */
function mayStray(root: string, command: Command): boolean {
  const { folder, program, args, script } = command;
  if (!script || !contains(root, folder)) return false;
  const isAbove = (file: string) => !contains(root, file) && contains(path.dirname(root), file);
  // As `${PWD%/*}` gives. A list such as PATH was inherited.
  const isWhole = (word: string) => path.isAbsolute(word) && !UPWARDS.test(word) && !word.includes(path.delimiter);
  if (wordsOf(command).filter(isWhole).some(isAbove)) return true;
  if (hasStandIn(program)) return false;
  const runsScriptUpwards = readBy(command).some(
    (file) => contains(root, file) && UPWARDS.test(smallTextIn(file) ?? ''),
  );
  const opens = (program === '[[' && FILE_TEST.test(args.join(' '))) || readBy(command).length > 0;
  return (
    runsScriptUpwards ||
    (opens && wordsOf(command).some((word) => UPWARDS.test(word) && !contains(root, path.resolve(folder, word))))
  );
}

/** Loads the `.envrc` of `folder` in the checkout at `root`. Null if there is none, or no direnv. */
export async function loadInMain(
  { env, login }: Record<'env' | 'login', Environment>,
  root: string,
  folder: string,
  signal?: AbortSignal,
): Promise<MainLoad | null> {
  const home = nearestWith('.envrc', folder);
  const direnv = home && (await findDirenv(env));
  if (!direnv) return null;
  const clean = unloaded(env);
  const { loaded, commands } = await traceEnvrc(direnv, { cwd: home, env: clean, signal });
  const names = Object.keys(without(loaded, DIRENV_STATE)).filter((name) => loaded[name] !== clean[name]);
  const nameOf = (file: string) => path.relative(root, file).replaceAll(path.sep, '/');
  const markers = new Markers(root);
  // direnv's cache, and what a tool has installed, hold the checkout's own path.
  const used = [...new Set([...names.map((name) => path.resolve(home, loaded[name]!)), ...commands.flatMap(readBy)])]
    .filter((file) => contains(root, file) && smallTextIn(file) !== null)
    .filter((file) => !nameOf(file).split('/').includes('.direnv') && !markers.covers(toBytes(nameOf(file))));
  const written = writtenBy(commands);
  const made = used.find((file) => written.has(file));
  const tied = used.find((file) => smallTextIn(file)?.includes(toBytes(root)));
  const doubts = [
    commands.some((one) => mayStray(root, one)) &&
      'It may read above the checkout by a way that leads elsewhere from here.',
    made && `It writes ${nameOf(made)}, so that is copied only if .worktreeinclude lists it.`,
    tied && !written.has(tied) && `It reads ${nameOf(tied)}, which names the main checkout.`,
  ];
  return {
    env: withOwnVariables(loaded, env, login),
    names,
    inputs: used.filter((file) => !written.has(file)).map(nameOf),
    doubt: doubts.filter(Boolean).join(' '),
  };
}

/** A warning that names the variables of which a worktree's `env` may have the wrong value. It holds no value. */
export function compareWithMain(load: MainLoad, env: Environment, { main, own }: Worktree): string | undefined {
  const given = load.names.filter((name) => load.env[name]).sort();
  const missing = given.filter((name) => !env[name]);
  const changed = new Set([...given, ...Object.keys(without(diffOf(env).n, DIRENV_STATE))]);
  const differs = (name: string) => env[name] && env[name] !== load.env[name]?.replaceAll(main, own);
  const differing = load.doubt ? [...changed].filter(differs) : [];
  const sentences = [
    missing.length > 0 && `The .envrc sets ${listAll(missing)} in the main checkout, but not in this worktree.`,
    differing.length > 0 && `The .envrc may have given this worktree a wrong value for ${listAll(differing)}.`,
  ].filter(Boolean);
  return sentences.length > 0 ? [...sentences, load.doubt].join(' ').trim() : undefined;
}
