import { execFile } from 'node:child_process';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { GIT_ENV } from './repositories';

const run = promisify(execFile);

/** The baseline: per-turn snapshots with plain git plumbing. It can lose data, so it is for generated folders only. */
export class Recipe {
  private readonly index: string;

  constructor(private readonly root: string) {
    this.index = join(root, '.git', 'recipe-index');
  }

  async capture(): Promise<string> {
    await copyFile(join(this.root, '.git', 'index'), this.index);
    await this.git(['add', '-A']);
    const tree = (await this.git(['write-tree'])).trim();
    const commit = (await this.git(['commit-tree', '-m', 'snapshot', tree])).trim();
    await this.git(['update-ref', 'refs/turns/bench/latest', commit]);
    return commit;
  }

  /** Takes a safety snapshot, then applies the turn's diff in reverse. */
  async undo(pre: string, post: string): Promise<void> {
    await this.capture();
    await this.git(['apply', '-R'], await this.git(['diff', '--binary', pre, post]));
  }

  private async git(args: string[], input?: string): Promise<string> {
    const running = run('git', args, { cwd: this.root, env: { ...GIT_ENV, GIT_INDEX_FILE: this.index } });
    if (input !== undefined) running.child.stdin?.end(input);
    return (await running).stdout;
  }
}
