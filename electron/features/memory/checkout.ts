import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Chart } from '../../../shared/memory';
import { contains } from '../../base/paths';
import { Refusal } from '../../base/refusal';
import { listWorktrees, UserGit } from '../../git';
import { ExitFailure } from '../../process';
import { sha256 } from './chart';

export const MAX_FILE_BYTES = 50 * 1024 * 1024;

// Not through simple-git, which takes longer to load than a question may take to answer.
const git = (cwd: string, ...args: string[]) => UserGit.in(cwd).text(args);

/** One working tree of a repository. It reads each file once, so make a new one for each request. */
export class Checkout {
  readonly #hashes = new Map<string, string | null>();

  constructor(
    readonly root: string,
    /** The git folder that all of the repository's checkouts share. */
    readonly repository: string,
  ) {}

  static async around(folder: string): Promise<Checkout> {
    const found = await git(folder, 'rev-parse', '--path-format=absolute', '--show-toplevel', '--git-common-dir').catch(
      (error) => {
        if (!(error instanceof ExitFailure)) throw error;
        const cause = error.output;
        const advice = cause.includes('not a git repository') ? 'Run this inside one.' : cause.trim();
        throw new Refusal(`Memory belongs to a git checkout, and ${folder} is in none. ${advice}`);
      },
    );
    const [root = '', repository = ''] = found.trimEnd().split('\n');
    return new Checkout(realpathSync.native(root), realpathSync.native(repository));
  }

  /** This checkout and then the others of its repository, and the names of those that exist but cannot be seen. */
  async family(): Promise<{ checkouts: Checkout[]; unseen: string[] }> {
    const [checkouts, unseen]: [Checkout[], string[]] = [[this], []];
    for (const { folder: listed, bare } of await listWorktrees(UserGit.in(this.root))) {
      if (bare) continue;
      const folder = realOrNull(listed) === this.repository ? await this.#mainFolder() : listed;
      const root = folder && realOrNull(folder);
      if (root === this.root) continue;
      // A drive that is not mounted leaves an empty folder.
      if (root && existsSync(path.join(root, '.git'))) checkouts.push(new Checkout(root, this.repository));
      else unseen.push(folder ?? `the main checkout of ${this.repository}`);
    }
    return { checkouts, unseen };
  }

  /** Where the git folder lies apart, git lists that instead. A submodule's names its checkout; others need not. */
  async #mainFolder() {
    const own = await git(this.root, 'rev-parse', '--absolute-git-dir');
    if (realOrNull(own.trimEnd()) === this.repository) return this.root;
    for (const file of ['config.worktree', 'config']) {
      const config = path.join(this.repository, file);
      const named = await git(this.root, 'config', '--file', config, 'core.worktree').catch(() => '');
      if (named) return path.resolve(this.repository, named.trimEnd());
    }
    return null;
  }

  holds(chart: Pick<Chart, 'files'>): boolean {
    return Object.entries(chart.files).every(([file, hash]) => this.hashOf(file) === hash);
  }

  /** Null for a file that no chart could rest on. */
  hashOf(file: string): string | null {
    if (!this.#hashes.has(file)) {
      try {
        this.#hashes.set(file, this.#read(file));
      } catch {
        this.#hashes.set(file, null);
      }
    }
    return this.#hashes.get(file) ?? null;
  }

  /** Fingerprints files that are named from `cwd`, and names them from the root. */
  fingerprint(files: string[], cwd = this.root): Chart['files'] {
    const entries = files.map((given) => {
      const file = this.nameOf(given, cwd);
      return [file, this.#read(file)] as const;
    });
    return Object.fromEntries(entries);
  }

  /** A path as charts have it. The file need not exist. */
  nameOf(given: string, cwd = this.root): string {
    const whole = path.resolve(cwd, given);
    // The checkout itself may have been reached through a link.
    const inside = contains(this.root, whole) ? whole : realOrNull(whole);
    if (!inside || !contains(this.root, inside)) throw new Refusal(`${given} is outside the checkout ${this.root}.`);
    return path.relative(this.root, inside).replaceAll(path.sep, '/');
  }

  /** Where a path really leads, which must be within the checkout. Null if nothing is there. */
  resolve(file: string): string | null {
    const real = realOrNull(path.join(this.root, file));
    if (real && !contains(this.root, real)) throw new Refusal(`${file} leads outside the checkout, through a link.`);
    if (real && this.#isGits(real))
      throw new Refusal(`${file} is git's own, and not a path within the checkout's files.`);
    return real;
  }

  #isGits(real: string) {
    const inRepository = contains(this.root, this.repository) && contains(this.repository, real);
    return inRepository || path.relative(this.root, real).toLowerCase().split(path.sep).includes('.git');
  }

  #read(file: string) {
    const real = this.resolve(file);
    if (!real) throw new Refusal(`There is no file ${file} in ${this.root}.`);
    const stat = statSync(real);
    if (!stat.isFile()) throw new Refusal(`${file || '.'} is not a file. Name the files that answer the question.`);
    if (stat.size > MAX_FILE_BYTES) throw new Refusal(`${file} is over the limit of 50 MB.`);
    return sha256(readFileSync(real));
  }
}

function realOrNull(file: string) {
  try {
    return realpathSync.native(file);
  } catch {
    return null;
  }
}
