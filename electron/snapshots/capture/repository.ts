import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { childOf, relativeTo, sliceBytes, toBytes, toText, type BytePath } from '../../base/byte-paths';
import { stampOf } from '../../base/paths';
import { GitPipe, terminated, UserGit, type Git } from '../../git';
import { ExitFailure, Failure } from '../../process';
import type { Position } from '../objects/snapshot';
import {
  activityOf,
  contentOf,
  findPipe,
  gitDirsOf,
  isPipe,
  QUICK,
  REF_TABLES,
  repositoryIdentity,
  valueIn,
  type GitDirs,
} from './git-files';
import { GitIndex } from './git-index';

const NAMES_PER_QUESTION = 1000;
const RULES_MS = 3000;
const LISTING_MS = 60_000;
const SHA1_LENGTH = 40;

/** The rules that a nested repository keeps outside its files, with its identity. Empty if it has none. */
function ownRulesOf(root: string): string {
  const { common } = gitDirsOf(root);
  const excludes = /^\s*excludesfile\b.*/im.exec(contentOf(join(common, 'config')))?.[0] ?? '';
  const rules = (contentOf(join(common, 'info', 'exclude')).replace(/^#.*/gm, '') + excludes).trim();
  return rules && `${rules}\0${repositoryIdentity(root)}`;
}

/** Undefined for a repository that git cannot open. */
async function findGitDirs(root: string): Promise<GitDirs | undefined> {
  const dirs = gitDirsOf(root);
  if (findPipe(dirs)) return undefined;
  const { code } = await UserGit.reader(root).run(['rev-parse', '--git-dir'], { ...QUICK, expect: [0, 128] });
  return code === 0 ? dirs : undefined;
}

/** All that a capture asks of the user's repository: its position, its ignore rules and the names that it tracks. */
export class Repository {
  private readonly ignoreChecker: GitPipe;
  private lastPosition?: { stamp: string; position: Position };
  private rulesAreSlow = false;
  private excludes?: { configs: string[]; stamp: string; file: string };
  private readonly tracked = new Map<BytePath, { index: string; stamp: string; all: boolean; paths: BytePath[] }>();

  /** The nested repositories that were asked about. One with no rules of its own needs no git. */
  private readonly inner = new Map<BytePath, { rules: string; repository: Repository | undefined }>();
  private innerChanges = 0;

  private constructor(
    private readonly root: string,
    readonly identity: string,
    readonly git: Git,
    private readonly dirs: GitDirs,
  ) {
    this.ignoreChecker = new GitPipe(git, ['check-ignore', '--no-index', '--stdin', '-z', '-v', '-n']);
  }

  /** If the folder's `.git` is gone or broken, the store stands in for it, and `.gitignore` files still apply. */
  static async open(root: string, store: string): Promise<Repository> {
    const identity = repositoryIdentity(root);
    const dirs = (await findGitDirs(root)) ?? { own: store, common: store };
    return new Repository(root, identity, UserGit.reader(root, dirs.own), dirs);
  }

  /** Undefined where `root` has no working repository of its own. */
  static async openNested(root: string): Promise<Repository | undefined> {
    const identity = repositoryIdentity(root);
    const dirs = await findGitDirs(root);
    return dirs && new Repository(root, identity, UserGit.reader(root, dirs.own), dirs);
  }

  /** Undefined also where git would wait on the nested repository's rules. */
  private static async openForRules(root: string): Promise<Repository | undefined> {
    try {
      const repository = await Repository.openNested(root);
      await repository?.outsideRules();
      return repository;
    } catch (error) {
      if (error instanceof Failure) return undefined;
      throw error;
    }
  }

  /** Cheaper than `position`. */
  activity(): string {
    return activityOf(this.dirs);
  }

  async position(): Promise<Position> {
    const { own, common } = this.dirs;
    const headFile = contentOf(join(own, 'HEAD'));
    const branchFile = valueIn(headFile, /^ref: (.+)/) ?? 'HEAD';
    const patterns = contentOf(join(own, 'info', 'sparse-checkout'));
    // Turning a sparse checkout off leaves its patterns, and says so in the worktree's config.
    const sparse = patterns && patterns + contentOf(join(own, 'config.worktree'));
    const stamp = [
      sparse,
      headFile,
      ...[branchFile, 'refs/stash', REF_TABLES].map((file) => contentOf(join(common, file))),
      ...['MERGE_HEAD', REF_TABLES].map((file) => contentOf(join(own, file))),
      ...['packed-refs', 'logs/refs/stash'].map((file) => stampOf(join(common, file))),
    ].join('\0');
    if (this.lastPosition?.stamp === stamp) return this.lastPosition.position;

    const [[branch], ids] = await Promise.all([
      this.git.lines(['symbolic-ref', '--quiet', 'HEAD'], { ...QUICK, expect: [0, 1, 128] }),
      this.git.lines(['cat-file', '--batch-check=%(objectname)'], {
        ...QUICK,
        input: 'HEAD\nMERGE_HEAD\nrefs/stash\n',
      }),
    ]);
    const [head = null, merging = null, stash = null] = ids.map((id) => (id.includes(' ') ? null : id));
    const position: Position = { branch: branch ? toBytes(branch) : null, head, merging, stash };
    const stashes = stash
      ? await this.git.lines(['rev-list', '--walk-reflogs', 'refs/stash'], { ...QUICK, expect: [0, 128] })
      : [];
    if (stashes.length > 1) position.olderStashes = stashes.slice(1);
    if (sparse) position.sparse = createHash('sha1').update(sparse).digest('hex');
    this.lastPosition = { stamp, position };
    return position;
  }

  /** The ignore rules that are kept outside the folder, where no watcher sees them change. */
  async outsideRules(): Promise<string> {
    const home = process.env.HOME ?? homedir();
    const userDir = join(process.env.XDG_CONFIG_HOME || join(home, '.config'), 'git');
    if (!this.excludes || this.excludes.stamp !== this.excludes.configs.map(stampOf).join()) {
      const { own, common } = this.dirs;
      const usual = [
        join(common, 'config'),
        join(own, 'config.worktree'),
        join(home, '.gitconfig'),
        join(userDir, 'config'),
      ];
      const origins = await this.git.fields(['config', '--list', '--show-origin', '--name-only', '-z'], {
        ...QUICK,
        expect: [0, 128],
      });
      const included = origins.flatMap((origin) =>
        origin.startsWith('file:') ? resolve(this.root, toText(sliceBytes(origin, 5))) : [],
      );
      const configs = [...new Set([...usual, ...included])];
      const stamp = configs.map(stampOf).join();
      const [file] = await this.git.lines(['config', '--type=path', 'core.excludesFile'], { ...QUICK, expect: [0, 1] });
      this.excludes = { configs, stamp, file: file ? resolve(this.root, file) : join(userDir, 'ignore') };
    }
    if (isPipe(this.excludes.file)) {
      throw new Failure(`${this.excludes.file} is a named pipe, which git cannot read. Remove that.`, '');
    }
    for (const [dir, { rules, repository }] of this.inner) {
      if (rules === ownRulesOf(join(this.root, toText(dir)))) continue;
      await repository?.close();
      this.inner.delete(dir);
      this.innerChanges++;
    }
    const files = [this.excludes.file, join(this.dirs.common, 'info', 'exclude')];
    return [...files.map(contentOf), this.innerChanges].join('\0');
  }

  /** Like `ignoredAmong`, by the rules of the repository at `nested`, in which `dir` lies. */
  async ignoredInside(nested: BytePath, dir: BytePath, names: BytePath[]): Promise<Set<BytePath>> {
    if (!this.inner.has(nested)) {
      const root = join(this.root, toText(nested));
      const rules = ownRulesOf(root);
      this.inner.set(nested, { rules, repository: rules ? await Repository.openForRules(root) : undefined });
    }
    return (await this.inner.get(nested)?.repository?.ignoredAmong(relativeTo(nested, dir), names)) ?? new Set();
  }

  /** Which of a directory's names the ignore rules match, tracked or not. */
  async ignoredAmong(dir: BytePath, names: BytePath[]): Promise<Set<BytePath>> {
    const ignored = new Set<BytePath>();
    for (let start = 0; start < names.length; start += NAMES_PER_QUESTION) {
      const some = names.slice(start, start + NAMES_PER_QUESTION);
      // "./" keeps a leading colon from being read as pathspec magic.
      const question = Buffer.from(some.map((name) => `./${childOf(dir, name)}\0`).join(''), 'latin1');
      const reply = await this.ignoreChecker.ask(question, terminated(some.length * 4, '\0'));
      const fields = reply.toString('latin1').split('\0');
      for (const [index, name] of some.entries()) {
        const pattern = fields[index * 4 + 2];
        if (pattern && !pattern.startsWith('!')) ignored.add(name);
      }
    }
    return ignored;
  }

  /** A running `check-ignore` keeps the rules that it has read. */
  async forgetRules(): Promise<void> {
    await this.ignoreChecker.stop();
    for (const { repository } of this.inner.values()) await repository?.forgetRules();
  }

  /** Tracked paths that ignore rules may match, or else `all`, of this repository ('') or of one nested in it. */
  async trackedPaths(dir: BytePath, all: boolean): Promise<BytePath[]> {
    const cached = this.tracked.get(dir);
    if (cached?.all === all && cached.stamp === stampOf(cached.index)) return cached.paths;
    this.tracked.delete(dir);
    const root = join(this.root, toText(dir));
    const dirs = dir ? await findGitDirs(root).catch(() => undefined) : this.dirs;
    const index = join(dirs?.own ?? join(root, '.git'), 'index');
    const stamp = stampOf(index);
    // The outer rules match inside a nested repository too, which its own git cannot know.
    const listing = dirs ? this.listTracked(UserGit.reader(root, dirs.own), dir !== '' || all) : Promise.resolve([]);
    const names = await listing.catch((error: unknown) => {
      // A broken index is no reason to stop capturing.
      if (error instanceof (dir ? Failure : ExitFailure)) return [];
      throw error;
    });
    const paths = names.map((name) => childOf(dir, name));
    // The index need not change when a pipe goes.
    if (dirs || !findPipe(gitDirsOf(root))) this.tracked.set(dir, { index, stamp, all, paths });
    return paths;
  }

  /** Undefined if its ids are not of the store's kind, if `git replace` may have written other blobs, or it cannot be read. */
  async readIndex(): Promise<GitIndex | undefined> {
    if ((await this.position()).head?.length !== SHA1_LENGTH) return undefined;
    if (await this.git.text(['for-each-ref', '--count=1', 'refs/replace/'], QUICK)) return undefined;
    return GitIndex.read(join(this.dirs.own, 'index')).catch(() => undefined);
  }

  /** Where it does, two of the index's names can be one file. */
  async ignoresCase(): Promise<boolean> {
    return (await this.git.text(['config', '--type=bool', 'core.ignoreCase'], { ...QUICK, expect: [0, 1] })) === 'true';
  }

  /** Whether a hook may run while git writes a checkout. Newer gits also take hooks from their config. */
  async hasCheckoutHooks(): Promise<boolean> {
    const events = ['post-index-change', 'reference-transaction'];
    const [files, configured] = await Promise.all([
      this.git.lines(
        ['rev-parse', '--path-format=absolute', ...events.flatMap((name) => ['--git-path', `hooks/${name}`])],
        QUICK,
      ),
      this.git.text(['config', '--get-regexp', '^hook\\..*\\.event$', events.join('|')], { ...QUICK, expect: [0, 1] }),
    ]);
    return !!configured || files.some((file) => existsSync(file));
  }

  get objectsFolder(): string {
    return join(this.dirs.common, 'objects');
  }

  /** The tracked files that git writes through a filter, `ident` or an encoding. */
  async filteredFiles(): Promise<Set<BytePath>> {
    const others = ':(exclude,attr:!filter !ident !working-tree-encoding)';
    return new Set(await this.git.fields(['ls-files', '-z', '--', others], { timeoutMs: RULES_MS }));
  }

  /** All names will also do, and take no reading of ignore rules, on which a named pipe can make git wait. */
  private async listTracked(git: Git, all: boolean): Promise<BytePath[]> {
    const args = ['ls-files', '-z', '--cached'];
    const listAll = () => git.fields(args, { timeoutMs: LISTING_MS });
    if (all || this.rulesAreSlow) return listAll();
    return git.fields([...args, '--ignored', '--exclude-standard'], { timeoutMs: RULES_MS }).catch((error: unknown) => {
      this.rulesAreSlow = !(error instanceof ExitFailure);
      return listAll();
    });
  }

  forgetTracked(): void {
    this.tracked.clear();
  }

  close(): Promise<void> {
    return this.forgetRules();
  }
}
