import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { gitCommand } from '../git-command';

/** `merge-tree --write-tree` is the newest thing that the store asks of git. */
export const MINIMUM_GIT: [major: number, minor: number] = [2, 38];

export class GitError extends Error {}

interface RunOptions {
  input?: string | Buffer;
  /** Exit codes that are answers. Any other throws. */
  expect?: number[];
}

/** Starts git on one repository, with none of the caller's GIT_* variables. */
export class Git {
  private readonly env: NodeJS.ProcessEnv;

  private constructor(
    private readonly cwd: string,
    private readonly options: string[],
    env: NodeJS.ProcessEnv,
  ) {
    const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_/i.test(name));
    this.env = { ...Object.fromEntries(inherited), LC_ALL: 'C', GIT_FLUSH: '1', ...env };
  }

  /** The store, which no config or attributes file of the user reaches. */
  static forStore(dir: string): Git {
    const nothing = join(dir, 'nothing');
    const settings = [`core.attributesFile=${nothing}`, 'merge.directoryRenames=false'];
    return new Git(dir, [`--git-dir=${dir}`, ...settings.flatMap((setting) => ['-c', setting])], {
      GIT_CONFIG_GLOBAL: nothing,
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_ATTR_NOSYSTEM: '1',
    });
  }

  /** A repository of the user, only to read: it takes no lock, runs no monitor and fetches nothing. */
  static forUser(root: string, gitDir = join(root, '.git')): Git {
    const settings = ['core.fsmonitor=false', 'protocol.allow=never', 'log.showSignature=false'];
    const options = [`--git-dir=${gitDir}`, `--work-tree=${root}`, ...settings.flatMap((setting) => ['-c', setting])];
    return new Git(root, options, { GIT_OPTIONAL_LOCKS: '0' });
  }

  start(args: string[]) {
    const { program, options } = gitCommand();
    const child = spawn(program, [...options, ...this.options, ...args], {
      cwd: this.cwd,
      env: this.env,
      // Out of reach of a terminal's Ctrl-C, after which the engine still needs it to finish its work.
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    let errors = '';
    child.stderr.on('data', (chunk: Buffer) => (errors = (errors + chunk.toString()).slice(-2000)));
    // A git that exits early breaks the pipe; its exit code says why.
    child.stdin.on('error', () => {});
    const ended = new Promise<{ code: number | null; error: Error }>((resolve) => {
      child.on('error', (error) => resolve({ code: null, error }));
      child.on('close', (code) => resolve({ code, error: new GitError(`git ${args[0]} failed: ${errors.trim()}`) }));
    });
    return { child, ended };
  }

  async run(args: string[], { input, expect = [0] }: RunOptions = {}): Promise<{ code: number; output: Buffer }> {
    const { child, ended } = this.start(args);
    const chunks: Buffer[] = [];
    child.stdout.on('data', (chunk: Buffer) => chunks.push(chunk));
    child.stdin.end(input);
    const { code, error } = await ended;
    if (code === null || !expect.includes(code)) throw error;
    return { code, output: Buffer.concat(chunks) };
  }

  async lines(args: string[], options?: RunOptions): Promise<string[]> {
    return (await this.run(args, options)).output.toString().split('\n').filter(Boolean);
  }

  /** The fields of `-z` output, one character a byte. */
  async fields(args: string[], options?: RunOptions): Promise<string[]> {
    return (await this.run(args, options)).output.toString('latin1').split('\0').slice(0, -1);
  }
}
