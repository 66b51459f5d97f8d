// An `.envrc` in a worktree needs the ignored files that it uses in the main checkout. direnv does not see a plain
// `source` or `cat`, and a name can be computed, so bash's own trace of a load tells which those are.
import path from 'node:path';
import which from 'which';
import { shellQuote } from '../../shared/shell-quote';
import { targetStatOf, toBytes } from '../base/byte-paths';
import { contains } from '../base/paths';
import { readPart } from '../base/read-part';
import type { Environment } from '../base/variables';
import { Failure } from '../process';
import { Markers } from '../snapshots';
import { nearestWith, unloaded } from './direnv';
import { loadEnvrc } from './load-envrc';

const MOST_INPUT_BYTES = 1 << 20;
const MOST_TRACE_LENGTH = 16 << 20;

const REDIRECTED = '(^|[^<])<[[:space:]]*(([$][(]pwd[)]|[$][{][^}`(]*[}]|"[^"`()]*"|[^[:space:]`;|&<>()])+)(.*)';
const AFTER_BLOCK = '(done|fi|esac|[}])[[:space:]]*[0-9]?<';

/**
 * No trace shows a redirection. So before a command with one, its name is expanded as the argument of `:`. That of a
 * loop is in no command either, and is looked up in the source as soon as a file has become the input.
 * `turnwise_busy` keeps this trap from running for its own subshells, which inherit it, without end.
 */
const BEFORE_COMMAND = `if [[ \${turnwise_line=$LINENO} && ! \${turnwise_busy-} ]]; then
  turnwise_busy=1 turnwise_code=$BASH_COMMAND
  if [[ -f /dev/fd/0 || -f /dev/fd/3 ]]; then turnwise_block=$((turnwise_block + 1)); else turnwise_block=0; fi
  if [[ $turnwise_code == *'<'* || $turnwise_block == 1 ]]; then (
    set +eux
    turnwise_form=${shellQuote(REDIRECTED)}
    [[ $turnwise_block != 1 ]] ||
      turnwise_code+=" $(tail -n "+$turnwise_line" "$BASH_SOURCE" | sed -E 's/(^|[[:space:]])#.*//' | grep -Eo ${shellQuote(`${AFTER_BLOCK}.*`)} | head -n 1)"
    while [[ $turnwise_code =~ $turnwise_form ]]; do
      turnwise_code=\${BASH_REMATCH[4]} turnwise_name=\${BASH_REMATCH[2]//\\"/}
      (eval "set -x; : \\"\${turnwise_name//\\'/}\\"")
    done
  ) < /dev/null 2> /dev/null || :; fi
  unset turnwise_busy turnwise_line
fi`;

/** Each command is traced after its folder and function. A descriptor of its own keeps that out of what a script captures. */
const START_TRACE = `exec 19>&2; BASH_XTRACEFD=19; PS4=$'+\\036$PWD\\037\${FUNCNAME-}\\037'; turnwise_block=0
  trap ${shellQuote(BEFORE_COMMAND)} DEBUG; set -Tx`;

const WORD = /(?:'[^']*'|\\.|[^\s'\\])+/g;
/** These name a file without reading it. */
const NO_READERS =
  /^(\[\[?|test|case|for|echo|printf|local|declare|export|chmod|chown|touch|ls|stat|rm|basename|dirname|realpath|readlink)$/;

function isSmallText(file: string): boolean {
  const stats = targetStatOf(file);
  const text = stats?.isFile() && stats.size <= MOST_INPUT_BYTES ? readPart(file, 0, stats.size) : null;
  return text !== null && !text.includes('\0');
}

/** The arguments of the programs that may read them, as paths. What a function does with its own is in the trace too. */
function pathsIn(trace: string): string[] {
  const entries = [...new Set(trace.split('\x1e').slice(1))].map((entry) => entry.split('\x1f'));
  const functions = new Set(entries.map(([, name]) => name).filter((name) => name !== 'source'));
  return entries.flatMap(([folder = '', , command = '']) => {
    const [program = '', ...args] = (command.match(WORD) ?? []).map((word) => word.replace(/'([^']*)'|\\(.)/g, '$1$2'));
    if (NO_READERS.test(program) || functions.has(program) || /^\w+\+?=/.test(program)) return [];
    return [program, ...args].map((word) => path.resolve(folder, word.replace(/^-[\w-]+=/, '')));
  });
}

/**
 * The files of the checkout at `root` that the allowed `.envrc` of `folder` reads, watches or names in a variable, apart
 * from direnv's own cache and what a tool has installed.
 */
export async function envrcInputs(env: Environment, root: string, folder: string, signal: AbortSignal) {
  const home = nearestWith('.envrc', folder);
  const direnv = home && (await which('direnv', { path: env.PATH, nothrow: true }));
  if (!direnv) return [];
  let trace = '';
  const onStderr = (text: Buffer) => void (trace += trace.length < MOST_TRACE_LENGTH ? text : '');
  const clean = unloaded(env);
  const loaded = await loadEnvrc(direnv, { cwd: home, env: clean, signal, prelude: START_TRACE, onStderr }).catch(
    (error: unknown) => {
      // The load in the worktree reports what is wrong.
      if (error instanceof Failure) return clean;
      throw error;
    },
  );
  const named = Object.entries(loaded).flatMap(([name, value]) =>
    value === clean[name] ? [] : path.resolve(home, value),
  );
  const markers = new Markers(root);
  return [...new Set([...named, ...pathsIn(trace)])]
    .filter((file) => contains(root, file) && isSmallText(file))
    .map((file) => path.relative(root, file).replaceAll(path.sep, '/'))
    .filter((file) => !file.split('/').includes('.direnv') && !markers.covers(toBytes(file)));
}
