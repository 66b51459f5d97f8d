import { posix } from 'node:path';
import type { Check } from '../../../../shared/checks';
import type { FileChange } from '../../../../shared/snapshots';
import type { Store } from '../../../snapshots';
import { isManifest, MAKEFILES, scriptsOf, targetsOf, textOf } from './manifest';

const MANAGERS = /^(npm|pnpm|yarn|bun)$/;
const SCRIPT_RUNNERS = /^(run-s|run-p|npm-run-all2?)$/;
const MONOREPO_RUNNERS = /^(turbo|lerna|nx)$/;
const INTERPRETERS = /^(node|tsx|ts-node|deno|bun|(ba|z|da)?sh|source|\.|python[\d.]*|ruby|perl|php|pwsh|powershell)$/;
const WRAPPERS = /^(\w+=.*|npx|bunx|env|cross-env|exec|time|uv|poetry|pdm|run|if|then|else|do|!|-.*)$/;
const FOLDER_FLAGS = /^(--prefix|--cwd|--dir|--directory|-C)$/;
const WORKSPACE_FLAGS = /^(--workspaces?|-ws?|--recursive|-r|--filter|-F|workspaces?)$/;
const PRELOAD_FLAGS = /^(--import|--require|-r|--loader)$/;
const CONFIG_FLAGS = /^(--config|--config-file|--rcfile|--project|-c|-p)$/;
const MAKEFILE_FLAGS = /^(-f|--file|--makefile)$/;
const KNOWN_FLAGS = [FOLDER_FLAGS, WORKSPACE_FLAGS, PRELOAD_FLAGS, CONFIG_FLAGS, MAKEFILE_FLAGS];
/** These read a file for its syntax or style, and do not run it. */
const ONLY_READS = /^((node|ruby|perl) (-c|--check|-wc|-cw)|\w*sh -n|php -l|deno (check|lint|fmt)|bun build)$/;
const OTHER_RECIPES: Record<string, string[]> = { just: ['justfile', 'Justfile'], task: ['Taskfile.yml'] };

/** Any other flag keeps its value, which would else pass for the script in `node --stack-size=9 a.js`. */
const partIfKnown = (whole: string, flag: string) =>
  KNOWN_FLAGS.some((flags) => flags.test(flag)) ? ` ${flag} ` : whole;
const valuesOf = (words: string[], flags: RegExp) => words.filter((_, index) => flags.test(words[index - 1] ?? ''));
const operandsOf = (words: string[]) => words.filter((word) => !word.startsWith('-'));

/** The scripts and files that commands lead to, in one snapshot. It reads a command line loosely and runs nothing. */
export class CommandDependencies {
  /** The names of scripts, by the path of their `package.json`. */
  readonly scripts = new Map<string, Set<string>>();
  readonly programs = new Set<string>();
  readonly configuration = new Set<string>();
  readonly #targets = new Set<string>();

  constructor(
    /** A missing file is empty. */
    private readonly read: (path: string) => Promise<string>,
    /** The folders in which to look when a command runs a script in several workspaces. */
    private readonly workspaces: string[],
  ) {}

