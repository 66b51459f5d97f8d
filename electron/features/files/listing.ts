import type { Dirent } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { FolderEntry } from '../../../shared/files';
import { isAbsence, TEMPORARY } from '../../base/byte-paths';
import { explained, isGitName, resolveInside } from '../../base/inside';
import type { UserGit } from '../../git';

const POLL_MS = 400;
const MAX_NAMED = 50;
const byName = new Intl.Collator('en', { numeric: true }).compare;

export async function listFolder(git: UserGit, given: string): Promise<FolderEntry[]> {
  const folder = await resolveInside(git.cwd, given);
  const all = await readdir(folder, { withFileTypes: true }).catch((error: unknown) => {
    if (isAbsence(error)) return [];
    throw explained(error, given);
  });
  const shown = all.filter(({ name }) => !isGitName(name) && !name.startsWith(TEMPORARY));
  if (shown.length === 0) return [];
  const leadsToFolder = (link: Dirent) =>
    resolveInside(git.cwd, path.join(given, link.name))
      .then(async (target) => (await stat(target)).isDirectory())
      .catch(() => false);
  const ignored = await ignoredAmong(git.at(folder), shown);
  const entries = [];
  for (const entry of shown) {
    const isFolder = entry.isSymbolicLink() ? await leadsToFolder(entry) : entry.isDirectory();
    entries.push({ name: entry.name, folder: isFolder, ignored: ignored.has(entry.name) });
  }
  return entries.sort((a, b) => Number(b.folder) - Number(a.folder) || byName(a.name, b.name));
}

async function ignoredAmong(git: UserGit, entries: Dirent[]): Promise<Set<string>> {
  // The prefix keeps a name from being read as pathspec magic. With its index, git would search all of it for each name.
  const input = entries.map(({ name }) => `./${name}\0`).join('');
  const matched = await git.text(['check-ignore', '--no-index', '-z', '--stdin'], { input, expect: [0, 1, 128] });
  if (!matched) return new Set();
  const ignored = new Set(
    matched
      .split('\0')
      .slice(0, -1)
      .map((name) => name.slice('./'.length)),
  );
  // Naming a few is much quicker than matching every tracked file against the rules.
  const among = ignored.size > MAX_NAMED ? ['--ignored'] : ['--', ...[...ignored].map((name) => `:(literal)${name}`)];
  for (const tracked of await listFiles(git, '--cached', ...among)) ignored.delete(tracked.split('/')[0]!);
  return ignored;
}

const listFiles = async (git: UserGit, ...flags: string[]) =>
  (await git.text(['ls-files', '-z', '--exclude-standard', ...flags])).split('\0').slice(0, -1);

export async function allPaths(git: UserGit): Promise<string[]> {
  const [seen, ignored, deleted] = await Promise.all([
    listFiles(git, '--cached', '--others'),
    listFiles(git, '--others', '--ignored', '--directory'),
    listFiles(git, '--deleted'),
  ]);
  const paths = new Set([...seen, ...ignored]);
  for (const gone of deleted) paths.delete(gone);
  return [...paths].filter((file) => !file.endsWith('/') && !file.includes(TEMPORARY));
}

/** Polls, because the snapshots' watcher skips ignored files, and on macOS a new watcher makes that one lose events. */
export async function* watchStamps(root: string, paths: string[], signal?: AbortSignal): AsyncGenerator<string[]> {
  const stampOf = async (given: string) => {
    const { ino, size, ctimeMs } = await stat(await resolveInside(root, given));
    return `${ino} ${size} ${ctimeMs}`;
  };
  for (let last; ; await delay(POLL_MS, null, { signal })) {
    const stamps = await Promise.all(paths.map((given) => stampOf(given).catch(() => 'none')));
    if (stamps.join() !== last) yield stamps;
    last = stamps.join();
  }
}
