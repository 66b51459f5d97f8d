import path from 'node:path';
import type { Loss } from '../../shared/closing';
import {
  childOf,
  fold,
  isAlias,
  onDisk,
  readEntries,
  ROOT,
  sliceBytes,
  statOf,
  toText,
  withoutSlash,
  withSlash,
  type BytePath,
} from '../base/byte-paths';
import { contains } from '../base/paths';
import { ignoredPaths, type UserGit } from '../git';
import { gitDirsOf, MODE } from '../snapshots';
import { contentOf } from './files-on-disk';
import { gitFolderLosses } from './git-folder-losses';
import { mainCheckoutHas, sortIgnored } from './ignored-work';
import { clonesWithWork } from './kept-clones';
import type { WorktreeOwner } from './owner';
import { isPlainSubmodule } from './plain-submodule';
import type { Keeping } from './set-aside';
import { modulesOf } from './submodule-clones';

/** How a worktree differs from what its branch would hold after a commit of everything. */
export interface Differences {
  /** What needs the user's word. */
  losses: Loss[];
  setAside: BytePath[];
  /** The ignored files that a resume can copy from the main checkout. */
  sameAsMain: [file: BytePath, digest: string][];
  /** For those of `setAside` that are not kept as the user's own. */
  keeping: Map<BytePath, Keeping>;
  /** Every file and folder that the commit would not give back, be it lost, set aside or reproducible. */
  outside: BytePath[];
  /** The names of the submodules' clones that have work of their own. */
  clones: string[];
  /** The folders among `outside` whose files only those clones give back, each with its commit. */
  submodules: [BytePath, string][];
}

/** Accounts for every path in the worktree and for its git folder. It reads the disk, which has all that a snapshot has. */
export async function compareWithBranch(session: WorktreeOwner): Promise<Differences> {
  const { cwd } = session.row;
  const git = await session.git();
  const ignored = await ignoredPaths(git);
  const { files, flagged } = await committable(git);
  const uncommittable = await otherPaths(cwd, files, ignored);
  const sorted = await sortIgnored(session, ignored);

  const clones = await clonesWithWork(git, session.root);
  const repositories: BytePath[] = [];
  const submodules: Differences['submodules'] = [];
  for (const folder of uncommittable.nested) {
    const inner = git.at(path.join(cwd, toText(folder)));
    const isInIt = (name: string) => contains(gitDirsOf(inner.cwd).own, path.join(modulesOf(cwd), name));
    if (!(await isPlainSubmodule(git, folder).catch(() => false))) repositories.push(folder);
    else if (clones.all.some(isInIt)) submodules.push([folder, await inner.text(['rev-parse', 'HEAD'])]);
  }
  const hidden: BytePath[] = [];
  const filtered: BytePath[] = [];
  for (const file of flagged) {
    if (!(await comesBack(git, file, 'staged')) && !(await mainCheckoutHas(session, file))) hidden.push(file);
  }
  for (const file of await withFilters(git, files)) if (!(await comesBack(git, file, 'added'))) filtered.push(file);

  const named = (paths: BytePath[], kind: Loss['kind']) => paths.map((file) => ({ path: toText(file), kind }));
  return {
    losses: [
      ...named(repositories, 'nested-repository'),
      ...sorted.losses,
      ...named(hidden, 'ignored'),
      ...named(filtered, 'filtered'),
      ...named(uncommittable.passedOver, 'passed-over'),
      ...(await gitFolderLosses(git)),
      ...clones.unpushed.map((name): Loss => ({ path: name, kind: 'submodule-commits' })),
    ],
    setAside: [...sorted.setAside, ...hidden],
    sameAsMain: sorted.sameAsMain,
    keeping: sorted.keeping,
    outside: [...ignored, ...flagged, ...uncommittable.nested, ...uncommittable.passedOver],
    clones: clones.all,
    submodules,
  };
}

/** The files that `git add --all` would leave in the index, and those of them whose edits it is told to pass over. */
async function committable(git: UserGit) {
  const files = new Set(await git.fields(['ls-files', '-z', '--others', '--exclude-standard']));
  const flagged: BytePath[] = [];
  for (const record of await git.fields(['ls-files', '-z', '-v', '--stage'])) {
    const file = sliceBytes(record, record.indexOf('\t') + 1);
    if (record.startsWith(MODE.submodule, 2)) continue;
    files.add(file);
    if (/^[a-zS]/.test(record) && statOf(onDisk(git.cwd, file))?.isDirectory() === false) flagged.push(file);
  }
  return { files, flagged };
}

/** What is on disk, and neither among `files` nor ignored. */
async function otherPaths(cwd: string, files: Set<BytePath>, ignored: BytePath[]) {
  const known = new Set([...files, ...ignored.map(withoutSlash)]);
  const spellings = new Map([...known].map((file) => [fold(file), file]));
  const isRespelt = (file: BytePath) => spellings.has(fold(file)) && isAlias(cwd, spellings.get(fold(file))!);
  const nested: BytePath[] = [];
  const passedOver: BytePath[] = [];
  const visit = async (folder: BytePath) => {
    const entries = await readEntries(cwd, folder).catch(() => null);
    if (!entries) return void passedOver.push(withSlash(folder));
    if (folder && entries.some(({ name }) => name === '.git')) return void nested.push(folder);
    for (const entry of entries) {
      const file = childOf(folder, entry.name);
      // A tracked file's name may now be a folder's.
      const isKnown = (known.has(file) || isRespelt(file)) && !(entry.isDirectory() && files.has(file));
      if (isKnown || file === '.git') continue;
      if (entry.isDirectory()) await visit(file);
      else if (entry.isFile() || entry.isSymbolicLink()) passedOver.push(file);
    }
  };
  await visit(ROOT);
  return { nested, passedOver };
}

/** Leaves out those of LFS, which gives back what it was given. */
async function withFilters(git: UserGit, files: Set<BytePath>) {
  const settings = await git.text(['config', '--name-only', '--get-regexp', '^filter\\.'], { expect: [0, 1] });
  const filters = Array.from(settings.matchAll(/^filter\.(?!lfs\.)(.+)\.\w+$/gm), ([, name]) => name);
  if (filters.length === 0) return [];
  const used = await git.attributeOf([...files], 'filter');
  return [...files].filter((file, index) => filters.includes(used[index]) && statOf(onDisk(git.cwd, file))?.isFile());
}

/** Whether a checkout would give the file back as it is, which it does not for a notebook whose output is stripped. */
async function comesBack(git: UserGit, file: BytePath, version: 'staged' | 'added') {
  const [place, name] = [onDisk(git.cwd, file), toText(file)];
  const content = await contentOf(place);
  const blob = version === 'staged' ? `:0:${name}` : await git.writeBlob(Buffer.from(content, 'latin1'), name);
  const { code, output } = await git.run(['cat-file', '--filters', `--path=${name}`, blob], { expect: [0, 128] });
  const plain = (text: string) => text.replaceAll('\r\n', '\n').replace(/\n+$/, '');
  return code === 0 && plain(output.toString('latin1')) === plain(content);
}
