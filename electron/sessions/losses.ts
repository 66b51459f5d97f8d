import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Loss } from '../../shared/workspace';
import { currentBranch, git } from './repository';

const BUILD_FOLDERS = new Set(
  `node_modules dist build out target coverage __pycache__ .venv venv .tox .cache .next .nuxt .svelte-kit .turbo
   .parcel-cache .vite .gradle .pytest_cache .mypy_cache .ruff_cache .dart_tool DerivedData Pods`.split(/\s+/),
);
const BUILD_FILES = /(\.(o|pyc|class|tsbuildinfo|eslintcache|DS_Store)|\.egg-info\/|\bThumbs\.db)$/;

/** A folder's path ends in a slash. A file that is merely called `build` may be somebody's script. */
const isBuildOutput = (file: string) =>
  BUILD_FILES.test(file) ||
  file
    .split('/')
    .slice(0, -1)
    .some((name) => BUILD_FOLDERS.has(name));

const records = (listing: string) => listing.split('\0').filter(Boolean);

export async function statusOf(cwd: string, ...flags: string[]): Promise<{ code: string; file: string }[]> {
  const args = ['--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=none', ...flags];
  const listing = await git(cwd, '--no-optional-locks', 'status', ...args);
  return records(listing).map((record) => ({ code: record.slice(0, 2), file: record.slice(3) }));
}

/** What removing the worktree at `cwd` would destroy even after a commit. `root` is the main checkout. */
export async function findLosses(cwd: string, root: string): Promise<Loss[]> {
  const status = await statusOf(cwd, '--ignored=matching');
  const ignored = status.filter(({ code, file }) => code === '!!' && !isBuildOutput(file)).map(({ file }) => file);

  const folders = records(await git(cwd, 'ls-tree', '-r', '-d', '-z', '--name-only', 'HEAD'));
  const paths = [...folders, ...status.map(({ file }) => file.replace(/\/$/, ''))];
  const nested = new Set(paths.filter((file) => existsSync(path.join(cwd, file, '.git'))));
  const losses: Loss[] = [...nested].map((file) => ({ path: file, kind: 'nested-repository' }));

  for (const file of [...ignored, ...(await hiddenEdits(cwd))]) {
    if (nested.has(file.replace(/\/$/, '')) || (await sameBytes(path.join(cwd, file), path.join(root, file)))) continue;
    losses.push({ path: file, kind: 'ignored' });
  }

  const stranded = (await currentBranch(cwd)) ? '' : await strandedCommit(cwd);
  return stranded ? [...losses, { path: stranded, kind: 'detached-commits' }] : losses;
}

/** HEAD, if no branch, tag or remote branch holds it. */
export const strandedCommit = (cwd: string) =>
  git(cwd, 'rev-list', '--max-count=1', '--abbrev-commit', 'HEAD', '--not', '--branches', '--tags', '--remotes');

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
