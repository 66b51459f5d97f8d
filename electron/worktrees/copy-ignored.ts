import { constants, existsSync, lstatSync, realpathSync, statSync } from 'node:fs';
import { cp, realpath } from 'node:fs/promises';
import path from 'node:path';
import { baseName, listPaths, statOf, targetStatOf, toBytes, toText, type BytePath } from '../base/byte-paths';
import { contains } from '../base/paths';
import { Refusal } from '../base/refusal';
import { nulSeparated, UserGit } from '../git';
import { copyAttributes } from '../snapshots';

const INCLUDE_FILE = '.worktreeinclude';
const SEARCH_MS = 60_000;
const UNTRACKED = ['ls-files', '-z', '--others', '--ignored'];

/** The ignored files that a path or a glob names, or that lie in a folder that it names. */
export function ignoredMatching(root: string, pattern: string, signal: AbortSignal): Promise<BytePath[]> {
  if (path.isAbsolute(pattern) || !contains(root, path.resolve(root, pattern))) {
    throw new Refusal(`Cannot copy ${pattern}: it must be a path within the repository.`);
  }
  // As it is too, since a name may hold brackets.
  const specs = [`:(literal)${pattern}`, `:(glob)${pattern}`, `:(glob)${pattern.replace(/\/$/, '')}/**`];
  return UserGit.in(root).fields([...UNTRACKED, '--exclude-standard', '--', ...specs], { signal });
}

/**
 * The ignored files that every worktree gets: those that `.worktreeinclude` lists, and `localFiles`, which are names of
 * files in any folder or paths from the root.
 */
export async function includedFiles(root: string, localFiles: string[], signal: AbortSignal): Promise<BytePath[]> {
  const list = (...options: string[]) =>
    UserGit.in(root).fields([...UNTRACKED, ...options], { signal, timeoutMs: SEARCH_MS });
  const hasList = statSync(path.join(root, INCLUDE_FILE), { throwIfNoEntry: false })?.isFile();
  const paths = localFiles.filter((one) => one.includes('/') && existsSync(path.join(root, one)));
  const [tops, below, listed] = await Promise.all([
    // A search by name would go through every installed package.
    list('--exclude-standard', '--directory'),
    paths.length > 0 ? list('--exclude-standard', '--', ...paths) : [],
    hasList ? list(`--exclude-from=${INCLUDE_FILE}`) : [],
  ]);
  const named = tops.filter((top) => localFiles.includes(baseName(top)) && !top.endsWith('/'));
  return [...new Set([...named, ...below, ...(await ignoredAmong(root, listed))])];
}

const ignoredAmong = (root: string, files: BytePath[]) =>
  files.length === 0
    ? []
    : UserGit.reader(root).fields(['check-ignore', '--stdin', '-z'], { input: nulSeparated(files), expect: [0, 1] });

/** Copies ignored files of the main checkout, over nothing. Says what it did. */
export async function copyIgnored(root: string, worktree: string, files: BytePath[]): Promise<string> {
  const linked = await ignoredAmong(
    root,
    files.flatMap((file) => linkedFile(root, file)),
  );
  // What the worktree does not ignore would be committed and landed, secrets and all.
  const safe = new Set(await ignoredAmong(worktree, [...files, ...linked]));
  for (const file of safe) await copyOne(root, worktree, toText(file));
  const refused = files.filter((file) => !safe.has(file));
  return [
    ...(safe.size > 0 ? [`Copied ${listPaths([...safe])}.`] : []),
    ...(refused.length > 0 ? [`Did not copy ${listPaths(refused)}, which this worktree does not ignore.`] : []),
  ].join('\n');
}

/** The file of the checkout that a link such as `.env` leads to, without which its copy would lead nowhere. */
function linkedFile(root: string, file: BytePath): BytePath[] {
  const source = path.join(root, toText(file));
  const end = statOf(source)?.isSymbolicLink() && targetStatOf(source)?.isFile() && realpathSync(source);
  return end && contains(root, end) ? [toBytes(path.relative(root, end).replaceAll(path.sep, '/'))] : [];
}

async function copyOne(root: string, worktree: string, name: string) {
  const [source, target] = [path.join(root, name), path.join(worktree, name)];
  if (!contains(worktree, await realpath(nearestExisting(path.dirname(target))))) {
    throw new Refusal(`Cannot copy ${name}: in this worktree it leads outside, through a link.`);
  }
  if (lstatSync(target, { throwIfNoEntry: false })) return;
  // A link within the repository leads to the worktree's own file. Any other must still reach its target.
  const verbatimSymlinks = contains(root, await realpath(source).catch(() => root));
  await cp(source, target, { recursive: true, verbatimSymlinks, mode: constants.COPYFILE_FICLONE });
  // An ACL may be all that keeps a secret from its group.
  if (lstatSync(source).isFile()) copyAttributes(source, target);
}

const nearestExisting = (folder: string): string =>
  existsSync(folder) ? folder : nearestExisting(path.dirname(folder));
