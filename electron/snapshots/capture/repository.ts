import { createHash } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { childOf, relativeTo, sliceBytes, toBytes, toText, type BytePath } from '../../base/byte-paths';
import { stampOf } from '../../base/paths';
import { GitPipe, terminated, UserGit, type Git } from '../../git';
import { ExitFailure } from '../../process';
import type { Position } from '../objects/snapshot';

const NAMES_PER_QUESTION = 1000;
const RULES_MS = 3000;

/** Tells whether git's answer may have changed, without starting git. */
export function contentOf(file: string | Buffer): string {
  try {
    return statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, 'latin1') : '';
  } catch {
    return '';
  }
}

/** What follows `key` on the first line of one of git's own small files, such as `HEAD`. */
function valueIn(content: string, key: RegExp): string | undefined {
  const value = key.exec(content)?.[1];
  return value && toText(value as BytePath);
}

const GIT_DIR = /^gitdir: (.+)/;

/** What identifies the repository that a folder belongs to: its `.git` file or directory. */
export function repositoryIdentity(root: string): string {
  const dotGit = join(root, '.git');
  const stats = statSync(dotGit, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return `${stats.ino} ${existsSync(join(dotGit, 'HEAD'))}`;
  // A worktree's file stays the same when the repository that it names is moved away.
  const link = contentOf(dotGit);
  const target = valueIn(link, GIT_DIR);
  return target ? `${link} ${existsSync(resolve(root, target, 'HEAD'))}` : link;
}

/** The rules that a nested repository keeps outside its files, found without starting git. */
function ownRulesOf(root: string): string {
  const link = valueIn(contentOf(join(root, '.git')), GIT_DIR);
  const gitDir = resolve(root, link ?? '.git');
  const excludes = /^\s*excludesfile\b.*/im.exec(contentOf(join(gitDir, 'config')))?.[0] ?? '';
  return (contentOf(join(gitDir, 'info', 'exclude')).replace(/^#.*/gm, '') + excludes).trim();
}

async function findGitDirs(root: string): Promise<{ own: string; common: string } | undefined> {
  const answer = UserGit.reader(root).lines(['rev-parse', '--git-dir', '--git-common-dir'], { expect: [0, 128] });
  const [own, common] = await answer;
  return own && common ? { own: resolve(root, own), common: resolve(root, common) } : undefined;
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
    private readonly dirs: { own: string; common: string },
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

  /** Cheaper than `position`. Git rewrites the index whenever it changes files, and logs every move of HEAD. */
  activity(): string {
    return stampOf(join(this.dirs.own, 'index')) + stampOf(join(this.dirs.own, 'logs', 'HEAD'));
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
      ...[branchFile, 'refs/stash', 'reftable/tables.list'].map((file) => contentOf(join(common, file))),
      ...['MERGE_HEAD', 'reftable/tables.list'].map((file) => contentOf(join(own, file))),
      ...['packed-refs', 'logs/refs/stash'].map((file) => stampOf(join(common, file))),
    ].join('\0');
    if (this.lastPosition?.stamp === stamp) return this.lastPosition.position;

    const [[branch], ids] = await Promise.all([
      this.git.lines(['symbolic-ref', '--quiet', 'HEAD'], { expect: [0, 1, 128] }),
      this.git.lines(['cat-file', '--batch-check=%(objectname)'], { input: 'HEAD\nMERGE_HEAD\nrefs/stash\n' }),
    ]);
    const [head = null, merging = null, stash = null] = ids.map((id) => (id.includes(' ') ? null : id));
    const position: Position = { branch: branch ? toBytes(branch) : null, head, merging, stash };
    const stashes = stash
      ? await this.git.lines(['rev-list', '--walk-reflogs', 'refs/stash'], { expect: [0, 128] })
      : [];
    if (stashes.length > 1) position.olderStashes = stashes.slice(1);
    if (sparse) position.sparse = createHash('sha1').update(sparse).digest('hex');
    this.lastPosition = { stamp, position };
    return position;
  }

  /** Whether a checkout, reset, merge or stash may have changed the files since `earlier`, or is doing so now. */
  async hasLeft(earlier: Position): Promise<boolean> {
    if (existsSync(join(this.dirs.own, 'index.lock'))) return true;
    const { head, stash } = await this.position();
    return head !== earlier.head || stash !== earlier.stash;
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
        expect: [0, 128],
      });
      const included = origins.flatMap((origin) =>
        origin.startsWith('file:') ? resolve(this.root, toText(sliceBytes(origin, 5))) : [],
      );
      const configs = [...new Set([...usual, ...included])];
      const stamp = configs.map(stampOf).join();
      const [file] = await this.git.lines(['config', '--type=path', 'core.excludesFile'], { expect: [0, 1] });
      this.excludes = { configs, stamp, file: file ? resolve(this.root, file) : join(userDir, 'ignore') };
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
      this.inner.set(nested, { rules, repository: rules ? await Repository.openNested(root) : undefined });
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
    const root = join(this.root, toText(dir));
    const dirs = dir ? await findGitDirs(root).catch(() => undefined) : this.dirs;
    const index = join(dirs?.own ?? join(root, '.git'), 'index');
    const stamp = stampOf(index);
    // The outer rules match inside a nested repository too, which its own git cannot know.
    const listing = dirs ? this.listTracked(UserGit.reader(root, dirs.own), dir !== '' || all) : Promise.resolve([]);
    const names = await listing.catch((error: unknown) => {
      // A broken index is no reason to stop capturing.
      if (error instanceof ExitFailure) return [];
      throw error;
    });
    const paths = names.map((name) => childOf(dir, name));
    this.tracked.set(dir, { index, stamp, all, paths });
    return paths;
  }

  /** All names will also do, and take no reading of ignore rules, on which a named pipe can make git wait. */
  private async listTracked(git: Git, all: boolean): Promise<BytePath[]> {
    const args = ['ls-files', '-z', '--cached'];
    if (all || this.rulesAreSlow) return git.fields(args);
    return git.fields([...args, '--ignored', '--exclude-standard'], { timeoutMs: RULES_MS }).catch((error: unknown) => {
      this.rulesAreSlow = !(error instanceof ExitFailure);
      return git.fields(args);
    });
  }

  forgetTracked(): void {
    this.tracked.clear();
  }

  close(): Promise<void> {
    return this.forgetRules();
  }
}
