import { existsSync, lstatSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Loss } from '../../shared/closing';
import { isBuildOutput } from '../snapshots/build-output';
import { git, gitOrNull } from './repository';

/** Their packages often ship a `.env` of their own. */
const PACKAGE_FOLDERS = /(^|\/)(node_modules|\.?venv|\.tox|Pods)\/$/;
const SEARCH_DEPTH = 3;
/** Few enough for a command line on Windows. */
const PATHS_AT_ONCE = 100;

/** The repositories and `.env` files near the top of a folder of build output. */
async function keepsakesIn(cwd: string, folder: string, wanted: RegExp, depth = SEARCH_DEPTH): Promise<string[]> {
  const found: string[] = [];
  for (const entry of await readdir(path.join(cwd, folder), { withFileTypes: true }).catch(() => [])) {
    const name = folder + entry.name;
    if (wanted.test(entry.name)) found.push(name);
    else if (entry.isDirectory() && depth > 1) found.push(...(await keepsakesIn(cwd, `${name}/`, wanted, depth - 1)));
  }
  return found;
}

const records = (listing: string) => listing.split('\0').filter(Boolean);

export async function statusOf(cwd: string, ...flags: string[]): Promise<{ code: string; file: string }[]> {
  const args = ['--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=none', ...flags];
  const listing = await git(cwd, '--no-optional-locks', 'status', ...args);
  return records(listing).map((record) => ({ code: record.slice(0, 2), file: record.slice(3) }));
}

/** What removing the worktree at `cwd` would destroy even after a commit. `root` is the main checkout. */
export async function findLosses(cwd: string, root: string): Promise<Loss[]> {
  const status = await statusOf(cwd, '--ignored=matching');
  const allIgnored = status.filter(({ code }) => code === '!!').map(({ file }) => file);
  const keepsakes: string[] = [];
  for (const output of allIgnored.filter(isBuildOutput)) {
    keepsakes.push(
      ...(await keepsakesIn(cwd, output, PACKAGE_FOLDERS.test(output) ? /^\.git$/ : /^\.(git|env(\..*)?)$/)),
    );
  }
  const isRepository = (file: string) => file.endsWith('/.git');
  const ignored = [
    ...allIgnored.filter((file) => !isBuildOutput(file)),
    ...keepsakes.filter((file) => !isRepository(file)),
  ];

  const folders = records(await git(cwd, 'ls-tree', '-r', '-d', '-z', '--name-only', 'HEAD'));
  const paths = [
    ...folders,
    ...status.map(({ file }) => file.replace(/\/$/, '')),
    ...keepsakes.filter(isRepository).map((file) => path.posix.dirname(file)),
  ];
  const nested = new Set(paths.filter((file) => existsSync(path.join(cwd, file, '.git'))));
  const losses: Loss[] = [...nested].map((file) => ({ path: file, kind: 'nested-repository' }));

  for (const file of [...ignored, ...(await hiddenEdits(cwd))]) {
    if (nested.has(file.replace(/\/$/, '')) || (await sameBytes(path.join(cwd, file), path.join(root, file)))) continue;
    losses.push({ path: file, kind: 'ignored' });
  }

  for (const file of await strippedByFilters(cwd)) losses.push({ path: file, kind: 'filtered' });

  // The worktree's own reflog, which goes with it, is all that still names a detached HEAD that was left.
  const reflog = (await gitOrNull(cwd, 'reflog', 'show', '--format=%gs', 'HEAD', '--')) ?? '';
  const left = Array.from(reflog.matchAll(/^checkout: moving from ([0-9a-f]{40,}) /gm), ([, commit = '']) => commit);
  const stranded = await Promise.all([...new Set(['HEAD', ...left])].map((commit) => strandedCommit(cwd, commit)));
  for (const commit of new Set(stranded)) if (commit) losses.push({ path: commit, kind: 'detached-commits' });
  return losses;
}

/** The commit's short name, if no branch, tag or remote branch holds it. */
export const strandedCommit = (cwd: string, commit = 'HEAD') =>
  gitOrNull(cwd, 'rev-list', '--max-count=1', '--abbrev-commit', commit, '--not', '--branches', '--tags', '--remotes');

/** Files that would not come back from a commit as they are, such as a notebook whose output a filter removes. */
async function strippedByFilters(cwd: string) {
  const plain = (text: string) => text.replaceAll('\r', '').trimEnd();
  const stripped = [];
  for (const file of await filteredFiles(cwd)) {
    if (!lstatSync(path.join(cwd, file), { throwIfNoEntry: false })?.isFile()) continue;
    const blob = await git(cwd, 'hash-object', '-w', '--', file);
    const returning = await git(cwd, 'cat-file', '--filters', `--path=${file}`, blob);
    if (plain(returning) !== plain(await readFile(path.join(cwd, file), 'utf8'))) stripped.push(file);
  }
  return stripped;
}

/** All but those of LFS, which gives back what it was given. */
async function filteredFiles(cwd: string) {
  const settings = (await gitOrNull(cwd, 'config', '--name-only', '--get-regexp', '^filter\\.')) ?? '';
  const filters = Array.from(settings.matchAll(/^filter\.(?!lfs\.)(.+)\.\w+$/gm), ([, name]) => name);
  const files = filters.length > 0 ? records(await git(cwd, 'ls-files', '-z', '-co', '--exclude-standard')) : [];
  const filtered: string[] = [];
  while (files.length > 0) {
    const answers = records(await git(cwd, 'check-attr', '-z', 'filter', '--', ...files.splice(0, PATHS_AT_ONCE)));
    // Each answer is a path, the attribute's name and its value.
    filtered.push(...answers.filter((_, index) => index % 3 === 0 && filters.includes(answers[index + 2])));
  }
  return filtered;
}

/** Files marked assume-unchanged or skip-worktree, whose edits `git add` passes over. */
async function hiddenEdits(cwd: string) {
  return records(await git(cwd, 'ls-files', '-v', '-z'))
    .filter((record) => /^[a-zS] /.test(record))
    .map((record) => record.slice(2))
    .filter((file) => existsSync(path.join(cwd, file)));
}

const sameBytes = (one: string, other: string) =>
  Promise.all([readFile(one), readFile(other)]).then(
    ([a, b]) => a.equals(b),
    () => false,
  );
