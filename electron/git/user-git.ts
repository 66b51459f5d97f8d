import { join } from 'node:path';
import type { SimpleGit } from 'simple-git';
import { OF_ONE_REPOSITORY, without, type Environment } from '../base/variables';
import { ExitFailure, type RunOptions } from '../process';
import { withClient } from './client';
import { asOptions, Git } from './git';

const UNATTENDED = {
  GIT_TERMINAL_PROMPT: '0',
  GCM_INTERACTIVE: 'never',
  GH_PROMPT_DISABLED: '1',
  // Without optional locks, looking at a checkout does not rewrite its index.
  GIT_OPTIONAL_LOCKS: '0',
};

const OF_OBJECTS = ['cherry', 'diff-tree', 'ls-tree', 'merge-base', 'rev-parse'];
const OBJECT_ID = /^[0-9a-f]{40,}(\^\{\w+\})?$/;

/** What an id names never changes. A question with none asks about the repository's state. */
function isAboutIds([command = '', ...rest]: string[]) {
  const names = rest.filter((arg) => !arg.startsWith('-'));
  return OF_OBJECTS.includes(command) && names.length > 0 && names.every((name) => OBJECT_ID.test(name));
}

/**
 * The user's own git in one folder, with their environment, config, filters and hooks.
 * simple-git is its client. `run` is for what that cannot do: bytes, streams, exit codes, and hooks with no terminal.
 */
export class UserGit extends Git {
  /** A landing asks the same many times. Each request has its own git, so no answer is kept for long. */
  #answers = new Map<string, ReturnType<Git['run']>>();

  /** What is done for a session takes that session's environment. The engine's own is for questions. */
  static in(cwd: string, env: NodeJS.ProcessEnv = process.env): UserGit {
    const { GPG_TTY: _, ...own } = without(env, OF_ONE_REPOSITORY);
    return new UserGit(cwd, { ...own, ...UNATTENDED });
  }

  /** Only to read, and never a repository above `root`. It runs no monitor and fetches nothing. */
  static reader(root: string, gitDir = join(root, '.git')): Git {
    const settings = ['core.fsmonitor=false', 'protocol.allow=never', 'log.showSignature=false'];
    const env = { ...UserGit.in(root).env, LC_ALL: 'C', GIT_FLUSH: '1' };
    return new Git(root, env, [`--git-dir=${gitDir}`, `--work-tree=${root}`, ...asOptions(settings)]);
  }

  at(cwd: string): UserGit {
    return this.#derive(cwd, this.env);
  }

  with(env: Environment): UserGit {
    return this.#derive(this.cwd, { ...this.env, ...env });
  }

  #derive(cwd: string, env: Environment) {
    const git = new UserGit(cwd, env);
    git.#answers = this.#answers;
    return git;
  }

  override async run(args: string[], options?: RunOptions): ReturnType<Git['run']> {
    if (!isAboutIds(args) || options?.input) return super.run(args, options);
    const { GIT_DIR, GIT_OBJECT_DIRECTORY } = this.env;
    const key = [this.cwd, GIT_DIR, GIT_OBJECT_DIRECTORY, options?.expect, ...args].join('\0');
    const answer = this.#answers.get(key) ?? super.run(args, options);
    this.#answers.set(key, answer);
    // An object that is missing now may yet be fetched, so only a success is kept.
    const succeeded = await answer.then(
      ({ code }) => code === 0,
      () => false,
    );
    if (!succeeded) this.#answers.delete(key);
    return answer;
  }

  ask<T>(call: (git: SimpleGit) => Promise<T>): Promise<T> {
    return withClient(this.cwd, this.env, call);
  }

  /** Null if there is no such object. */
  async resolve(name: string, type: 'commit' | 'tree' = 'commit'): Promise<string | null> {
    return this.ask((git) => git.revparse(['--verify', '--end-of-options', `${name}^{${type}}`])).catch(asAbsent);
  }

  /** The commits of several of git's own names, such as `MERGE_HEAD`, in one process. */
  async resolveAll(names: string[]): Promise<(string | null)[]> {
    const input = names.map((name) => `${name}^{commit}\n`).join('');
    const ids = await this.lines(['cat-file', '--batch-check=%(objectname)'], { input });
    return ids.map((id) => (OBJECT_ID.test(id) ? id : null));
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
    return (await this.ask((git) => git.getConfig(name))).value || null;
  }

  /** Null on a detached HEAD. */
  async currentBranch(): Promise<string | null> {
    return (await this.text(['branch', '--show-current'])) || null;
  }

  /** Most recently changed first. */
  localBranches(): Promise<string[]> {
    return this.lines(['for-each-ref', '--sort=-committerdate', '--format=%(refname:lstrip=2)', 'refs/heads']);
  }

  async ignores(path: string): Promise<boolean> {
    return (await this.ask((git) => git.checkIgnore(path))).length > 0;
  }

  /** With its aliases rewritten. */
  async remoteUrl(remote: string, direction: 'fetch' | 'push'): Promise<string> {
    const args = ['get-url', ...(direction === 'push' ? ['--push'] : []), '--', remote];
    return ((await this.ask((git) => git.remote(args))) ?? '').trim();
  }

  /** Where git keeps one of its own files for this checkout. */
  pathOf(name: string): Promise<string> {
    return this.ask((git) => git.revparse(['--path-format=absolute', '--git-path', name]));
  }

  gitFolder(): Promise<string> {
    return this.ask((git) => git.revparse('--absolute-git-dir'));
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

/** For `countCommits`: every branch and tag, here and on the remotes, but one local branch. */
export const refsBesides = (branch: string) => ['--remotes', '--tags', `--exclude=${branch}`, '--branches'];

/** For `catch`, where git answers "there is none" with an error. A git that did not get to answer still throws. */
export function asAbsent(error: unknown): null {
  if (error instanceof ExitFailure) return null;
  throw error;
}
