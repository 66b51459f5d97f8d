// What lies above the main checkout does not lie above its worktree. So an `.envrc` there is loaded with its ways
// upwards, `find_up` and `..`, leading to what is above the main checkout. All else is the worktree's own.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { shellQuote } from '../../shared/shell-quote';
import { targetStatOf } from '../base/byte-paths';
import { contains } from '../base/paths';

export interface Worktree {
  /** The checkout that it was made from, and its own top. */
  main: string;
  own: string;
}

/** These get their arguments mapped as they are called. */
const WRAPPED = ['dotenv', 'dotenv_if_exists', 'source_env_if_exists', 'watch_file', 'PATH_add'];

/** No function can stand in for these, so their word is mapped in the code. */
const BUILT_IN = String.raw`(?:(?:\[|\btest|!) +-[defrs] +|(?:^|[;&|({]|\b(?:then|do|else) ) *(?:source|\.|cd) +|(?<!<)< *)`;
const WORD = String.raw`(?:"[^"\n]*"|'[^'\n]*'|\$\(pwd\)|[^\s;|&<>()"'\x60])+(?![^\s;|&)])`;
const WITH_PATH = new RegExp(`(${BUILT_IN})(${WORD})`, 'gm');

const withWaysUp = (code: string) =>
  code.replace(WITH_PATH, (all, start: string, word: string) =>
    // A `<` before a variable may well be a comparison, as in awk.
    word.includes('..') || (word.includes('$') && !start.includes('<')) ? `${start}"$(turnwise_up ${word})"` : all,
  );

/** The `.envrc` and its like in `folder` and above it in the worktree that go upwards, each with its code as it is to run. */
function rewritten(own: string, folder: string): [file: string, code: string][] {
  const found: [string, string][] = [];
  for (let dir = folder; contains(own, dir); dir = path.dirname(dir)) {
    const toTop = '../'.repeat(path.relative(own, dir).split(path.sep).filter(Boolean).length);
    for (const name of readdirSync(dir).filter((one) => one.startsWith('.envrc'))) {
      const file = path.join(dir, name);
      const code = targetStatOf(file)?.isFile() ? readFileSync(file, 'utf8') : '';
      if (code.includes(`${toTop}..`) && withWaysUp(code) !== code) found.push([file, withWaysUp(code)]);
    }
  }
  return found;
}

/** The prelude for a load in `folder` of a worktree. `source_up` calls `find_up` from the parent folder. */
export function preludeFor(worktree: Worktree, folder: string): string {
  const [own, main] = [shellQuote(worktree.own), shellQuote(worktree.main)];
  const runs = rewritten(worktree.own, folder).map(
    ([file, code]) => `if [[ $file -ef ${shellQuote(file)} ]]; then
      watch_file "$file"; cd ${shellQuote(path.dirname(file))}; turnwise_run ${shellQuote(code)}; cd "$from"; return
    fi`,
  );
  const overrides = `
    turnwise_own=${own}
    turnwise_up() {
      local whole=\${1-}
      [[ $whole == /* ]] || whole=$PWD/$whole
      if [[ $whole == ${own}/*..* && $(expand_path "$whole")/ != ${own}/* ]]
      then expand_path ${main}"\${whole#"$turnwise_own"}"
      else printf '%s\\n' "\${1-}"; fi
    }
    turnwise_call() {
      local one all=()
      for one in "$@"; do if [[ $one == *..* ]]; then all+=("$(turnwise_up "$one")"); else all+=("$one"); fi; done
      "\${all[@]}"
    }
    for turnwise_name in find_up source_env ${WRAPPED.join(' ')}; do eval "direnv_$(declare -f $turnwise_name)"; done
    ${WRAPPED.map((name) => `${name}() { turnwise_call direnv_${name} "$@"; }`).join('\n')}
    cat() { turnwise_call command cat "$@"; }
    find_up() (
      while [[ $PWD/ == ${own}/* ]]; do
        if [[ -f $1 ]]; then echo "$PWD/$1"; return; fi
        cd ..
      done
      if [[ \${OLDPWD-} == ${own} && $PWD == "\${OLDPWD%/*}" ]]; then cd ${main}/..; fi
      direnv_find_up "$1"
    )
    turnwise_run() { eval "$1"; }
    source_env() {
      local file=$1 from=$PWD
      if [[ -d $file ]]; then file=$file/.envrc; fi
      ${runs.join('\n')}
      turnwise_call direnv_source_env "$@"
    }`;
  // direnv defines its functions after the prelude, and then calls `__main__`.
  return `trap ${shellQuote(`case $BASH_COMMAND in __main__*) trap - DEBUG; eval ${shellQuote(overrides)} ;; esac`)} DEBUG`;
}
