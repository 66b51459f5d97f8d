import { existsSync } from 'node:fs';
import { cp, mkdir, readdir, stat, symlink, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { toText } from '../../../base/byte-paths';
import type { Environment } from '../../../base/variables';
import { listIgnoredTops, type UserGit } from '../../../git';
import { because } from '../../../process';
import { splitMessage } from './messages';
import { editTree, type Files } from '../repository/trees';
import { makeTwin, removeTwin } from '../repository/twin';

const HOOKS = ['pre-commit', 'pre-merge-commit', 'prepare-commit-msg', 'commit-msg', 'post-commit', 'pre-push'];
/** Ignored folders that hold the tools that hooks run. */
const TOOLS = /(^|\/)(node_modules|\.venv|venv|vendor|\.bundle)\/$/;

interface TempOptions {
  folder: string;
  branch: string;
  start: string;
  /** The checkouts whose tools the hooks may use, the best first. */
  lenders: string[];
  signal?: AbortSignal;
}

/**
 * A temporary checkout in which the user's git makes the commits, so that a hook can spoil neither real one. It has
 * refs of its own, so that it can be on the branch that the commits are for while that is checked out elsewhere.
 */
export class TempRepository {
  private constructor(
    readonly git: UserGit,
    /** Without hooks nothing reads the files, and a large checkout is spared. */
    private readonly hasFiles: boolean,
    private readonly signal?: AbortSignal,
  ) {}

  static async during<T>(git: UserGit, place: TempOptions, work: (temp: TempRepository) => Promise<T>): Promise<T> {
    const { folder, branch, start, lenders, signal } = place;
    // A crash may have left one.
    await removeTwin(git, folder);
    try {
      await makeTwin(git, folder, branch, start);
      const [hooksPath, hooks] = await Promise.all([git.config('core.hooksPath'), git.pathOf('hooks')]);
      const hasHooks = hooksPath !== null || HOOKS.some((hook) => existsSync(path.join(hooks, hook)));
      const temp = new TempRepository(git.at(folder), hasHooks, signal);
      if (hasHooks) {
        await temp.#stage(start);
        for (const lender of lenders) await borrowTools(git.at(lender), folder, hooksPath);
      }
      return await work(temp);
    } finally {
      await removeTwin(git, folder).catch(console.error);
    }
  }

  /** Commits changes to some files. What a hook made of the others stays. */
  async commitFiles(files: Files, message: string, author?: Environment): Promise<string> {
    return this.commit(await editTree(this.git, 'HEAD', files), message, author);
  }

  async commit(tree: string, message: string, author?: Environment): Promise<string> {
    await this.#stage(tree);
    const args = ['commit', '--quiet', '--allow-empty', '--cleanup=whitespace', '--file=-'];
    // A copy has been through the hooks, and a rebase would not run them again.
    if (author) args.push('--no-verify');
    await this.git
      .with(author ?? {})
      .run(args, { input: message, signal: this.signal })
      .catch(because(`Git or one of its hooks refused the commit “${splitMessage(message).subject}”.`));
    return this.git.text(['rev-parse', 'HEAD']);
  }

  async switchTo(branch: string, commit: string): Promise<void> {
    await this.git.run(['update-ref', `refs/heads/${branch}`, commit]);
    await this.git.run(['symbolic-ref', 'HEAD', `refs/heads/${branch}`]);
  }

  /** Commits `tree` as a merge of `second`. */
  async merge(tree: string, second: string, message: string): Promise<string> {
    await this.#stage(tree);
    await writeFile(await this.git.pathOf('MERGE_HEAD'), `${second}\n`);
    await writeFile(await this.git.pathOf('MERGE_MODE'), 'no-ff');
    await this.git
      .run(['hook', 'run', '--ignore-missing', 'pre-merge-commit'], { signal: this.signal })
      .catch(because('The pre-merge-commit hook refused the merge.'));
    return this.commit(tree, message);
  }

  async #stage(tree: string) {
    const args = ['read-tree', '--reset', '--no-recurse-submodules', ...(this.hasFiles ? ['-u'] : []), tree];
    await this.git
      .run(args, { signal: this.signal })
      .catch(because('Git could not check the files out for its hooks.'));
  }
}

async function borrowTools(lender: UserGit, folder: string, hooksPath: string | null) {
  const tools = (await listIgnoredTops(lender)).map(toText).filter((name) => TOOLS.test(name));
  for (const name of tools) {
    const [from, to] = [path.join(lender.cwd, name), path.join(folder, name)];
    if (existsSync(to)) continue;
    // A link to the whole folder would not match an ignore rule that ends in a slash.
    await mkdir(to, { recursive: true });
    for (const child of await readdir(from)) {
      const [source, target] = [path.join(from, child), path.join(to, child)];
      const found = await stat(source).catch(() => null);
      if (found) await (found.isDirectory() ? symlink(source, target, 'junction') : cp(source, target));
    }
  }

  // Husky and its like generate their hooks in an ignored folder of the checkout.
  if (!hooksPath || path.isAbsolute(hooksPath) || /^(~|\.\.|\.git[/\\])/.test(hooksPath)) return;
  const [from, to] = [path.join(lender.cwd, hooksPath), path.join(folder, hooksPath)];
  if (existsSync(from) && !existsSync(to)) await cp(from, to, { recursive: true, dereference: true });
}
