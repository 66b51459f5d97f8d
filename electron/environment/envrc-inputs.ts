// An `.envrc` in a worktree needs the ignored files that it uses in the main checkout. direnv does not see a plain
// `source` or `cat`, and a name can be computed, so bash's own trace of a load tells which those are.
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import which from 'which';
import { targetStatOf, toBytes } from '../base/byte-paths';
import { contains } from '../base/paths';
import { readPart } from '../base/read-part';
import { inTemporaryFolder } from '../base/temporary-folder';
import type { Environment } from '../base/variables';
import { collect, Failure, startProgram } from '../process';
import { Markers } from '../snapshots';
import { changed, LOAD_TIMEOUT_MS, nearestWith, unloaded, watchedBy } from './direnv';

const MOST_INPUT_BYTES = 1 << 20;
const MOST_TRACE_LENGTH = 16 << 20;

/**
 * Each command is traced after its folder and its source, which alone has its redirections. A descriptor of its own
 * keeps the trace out of what a script captures.
 */
const START_TRACE = "unset BASH_ENV\nexec 19>&2\nBASH_XTRACEFD=19\nPS4=$'+\\036$PWD\\037$BASH_COMMAND\\037'\nset -x\n";
const WORD = /(?:'[^']*'|\\.|[^\s'\\])+/g;
const REDIRECTED = /(?<!<)<\s*((?:\$\(pwd\)|[^\s`;|&<>()])+)/g;
/** The redirection of a loop or another block is in no trace. */
const AFTER_BLOCK = /(?:\b(?:done|fi|esac)|\})\s*<.*/g;
const VARIABLE = /\$\{(\w+)[^}]*\}|\$(\w+)|\$\(pwd\)/;
const NAME_PART = /^[\w.-]{1,64}$/;
const COMPARES = ['[', '[[', 'test', 'case'];
const MOST_NAMES = 2000;

/** The text of a small file, as settings are. */
export function smallText(file: string): string | null {
  const stats = targetStatOf(file);
  const text = stats?.isFile() && stats.size <= MOST_INPUT_BYTES ? readPart(file, 0, stats.size) : null;
  return text?.includes('\0') ? null : text;
}

/** Loads the `.envrc` of `cwd`, and gives every path that it may have read. */
export function traceLoad(direnv: string, clean: Environment, cwd: string, signal?: AbortSignal) {
  return inTemporaryFolder(async (folder) => {
    // A first-level bash takes a socket for a remote login, and then reads `.bashrc` in place of `BASH_ENV`.
    const env = { ...clean, SHLVL: '1', BASH_ENV: path.join(folder, 'trace.sh') };
    await writeFile(env.BASH_ENV, START_TRACE);
    const program = startProgram(direnv, ['export', 'json'], { cwd, env, timeoutMs: LOAD_TIMEOUT_MS, signal });
    let trace = '';
    program.child.stderr.on('data', (text) => (trace += trace.length < MOST_TRACE_LENGTH ? text : ''));
    const loaded = await collect(program).then(
      ({ output }) => changed(clean, output.toString()),
      (error: unknown) => {
        // The load in the worktree reports what is wrong.
        if (error instanceof Failure) return clean;
        throw error;
      },
    );
    return { loaded, paths: [...new Set([...watchedBy(loaded), ...pathsIn(trace, clean)])] };
  });
}

/** Every name that `name` can stand for. */
function expand(name: string, valuesOf: (variable: string) => string[]): string[] {
  const found = VARIABLE.exec(name);
  if (!found) return [name];
  const [start, rest] = [name.slice(0, found.index), expand(name.slice(found.index + found[0].length), valuesOf)];
  return valuesOf(found[1] ?? found[2] ?? 'PWD')
    .slice(0, MOST_NAMES / rest.length)
    .flatMap((value) => rest.map((end) => start + value + end));
}

/** Every argument, every assigned value and every redirected input, as a path. */
function pathsIn(trace: string, env: Environment): string[] {
  const values = new Map(Object.entries(env).map(([name, value]) => [name, [value]]));
  const [found, given, scripts] = [new Set<string>(), new Set<string>(), new Map<string, string>()];
  const addRedirected = (code: string, folder: string) => {
    // No trace shows what a function's argument or `read` puts in a variable, so that may be any word given so far.
    const valuesOf = (name: string) => (name === 'PWD' ? [folder] : (values.get(name) ?? [...given]));
    for (const [, name] of code.matchAll(REDIRECTED))
      for (const one of expand(name!.replace(/["']/g, ''), valuesOf)) found.add(path.resolve(folder, one));
  };
  for (const entry of trace.split('\x1e').slice(1)) {
    const [folder = '', source = '', command = ''] = entry.split('\x1f');
    const words = (command.match(WORD) ?? []).map((word) => word.replace(/'([^']*)'|\\(.)/g, '$1$2'));
    const [program = '', ...args] = words;
    const assigned = words.flatMap((word) => (word.includes('=') ? [word.split(/=(.*)/s)] : []));
    for (const name of [...words, ...assigned.map(([, value]) => value!)]) found.add(path.resolve(folder, name));
    addRedirected(source, folder);
    for (const [name, value] of assigned) values.set(name!, [value!]);
    if (program === 'for') values.set(args[0]!, args.slice(2));
    else if (!COMPARES.includes(program)) for (const word of args) if (NAME_PART.test(word)) given.add(word);
    if (args[0] && ['.', 'source'].includes(program)) scripts.set(path.resolve(folder, args[0]), folder);
  }
  for (const [script, folder] of scripts) {
    const blocks = (smallText(script) ?? '').replace(/(^|\s)#.*/g, '').match(AFTER_BLOCK) ?? [];
    addRedirected(blocks.join('\n'), folder);
  }
  return [...found];
}

/**
 * The files of the checkout at `root` that the allowed `.envrc` of `folder` uses, apart from direnv's own cache and what
 * a tool has installed.
 */
export async function envrcInputs(env: Environment, root: string, folder: string, signal: AbortSignal) {
  const home = nearestWith('.envrc', folder);
  const direnv = home && (await which('direnv', { path: env.PATH, nothrow: true }));
  if (!direnv) return [];
  const { paths } = await traceLoad(direnv, unloaded(env), home, signal);
  const markers = new Markers(root);
  return paths
    .filter((file) => contains(root, file) && smallText(file) !== null)
    .map((file) => path.relative(root, file).replaceAll(path.sep, '/'))
    .filter((file) => !file.split('/').includes('.direnv') && !markers.covers(toBytes(file)));
}
