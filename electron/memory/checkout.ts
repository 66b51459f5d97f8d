import { execFile } from 'node:child_process';
import { readFileSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import type { Chart } from '../../shared/memory';
import { contains } from '../paths';
import { Refusal } from '../refusal';
import { sha256 } from './chart';

const MAX_FILE_BYTES = 50 * 1024 * 1024;

// Not simple-git, which takes longer to load than a question may take to answer.
const git = async (cwd: string, ...args: string[]) => (await promisify(execFile)('git', args, { cwd })).stdout;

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
        throw new Refusal(
          `Memory belongs to a git checkout, and ${folder} is in none. ${error.stderr || error.message}`.trim(),
        );
      },
    );
    const [root = '', repository = ''] = found.trimEnd().split('\n');
    return new Checkout(realpathSync.native(root), realpathSync.native(repository));
  }

  /** This checkout, and then the others of its repository that can be reached. */
  async withSiblings(): Promise<Checkout[]> {
    const fields = (await git(this.root, 'worktree', 'list', '--porcelain', '-z')).split('\0');
    const roots = fields.flatMap((field) => (field.startsWith('worktree ') ? (realOrNull(field.slice(9)) ?? []) : []));
    const others = roots.filter((root) => root !== this.root && root !== this.repository);
    return [this, ...others.map((root) => new Checkout(root, this.repository))];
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
    return real;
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