  async follow(commands: string, dir = '.'): Promise<void> {
    for (const command of commands.replace(/^[ \t]*#.*/gm, '').split(/[;&|\n]/)) {
      const plain = command.replace(/\$[({]MAKE[)}]/g, 'make').replace(/\s(--[\w-]+)=/g, partIfKnown);
      const words = plain.replaceAll('\\', '/').match(/[^\s"'()]+/g) ?? [];
      const [program, ...rest] = words.slice(words.findIndex((word) => !WRAPPERS.test(word)));
      if (program === 'cd') dir = posix.join(dir, rest[0] ?? '.');
      else if (program) await this.#command(program, rest, dir);
    }
  }

  async #command(program: string, words: string[], cwd: string): Promise<void> {
    const name = posix.basename(program);
    if (ONLY_READS.test(`${name} ${words[0]}`)) return;
    const dir = posix.join(cwd, ...valuesOf(words, FOLDER_FLAGS));
    for (const file of valuesOf(words, CONFIG_FLAGS)) this.configuration.add(posix.join(cwd, file));
    for (const file of OTHER_RECIPES[name] ?? []) this.programs.add(posix.join(cwd, file));
    if (program.includes('/') || /\.(cmd|bat|ps1)$/.test(program)) await this.#program(program, cwd);

    if (name === 'make') return this.#make(words, dir);
    if (name === 'concurrently') {
      for (const word of words) await this.#scripts(/^\w+:(.+)/.exec(word)?.[1] ?? word, dir);
    } else if (MANAGERS.test(name) || MONOREPO_RUNNERS.test(name) || SCRIPT_RUNNERS.test(name)) {
      const own = words.includes('--') ? words.slice(0, words.indexOf('--')) : words;
      const everywhere = MONOREPO_RUNNERS.test(name) || own.some((word) => WORKSPACE_FLAGS.test(word));
      const folders = everywhere ? this.workspaces : [dir];
      for (const folder of folders) {
        for (const word of operandsOf(own)) await this.#scripts(word === 't' ? 'test' : word, folder);
      }
    }
    if (!INTERPRETERS.test(name)) return;
    if (words[0] === '--run') return this.#scripts(words[1] ?? '', dir);
    if (words[0] === '-c' && name.endsWith('sh')) return this.follow(words.slice(1).join(' '), cwd);
    if (words[0] === '-m' && name.startsWith('python')) {
      const module = words[1]?.replaceAll('.', '/');
      for (const file of [`${module}.py`, `${module}/__main__.py`]) await this.#program(file, cwd);
      return;
    }
    const preloaded = valuesOf(words, PRELOAD_FLAGS);
    const main = operandsOf(words).find((word) => word !== 'run' && !preloaded.includes(word));
    for (const file of [...preloaded, main ?? []].flat()) await this.#program(file, cwd);
  }

  async #program(file: string, cwd: string) {
    const path = posix.join(cwd, file);
    if (this.programs.has(path)) return;
    this.programs.add(path);
    const text = await this.read(path);
    if (path.endsWith('.sh') || /^#!.*sh\b/.test(text)) await this.follow(text, cwd);
  }

  /** A script that is absent counts too, since adding `pretest` changes what `test` does. */
  async #scripts(pattern: string, dir: string) {
    const manifest = posix.join(dir, 'package.json');
    const scripts = scriptsOf(await this.read(manifest));
    const reached = this.scripts.get(manifest) ?? new Set();
    this.scripts.set(manifest, reached);
    const [prefix = '', glob] = pattern.split('*');
    const names = glob === undefined ? [pattern] : [...scripts.keys()].filter((name) => name.startsWith(prefix));
    for (const name of names.flatMap((one) => [`pre${one}`, one, `post${one}`])) {
      if (reached.has(name)) continue;
      reached.add(name);
      await this.follow(scripts.get(name) ?? '', dir);
    }
  }

  async #make(words: string[], dir: string) {
    const given = valuesOf(words, MAKEFILE_FLAGS);
    for (const path of (given.length > 0 ? given : MAKEFILES).map((name) => posix.join(dir, name))) {
      this.programs.add(path);
      const makefile = await this.read(path);
      for (const [, file = ''] of makefile.matchAll(/^-?include\s+(\S+)/gm)) this.programs.add(posix.join(dir, file));
      const targets = targetsOf(makefile);
      const named = words.filter((word) => targets.has(word));
      const pending = named.length > 0 ? named : [...targets.keys()].slice(0, 1);
      for (const name of pending) {
        const target = targets.get(name);
        if (!target || this.#targets.has(`${path}:${name}`)) continue;
        this.#targets.add(`${path}:${name}`);
        pending.push(...target.needs);
        for (const line of target.recipe.split('\n')) await this.follow(line, dir);
      }
    }
  }
}

/** What the checks lead to in a snapshot. Of the workspaces, only those whose manifest is among `changes` are read. */
export async function reachIn(store: Store, snapshot: string, checks: Check[], changes: FileChange[]) {
  const texts = new Map<string, string>();
  const read = async (path: string) => {
    if (!texts.has(path)) texts.set(path, await textOf(store, await store.version(snapshot, path)));
    return texts.get(path)!;
  };
  const workspaces = changes.filter(({ path }) => isManifest(path)).map(({ path }) => posix.dirname(path));
  const reach = new CommandDependencies(read, workspaces);
  for (const { run } of checks) await reach.follow(run);
  return reach;
}
