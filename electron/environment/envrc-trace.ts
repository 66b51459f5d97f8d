// direnv does not see a plain `source` or `cat`, and a name can be computed. Bash's own trace tells what an `.envrc` uses.
import path from 'node:path';
import { shellQuote } from '../../shared/shell-quote';
import { Failure } from '../process';
import { loadEnvrc, type Load } from './load-envrc';

export interface Command {
  folder: string;
  /** The file that it stands in. Null for direnv's own code. */
  script: string | null;
  /** A file that is redirected from is the argument of `:`. */
  program: string;
  args: string[];
  isFunction: boolean;
}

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

/** Each command is traced after its folder, function and file. A descriptor of its own keeps that out of what a script captures. */
const START_TRACE = `exec 19>&2; BASH_XTRACEFD=19; PS4=$'+\\036$PWD\\037\${FUNCNAME-}\\037\${BASH_SOURCE-}\\037'; turnwise_block=0
  trap ${shellQuote(BEFORE_COMMAND)} DEBUG; set -Tx`;

const WORD = /(?:'[^']*'|\\.|[^\s'\\])+/g;

function commandsIn(trace: string): Command[] {
  const entries = [...new Set(trace.split('\x1e').slice(1))].map((entry) => entry.split('\x1f'));
  const functions = new Set(entries.map(([, name]) => name).filter((name) => name !== 'source'));
  const ofDirenv = entries.find(([, name]) => name === '__main__')?.[2];
  return entries.map(([folder = '', , source = '', command = '']) => {
    const [program = '', ...args] = (command.match(WORD) ?? []).map((word) => word.replace(/'([^']*)'|\\(.)/g, '$1$2'));
    const script = source && source !== ofDirenv ? path.resolve(folder, source) : null;
    return { folder, script, program, args, isFunction: functions.has(program) };
  });
}

/** A load that fails changes nothing. The one in the worktree reports what is wrong. */
export async function traceEnvrc(direnv: string, load: Load) {
  let trace = '';
  const onStderr = (text: Buffer) => void (trace += trace.length < MOST_TRACE_LENGTH ? text : '');
  const loaded = await loadEnvrc(direnv, { ...load, prelude: START_TRACE, onStderr }).catch((error: unknown) => {
    if (error instanceof Failure) return load.env;
    throw error;
  });
  return { loaded, commands: commandsIn(trace) };
}
