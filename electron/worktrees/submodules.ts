import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { readNames, sliceBytes, toText, type BytePath } from '../base/byte-paths';
import { contains } from '../base/paths';
import { asOptions, statusOf, type UserGit } from '../git';
import { ExitFailure } from '../process';
import { gitDirsOf, MODE } from '../snapshots';

interface Submodule {
  name: string;
  folder: string;
}

/** Checks out the submodules of a new worktree, and theirs. Returns a warning for each that stays empty. */
export async function checkOutSubmodules(git: UserGit, main: string, signal?: AbortSignal): Promise<string[]> {
  const warnings: string[] = [];
  for (const submodule of await listSubmodules(git)) {
    const [own, mains] = [git.cwd, main].map((root) => path.join(root, submodule.folder)) as [string, string];
    try {
      await checkOut(git, submodule, cloneOf(main, submodule), signal);
      if (existsSync(path.join(own, '.git'))) warnings.push(...(await checkOutSubmodules(git.at(own), mains, signal)));
    } catch (error) {
      if (!(error instanceof ExitFailure)) throw error;
      warnings.push(`The submodule ${submodule.folder} was not checked out. ${error.output.trim().split('\n')[0]}`);
    }
  }
  return warnings;
}

/** Leaves out those that a sparse checkout or the user's config does. */
async function listSubmodules(git: UserGit): Promise<Submodule[]> {
  if (!statSync(path.join(git.cwd, '.gitmodules'), { throwIfNoEntry: false })?.isFile()) return [];
  const read = async (key: string, ...options: string[]) => {
    const args = ['config', ...options, '-z', '--get-regexp', `^submodule\\..*\\.${key}$`];
    const entries = (await git.text(args, { expect: [0, 1, 128] })).split('\0').filter(Boolean);
    return new Map(
      entries.map((entry) => /^submodule\.(.*)\.\w+\n(.*)$/s.exec(entry)?.slice(1) as [string, string]).filter(Boolean),
    );
  };
  const [paths, active] = await Promise.all([read('path', '--file=.gitmodules'), read('active', '--type=bool')]);
  const isWanted = ({ name, folder }: Submodule) =>
    active.get(name) !== 'false' &&
    contains(git.cwd, path.resolve(git.cwd, folder)) &&
    existsSync(path.join(git.cwd, folder));
  return [...paths].map(([name, folder]) => ({ name, folder })).filter(isWanted);
}

/** The main checkout's clone of a submodule, which outlasts `git submodule deinit`. */
function cloneOf(main: string, { name, folder }: Submodule): string | undefined {
  const modules = path.join(gitDirsOf(main).own, 'modules');
  const places = [
    gitDirsOf(path.join(main, folder)).own,
    ...[path.join(modules, name)].filter((one) => contains(modules, one)),
  ];
  return places.find((place) => existsSync(path.join(place, 'objects')));
}

async function checkOut(git: UserGit, { name, folder }: Submodule, clone: string | undefined, signal?: AbortSignal) {
  const update = (...settings: string[]) =>
    git.run([...asOptions(settings), 'submodule', 'update', '--', `:(literal)${folder}`], { signal });
  await git.run(['submodule', 'init', '--', `:(literal)${folder}`], { signal });
  const url = await git.config(`submodule.${name}.url`);
  if (!clone || !url) {
    await update();
    return;
  }

  const done = await update(`submodule.${name}.url=${clone}`, 'protocol.file.allow=always').then(
    () => true,
    (error) => (error instanceof ExitFailure ? false : Promise.reject(error)),
  );
  const inner = git.at(path.join(git.cwd, folder));
  if (existsSync(path.join(inner.cwd, '.git'))) {
    // It must look like a clone of the real remote, or the main checkout's own commits would count as pushed.
    await inner.run(['remote', 'set-url', 'origin', url]);
    await inner.run(['remote', 'set-head', 'origin', '--delete']);
    const remotes = '+refs/remotes/origin/*:refs/remotes/origin/*';
    const fetch = ['fetch', '--quiet', '--prune', '--no-recurse-submodules', clone, remotes];
    await inner.run([...asOptions(['protocol.file.allow=always']), ...fetch], { signal });
  }
  // The main checkout's clone may lack the commit.
  if (!done) await update();
}

/** Whether a checked-out submodule holds nothing but its commit, so that a checkout gives all of it back. */
export async function isPlainSubmodule(git: UserGit, folder: BytePath): Promise<boolean> {
  const name = toText(folder);
  const [record] = await git.fields(['ls-files', '-z', '--stage', '--', `:(literal)${name}`]);
  const inner = git.at(path.join(git.cwd, name));
  const isOwnClone = contains(path.join(gitDirsOf(git.cwd).own, 'modules'), gitDirsOf(inner.cwd).own);
  if (!record?.startsWith(MODE.submodule) || !record.endsWith(`\t${folder}`) || !isOwnClone) return false;
  if ((await statusOf(inner, '--ignored=matching')).length > 0) return false;
  for (const entry of await inner.fields(['ls-files', '-z', '-v', '--stage'])) {
    // Any other letter tells git to pass over the file's edits.
    if (!entry.startsWith('H')) return false;
    if (!entry.startsWith(MODE.submodule, 2)) continue;
    const nested = sliceBytes(entry, entry.indexOf('\t') + 1);
    const isEmpty = (await readNames(inner.cwd, nested)).length === 0;
    if (!isEmpty && !(await isPlainSubmodule(inner, nested))) return false;
  }
  return true;
}
