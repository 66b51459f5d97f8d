import { gitCommand } from '../git-command';
import type { Environment } from '../terminal/environment';
import { runProgram, type ProgramOptions } from './program';

type Options = Pick<ProgramOptions, 'input' | 'expect' | 'signal'>;

/** The user's own git in one folder, with their login environment, config, filters and hooks. */
export class UserGit {
  constructor(
    readonly cwd: string,
    readonly env: Environment,
  ) {}

  at(cwd: string): UserGit {
    return new UserGit(cwd, this.env);
  }

  with(env: Environment): UserGit {
    return new UserGit(this.cwd, { ...this.env, ...env });
  }

  run(args: string[], options?: Options) {
    // Without optional locks, looking at a checkout does not rewrite its index.
    const env = { ...this.env, GIT_OPTIONAL_LOCKS: '0' };
    const git = gitCommand(this.env.PATH);
    return runProgram(git.program, [...git.options, ...args], {
      ...options,
      cwd: this.cwd,
      env,
      name: `git ${args[0]}`,
    });
  }

  async text(args: string[], options?: Options): Promise<string> {
    return (await this.run(args, options)).output.toString().replace(/\n$/, '');
  }

  async lines(args: string[], options?: Options): Promise<string[]> {
    return (await this.text(args, options)).split('\n').filter(Boolean);
  }

  /** The fields of `-z` output, one character a byte. */
  async fields(args: string[], options?: Options): Promise<string[]> {
    return (await this.run(args, options)).output.toString('latin1').split('\0').slice(0, -1);
  }

  /** Null if there is no such object. */
  async resolve(name: string, type: 'commit' | 'tree' = 'commit'): Promise<string | null> {
    const args = ['rev-parse', '--quiet', '--verify', '--end-of-options', `${name}^{${type}}`];
    return (await this.text(args, { expect: [0, 1, 128] })) || null;
  }

  /** The commit of a ref with exactly this name, which `main~1` is not. */
  async tipOf(ref: string): Promise<string | null> {
    return (await this.text(['show-ref', '--verify', '--hash', ref], { expect: [0, 1, 128] })) || null;
  }

  treeOf(commit: string): Promise<string> {
    return this.text(['rev-parse', `${commit}^{tree}`]);
  }

  async isAncestor(older: string, newer: string): Promise<boolean> {
    return (await this.run(['merge-base', '--is-ancestor', older, newer], { expect: [0, 1, 128] })).code === 0;
  }

  async countCommits(tip: string, without: string[]): Promise<number> {
    return Number(await this.text(['rev-list', '--count', tip, '--not', ...without]));
  }

  async config(name: string): Promise<string | null> {
    return (await this.text(['config', '--get', name], { expect: [0, 1] })) || null;
  }

  /** Where git keeps one of its own files for this checkout. */
  pathOf(name: string): Promise<string> {
    return this.text(['rev-parse', '--path-format=absolute', '--git-path', name]);
  }

  async readBlob(id: string): Promise<Buffer> {
    return (await this.run(['cat-file', 'blob', id])).output;
  }

  /** With a `path`, the content goes through the filters and line-end rules of that path. */
  writeBlob(content: Buffer, path?: string): Promise<string> {
    return this.text(['hash-object', '-w', '--stdin', path ? `--path=${path}` : '--no-filters'], { input: content });
  }

  /** A commit that never lands, so it runs no hook and is not signed. */
  plainCommit(tree: string, parents: string[], message: string): Promise<string> {
    const args = ['commit-tree', '--no-gpg-sign', ...parents.flatMap((parent) => ['-p', parent]), tree];
    return this.text(args, { input: `${message}\n` });
  }

  /** For commits that must not fail for want of an identity. */
  anonymous(): UserGit {
    const [name, email] = ['Turnwise', 'turnwise@localhost'];
    return this.with({
      GIT_AUTHOR_NAME: name,
      GIT_AUTHOR_EMAIL: email,
      GIT_COMMITTER_NAME: name,
      GIT_COMMITTER_EMAIL: email,
    });
  }
}

/** The input of a command that reads `-z` records. */
export const nulSeparated = (records: string[]) => Buffer.from(records.map((one) => `${one}\0`).join(''), 'latin1');
