// What lies above the main checkout does not lie above its worktree. So an `.envrc` there is loaded with its ways
// upwards, `find_up` and `../`, leading to the main checkout's parent. All else is the worktree's own.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { targetStatOf } from '../base/byte-paths';
import { contains } from '../base/paths';
import { inBash } from './load-envrc';

export interface Worktree {
  /** The checkout that it was made from, and its own top. */
  main: string;
  own: string;
}

const HERE = String.raw`(?:\./|\$PWD/|\$\{PWD\}/|\$\(pwd\)/)`;
const QUOTING = /\\.|(?<!\S)#.*|\$\(|["'()]/g;

/** The quote that is open at the end of `code`. */
function openQuote(code: string) {
  const open: string[] = [];
  QUOTING.lastIndex = 0;
  for (let found; (found = QUOTING.exec(code));) {
    const [mark, last] = [found[0], open.at(-1)];
    const isText = last === "'" ? mark !== "'" : last === '"' && !/^(\\|\$\(|")/.test(mark);
    if (isText) QUOTING.lastIndex = found.index + 1;
    else if (mark === last || mark === ')') open.pop();
    else if (/^(\$?\(|["'])$/.test(mark)) open.push(mark);
  }
  return open.at(-1)?.match(/["']/)?.[0] ?? '';
}

/** `code`, with each path that starts by going up `levels` folders passed through `turnwise_up`, since the code may `cd` first. */
function withWaysUp(levels: number, code: string): string {
  const upwards = new RegExp(String.raw`(?<![^\s"'=:(<-])${HERE}?(?:\.\./){${levels - 1}}\.\.(?![^\s/"';)])`, 'g');
  return code.replace(upwards, (way: string, at: number) => {
    const quote = openQuote(code.slice(0, at));
    return `${quote}"$(turnwise_up "${way}")"${quote}`;
  });
}

/** The `.envrc` and its like in `folder` and above it in the worktree that go upwards, each with its code as it is to run. */
function rewritten(own: string, folder: string): [file: string, code: string][] {
  const found: [string, string][] = [];
  for (let dir = folder; contains(own, dir); dir = path.dirname(dir)) {
    const levels = path.relative(path.dirname(own), dir).split(path.sep).length;
    for (const name of readdirSync(dir).filter((one) => one.startsWith('.envrc'))) {
      const file = path.join(dir, name);
      const code = targetStatOf(file)?.isFile() ? readFileSync(file, 'utf8') : '';
      const led = withWaysUp(levels, code);
      if (led !== code) found.push([file, led]);
    }
  }
  return found;
}

/** The prelude for a load in `folder` of a worktree. `source_up` calls `find_up` from the parent folder. */
export function preludeFor(worktree: Worktree, folder: string): string {
  const [own, parent] = [inBash(worktree.own), inBash(path.dirname(worktree.main))];
  const runs = rewritten(worktree.own, folder).map(
    ([file, code]) => `if [[ $file -ef ${inBash(file)} ]]; then
      watch_file "$file"; cd ${inBash(path.dirname(file))}; turnwise_run ${inBash(code)}; cd "$from"; return
    fi`,
  );
  const overrides = `
    eval "direnv_$(declare -f find_up)"; eval "direnv_$(declare -f source_env)"
    find_up() (
      while [[ $PWD/ == ${own}/* ]]; do
        if [[ -f $1 ]]; then echo "$PWD/$1"; return; fi
        cd ..
      done
      if [[ \${OLDPWD-} == ${own} && $PWD == "\${OLDPWD%/*}" ]]; then cd ${parent}; fi
      direnv_find_up "$1"
    )
    turnwise_up() { if [[ $1 -ef ${own}/.. ]]; then echo ${parent}; else echo "$1"; fi; }
    turnwise_run() { eval "$1"; }
    source_env() {
      local file=$1 from=$PWD
      if [[ -d $file ]]; then file=$file/.envrc; fi
      ${runs.join('\n')}
      direnv_source_env "$@"
    }`;
  // direnv defines its functions after the prelude, and then calls `__main__`.
  return `trap ${inBash(`case $BASH_COMMAND in __main__*) trap - DEBUG; eval ${inBash(overrides)} ;; esac`)} DEBUG`;
}
