import { existsSync } from 'node:fs';
import { decodeBytes, splitBytes, type BytePath } from '../base/byte-paths';
import type { Environment } from '../base/variables';
import { collect, Failure, startProgram, type Limits, type Program, type RunOptions } from '../process';
import { gitCommand } from './program';

/** `merge-tree --write-tree` is the newest thing that the store asks of git. */
export const MINIMUM_GIT: [major: number, minor: number] = [2, 38];

/**
 * Has `git init` keep refs in files, which every version reads. Older ones reject `--ref-format`, and this variable
 * outranks `init.defaultRefFormat`.
 */
export const WITH_REF_FILES = { GIT_DEFAULT_REF_FORMAT: 'files' };

/** Git in one folder. Its two profiles, `UserGit` and `storeGit`, decide what it knows of the user. */
export class Git {
  constructor(
    readonly cwd: string,
    readonly env: Environment,
    /** Git's own options, which go before the command. */
    protected readonly options: string[] = [],
  ) {}

  start(args: string[], limits?: Partial<Limits>): Program {
    const { program, options } = gitCommand(this.env.PATH);
    const name = `git ${args.find((arg, index) => !arg.startsWith('-') && args[index - 1] !== '-c') ?? args[0]}`;
    // Node would report that git is missing.
    if (!existsSync(this.cwd)) throw new Failure(`The folder ${this.cwd} is gone.`, '');
    return startProgram(program, [...options, ...this.options, ...args], {
      ...limits,
      cwd: this.cwd,
      env: this.env,
      name,
    });
  }

  async run(args: string[], options?: RunOptions): Promise<{ code: number; output: Buffer }> {
    return collect(this.start(args, options), options);
  }

  async text(args: string[], options?: RunOptions): Promise<string> {
    return (await this.run(args, options)).output.toString().replace(/\n$/, '');
  }

  async lines(args: string[], options?: RunOptions): Promise<string[]> {
    return (await this.text(args, options)).split('\n').filter(Boolean);
  }

  /** The fields of `-z` output, one character a byte. */
  async fields(args: string[], options?: RunOptions): Promise<BytePath[]> {
    return splitBytes(decodeBytes((await this.run(args, options)).output), '\0').slice(0, -1);
  }

  /** The id of the tree with no entry, which depends on the repository's hash function. */
  emptyTree(): Promise<string> {
    return this.text(['hash-object', '-t', 'tree', '--stdin'], { input: '' });
  }

  /** One attribute of each path, in their order. Git answers with the path, the attribute's name and its value. */
  async attributeOf(paths: BytePath[], name: string): Promise<string[]> {
    const input = nulSeparated(paths);
    return (await this.fields(['check-attr', '-z', '--stdin', name], { input })).filter((_, index) => index % 3 === 2);
  }
}

export const asOptions = (settings: string[]) => settings.flatMap((setting) => ['-c', setting]);

/** The input of a command that reads `-z` records. */
export const nulSeparated = (records: string[]) => Buffer.from(records.map((one) => `${one}\0`).join(''), 'latin1');
