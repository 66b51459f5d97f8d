// What can be learnt of a repository from its own files, without starting git.
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { targetStatOf, toText, type BytePath } from '../../base/byte-paths';
import { stampOf } from '../../base/paths';

/** For a question that git answers at once, unless something that it opens makes it wait. */
export const QUICK = { timeoutMs: 10_000 };

/** Git replaces it whenever a ref or a reflog changes in the reftable of that git folder. */
export const REF_TABLES = 'reftable/tables.list';

/** In either format of refs, one of these files of a checkout's own git folder changes with each move of its HEAD. */
const HEAD_LOGS = ['logs/HEAD', REF_TABLES];

/** The files that git opens to say where a checkout stands, what it tracks and what it ignores. */
const OWN_FILES = ['HEAD', 'commondir', 'config.worktree', 'index', 'MERGE_HEAD', 'info/sparse-checkout', REF_TABLES];
const COMMON_FILES = [
  'config',
  'packed-refs',
  'shallow',
  'info/exclude',
  'info/grafts',
  'objects/info/alternates',
  'refs/stash',
  'logs/refs/stash',
  REF_TABLES,
];

export interface GitDirs {
  own: string;
  common: string;
}

export const isPipe = (file: string | Buffer) => !!targetStatOf(file)?.isFIFO();

/** Empty for anything but a file that can be read. */
export function contentOf(file: string | Buffer): string {
  try {
    return targetStatOf(file)?.isFile() ? readFileSync(file, 'latin1') : '';
  } catch {
    return '';
  }
}

/** What follows `key` on the first line of one of git's own small files, such as `HEAD`. */
export function valueIn(content: string, key = /^(.+)/): string | undefined {
  const value = key.exec(content)?.[1];
  return value && toText(value as BytePath);
}

/** Where the `.git` of `root` leads, whether or not a repository is there. */
export function gitDirsOf(root: string): GitDirs {
  const own = resolve(root, valueIn(contentOf(join(root, '.git')), /^gitdir: (.+)/) ?? '.git');
  return { own, common: resolve(own, valueIn(contentOf(join(own, 'commondir'))) ?? '.') };
}

/** Changes whenever a branch moves, in either of git's formats. It is cheap enough to poll. */
export function branchStamp(root: string, branch: string): string {
  const { common } = gitDirsOf(root);
  const contents = [`refs/heads/${branch}`, REF_TABLES].map((file) => contentOf(join(common, file)));
  return [...contents, targetStatOf(join(common, 'packed-refs'))?.mtimeMs].join(' ');
}

/** Changes whenever git changes a checkout's files or moves its HEAD. The log does not do, as git writes that first. */
export function activityOf({ own, common }: GitDirs): string {
  const head = contentOf(join(own, 'HEAD'));
  const tip = contentOf(join(common, valueIn(head, /^ref: (.+)/) ?? 'HEAD'));
  return [head, tip, ...['index', ...HEAD_LOGS].map((file) => stampOf(join(own, file)))].join();
}

/** A named pipe in the place of one of git's files, on which git would wait for ever. */
export function findPipe({ own, common }: GitDirs): string | undefined {
  const branch = valueIn(contentOf(join(own, 'HEAD')), /^ref: (.+)/) ?? [];
  const shared = COMMON_FILES.concat(branch).map((file) => join(common, file));
  return [...OWN_FILES.map((file) => join(own, file)), ...shared].find(isPipe);
}

/** What identifies the repository that a folder belongs to, and whether git can open it. */
export function repositoryIdentity(root: string): string {
  const [dotGit, dirs] = [targetStatOf(join(root, '.git')), gitDirsOf(root)];
  // A worktree's file stays the same when the repository that it names is moved away.
  return [dotGit?.isDirectory() ? dotGit.ino : dirs.own, existsSync(join(dirs.own, 'HEAD')), findPipe(dirs)].join(' ');
}
