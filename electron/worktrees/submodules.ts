import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { contains } from '../base/paths';
import { asAbsent, asOptions, type UserGit } from '../git';
import { ExitFailure } from '../process';
import { gitDirsOf } from '../snapshots';
import { modulesOf } from './submodule-clones';

export const FROM_DISK = asOptions(['protocol.file.allow=always']);
const REMOTE_REFS = '+refs/remotes/origin/*:refs/remotes/origin/*';

export interface Submodule {
  name: string;
  folder: string;
  url: string;
}

/** Checks out the submodules of a new worktree, and theirs. Returns a warning for each that stays empty. */
export async function checkOutSubmodules(git: UserGit, main: string, signal?: AbortSignal): Promise<string[]> {
  return checkOutEach(git, main, await listSubmodules(git, main), signal);
}

/**
 * Call it before a merge, and what it returns after. Git leaves a submodule at its old commit, which the next
 * `git add` would take for a revert. One that the session has moved itself stays, and git keeps edits in any.
 */
export async function followSubmodules(git: UserGit, main: string): Promise<() => Promise<string[]>> {
  const stays = new Set<string>();
  for (const { folder } of await listSubmodules(git, main)) {
    const inner = git.at(path.join(git.cwd, folder));
    const linked = await git.text(['rev-parse', `:0:${folder}`]).catch(asAbsent);
    if (!isCheckedOut(inner.cwd) || linked !== (await inner.resolve('HEAD'))) stays.add(folder);
  }
  return async () =>
    checkOutEach(
      git,
      main,
      (await listSubmodules(git, main)).filter(({ folder }) => !stays.has(folder)),
    );
}

export const isCheckedOut = (folder: string) => existsSync(path.join(folder, '.git'));

/** A clone whose commit could not be fetched has a `.git` too, but an empty index. */
export const hasCheckout = async (git: UserGit) => isCheckedOut(git.cwd) && (await git.text(['ls-files'])) !== '';

export async function checkOutEach(git: UserGit, main: string, submodules: Submodule[], signal?: AbortSignal) {
  const warnings: string[] = [];
  for (const submodule of submodules) {
    const inner = git.at(path.join(git.cwd, submodule.folder));
    const mains = path.join(main, submodule.folder);
    try {
      const follow = isCheckedOut(inner.cwd)
        ? await followSubmodules(inner, mains)
        : () => checkOutSubmodules(inner, mains, signal);
      await checkOut(git, submodule, cloneOf(main, submodule), signal);
      if (isCheckedOut(inner.cwd)) warnings.push(...(await follow()));
    } catch (error) {
      if (!(error instanceof ExitFailure)) throw error;
      const cause = /^(fatal|error): .*/m.exec(error.output)?.[0] ?? error.output.trim();
      warnings.push(`The submodule ${submodule.folder} was not checked out. ${cause}`);
    }
  }
  return warnings;
}

/** Leaves out those that the user's config does. One outside a sparse checkout, or in no commit yet, is only `declared`. */
export async function listSubmodules(
  git: UserGit,
  main: string,
  which: 'present' | 'declared' = 'present',
): Promise<Submodule[]> {
  if (!statSync(path.join(git.cwd, '.gitmodules'), { throwIfNoEntry: false })?.isFile()) return [];
  const read = async (...options: string[]) => {
    const listing = await git.text(['config', ...options, '-z', '--get-regexp', '^(submodule|remote)\\.'], {
      expect: [0, 1, 128],
    });
    return new Map(Array.from(listing.matchAll(/([^\0\n]+)\n([^\0]*)/g), ([, key = '', value = '']) => [key, value]));
  };
  const [declared, config] = await Promise.all([read('--file=.gitmodules'), read()]);
  const remote = config.get('remote.origin.url') ?? [...config].find(([key]) => /^remote\..*\.url$/.test(key))?.[1];
  return [...declared].flatMap(([key, folder]) => {
    const name = /^submodule\.(.*)\.path$/.exec(key)?.[1];
    const given = declared.get(`submodule.${name}.url`);
    const url = config.get(`submodule.${name}.url`) ?? (given && resolveUrl(given, remote ?? main));
    const place = path.resolve(git.cwd, folder);
    const isWanted =
      config.get(`submodule.${name}.active`) !== 'false' &&
      contains(git.cwd, place) &&
      (which === 'declared' || existsSync(place));
    return name && url && isWanted ? { name, folder, url } : [];
  });
}

/** A URL that starts with `./` or `../` is relative to the superproject's, which may be `host:path`. */
export function resolveUrl(url: string, base: string): string {
  const [, step, rest = ''] = /^(\.\.?)\/(.*)/s.exec(url) ?? [];
  const parent = step === '..' ? base.replace(/[^/\\:]+[/\\]*$/, '') : base.replace(/[/\\]*$/, '/');
  return !step ? url : /^\.\.?\//.test(rest) ? resolveUrl(rest, parent) : parent + rest;
}

/** The main checkout's clone of a submodule, which outlasts `git submodule deinit`. */
function cloneOf(main: string, { name, folder }: Submodule): string | undefined {
  const modules = modulesOf(main);
  const places = [
    gitDirsOf(path.join(main, folder)).own,
    ...[path.join(modules, name)].filter((one) => contains(modules, one)),
  ];
  return places.find((place) => existsSync(path.join(place, 'objects')));
}

async function checkOut(
  git: UserGit,
  { name, folder, url }: Submodule,
  clone: string | undefined,
  signal?: AbortSignal,
) {
  // Not by `git submodule init`, which would write to the config that the user's checkout shares.
  const setting = `--config-env=submodule.${name}.url=TURNWISE_SUBMODULE`;
  const update = (from: string, ...flags: string[]) => {
    const args = [setting, ...(from === clone ? FROM_DISK : []), 'submodule', 'update', ...flags];
    return git.with({ TURNWISE_SUBMODULE: from }).run([...args, '--', `:(literal)${folder}`], { signal });
  };
  const inner = git.at(path.join(git.cwd, folder));
  const fetch = (...args: string[]) =>
    inner.run([...FROM_DISK, 'fetch', '--quiet', '--no-recurse-submodules', ...args], { signal });

  if (clone && !isCheckedOut(inner.cwd)) {
    // The main checkout's clone may lack the commit, which the last step then fetches.
    await update(clone).catch(asAbsent);
    if (isCheckedOut(inner.cwd) && (await inner.config('remote.origin.url')) === clone) {
      // It must look like a clone of the real remote, or the main checkout's own commits would count as pushed.
      await inner.run(['remote', 'set-url', '--', 'origin', url]);
      await inner.run(['remote', 'set-head', 'origin', '--delete']);
      await fetch('--prune', clone, REMOTE_REFS);
    }
  } else if (clone) {
    await fetch(clone, 'HEAD', REMOTE_REFS).catch(asAbsent);
    await update(url, '--no-fetch').catch(asAbsent);
  }
  await update(url);
}
