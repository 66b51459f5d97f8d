// What lies above the main checkout does not lie above its worktree. So an `.envrc` there is loaded with stand-ins for
// the commands that take paths, which lead from the worktree to what is above the main checkout.
import { shellQuote } from '../../shared/shell-quote';

export interface Worktree {
  /** The checkout that it was made from, and its own top. */
  main: string;
  own: string;
}

const OF_DIRENV = 'dotenv dotenv_if_exists source_env source_env_if_exists watch_file watch_dir PATH_add expand_path';
/** `find_up` and `source_up` go by `cd`. */
const COMMANDS = 'cd pushd [ test cat realpath readlink';

export const hasStandIn = (command: string) => `${OF_DIRENV} ${COMMANDS} dirname source .`.split(' ').includes(command);

/** A function would keep what the file declares to itself. A file that is given no arguments has those of its caller. */
const SOURCE = `source /dev/fd/18 18<<< 'turnwise_map "\${@:$1+2}"
  [[ \${turnwise_words[0]} != -- ]] || turnwise_words=("\${turnwise_words[@]:1}")
  if (( \${#turnwise_words[@]} > 1 )); then set -- "\${turnwise_words[@]:1}"; else set -- "\${@:2:$1}"; fi
  if turnwise_respell "\${turnwise_words[0]}"; then eval "$turnwise_code"; else builtin source "\${turnwise_words[0]}"; fi' $# "$@"`;

/** For sed. Nothing can stand in for `[[ -f FILE ]]` or `$(< FILE)`, so these become their equals with `[` and `cat`. */
const RESPELLINGS = String.raw`s/\[\[ ((! )?-[defrs]) +("[^"]*"|[[:alnum:]_.\/-]+) \]\]/[ \1 \3 ]/g
  s/\[\[ ((! )?-[defrs]) +([[:alnum:]_.\/$\{\}-]+) \]\]/[ \1 "\3" ]/g
  s/\$\(< *("[^"]*"|[[:alnum:]_.\/$\{\}-]+) *\)/$(cat \1)/g`;

const STAND_INS = `
  alias source=${shellQuote(SOURCE)} .=source
  turnwise_respell() {
    [[ -f $1 && ( $1 == "$turnwise_own"/* || $1 != /* && $PWD/ == "$turnwise_own"/* ) ]] || return
    local code=$(command cat "$1")
    [[ $code == *../* ]] && turnwise_code=$(sed -E ${shellQuote(RESPELLINGS)} "$1") || return
    [[ $turnwise_code != "$code" ]] || return
    # Code that is evaluated does not know its file.
    local name=turnwise_source_$((++turnwise_files))
    eval "$name=(\\"\\$1\\" \\"\\\${BASH_SOURCE[@]:2}\\")"
    turnwise_code=\${turnwise_code//BASH_SOURCE/$name}
  }
  turnwise_files=0
  turnwise_map() {
    local word whole REPLY
    turnwise_words=()
    for word; do
      if [[ /$word/ == */../* ]]; then
        if [[ $word == /* ]]; then whole=$word; else whole=$PWD/$word; fi
        realpath.absolute "$whole"
        if [[ $whole == "$turnwise_own"/* && $REPLY/ != "$turnwise_own"/* ]]; then
          realpath.absolute "$turnwise_main\${whole#"$turnwise_own"}"
          word=$REPLY
        fi
      fi
      turnwise_words+=("$word")
    done
  }
  turnwise_call() { turnwise_map "$@"; "\${turnwise_words[@]}"; }
  for turnwise_name in ${OF_DIRENV}; do
    eval "direnv_$(declare -f $turnwise_name)
      $turnwise_name() { turnwise_call direnv_$turnwise_name \\"\\$@\\"; }"
  done
  for turnwise_name in ${COMMANDS}; do
    eval "function $turnwise_name { turnwise_call command $turnwise_name \\"\\$@\\"; }"
  done
  dirname() { if [[ $# != 0 && \${!#} == "$turnwise_own" ]]; then set -- "$turnwise_main"; fi; command dirname "$@"; }`;

/** Bash to run before direnv's own, which defines its functions and then calls `__main__`. */
export const PRELUDE = `shopt -s expand_aliases
  trap ${shellQuote(`case $BASH_COMMAND in __main__*) trap - DEBUG; eval ${shellQuote(STAND_INS)} ;; esac`)} DEBUG`;

/** What `PRELUDE` needs to know. */
export const placesOf = ({ own, main }: Worktree) =>
  `turnwise_own=${shellQuote(own)} turnwise_main=${shellQuote(main)}`;
