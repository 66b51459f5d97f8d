import path from 'node:path';
import type { LeftOut } from '../../../../shared/landing';
import type { NotCovered } from '../../../../shared/snapshots';
import {
  ancestorsOf,
  childOf,
  onDisk,
  readNames,
  sliceBytes,
  statOf,
  toBytes,
  toText,
  withSlash,
  type BytePath,
} from '../../../base/byte-paths';
import type { UserGit } from '../../../git';
import { MODE } from '../../../snapshots';
import type { LandingContext } from '../work/context';
import { asAdded } from '../work/history';
import { ignoredIn } from '../work/ignored';
import { hasRepository, listLinks } from '../repository/nested';
import { checkedOut, mainClone, ownClone } from '../work/submodules';
import { splitLines } from '../repository/text-cache';
import { listTree, type Files, type Version } from '../repository/trees';

/** The session's files as git gave them, and the tree that lands. */
export interface ComparedTrees {
  tree: string;
  work: Files;
  result: Files;
}

type Difference = [file: BytePath, kind: LeftOut['kind']];

/** Files marked assume-unchanged or skip-worktree, which `git add` does not read. */
export async function listHidden(git: UserGit): Promise<Set<BytePath>> {
  const flagged = (await git.fields(['ls-files', '-v', '-z'])).filter((record) => /^[a-zS] /.test(record));
  return new Set(flagged.map((record) => sliceBytes(record, 2)));
}

/**
 * Compares every file that the session has changed, as its last snapshot has it, with what lands. A difference is
 * reported whatever its cause, which only chooses the words.
 */
export async function findLeftFiles(context: LandingContext, snapshot: string, { tree, work, result }: ComparedTrees) {
  const { git, session, present } = context;
  const store = await session.store();
  const { edits, position } = await store.edits(session.row.first ?? snapshot, snapshot);
  const hidden = present ? await listHidden(git) : new Set<BytePath>();
  const held: Files = new Map([...edits].map(([file, { after }]) => [file, after]));
  const notCovered = (await store.notCovered(snapshot)).filter((one) => !path.isAbsolute(one.path));
  const namesOf = (entries: NotCovered[]) => entries.map((one) => toBytes(one.path));
  const onceIgnored = namesOf(notCovered.filter(({ reason }) => reason === 'once-ignored'));
  const unread = namesOf(notCovered.filter(({ reason }) => reason !== 'once-ignored'));

  const differing: BytePath[] = [];
  const linked = new Map<BytePath, Files>();
  for (const [file, raw] of [...held, ...unread.map((name) => [name, undefined] as const)]) {
    const link = ancestorsOf(file).find((folder) => work.get(folder)?.mode === MODE.submodule);
    if (link) linked.set(link, (linked.get(link) ?? new Map()).set(file.slice(link.length + 1), raw));
    // Git has just read such a file itself, through filters that need not give the same bytes twice.
    else if (present && raw !== null && work.has(file) && !hidden.has(file)) continue;
    else if (raw === undefined ? !work.has(file) : !(await lands(file, raw))) differing.push(file);
  }

  async function lands(file: BytePath, raw: Version) {
    const versions = [work.get(file), result.get(file)];
    // A sparse checkout only puts files out of sight.
    if (!raw) return versions.some((one) => !one || one.mode === MODE.submodule) || position.sparse !== undefined;
    for (const version of versions) if (version && (await isSame(context, git, file, raw, version))) return true;
    return false;
  }

  const ignored = new Set(
    await ignoredIn(
      git,
      work,
      differing.filter((file) => !work.has(file)),
    ),
  );
  const found = differing.map((file): Difference => {
    if (hidden.has(file)) return [file, 'hidden'];
    const repository = present && ancestorsOf(file).find((folder) => hasRepository(path.join(git.cwd, toText(folder))));
    if (ignored.has(file)) return [file, 'ignored'];
    return repository ? [withSlash(repository), 'repository'] : [file, present ? 'unread' : 'not-on-branch'];
  });
  for (const [link, files] of linked) {
    const left = await leftInSubmodule(context, tree, link, work.get(link)!.blob, files);
    found.push(...left.map((file): Difference => [childOf(link, file), 'submodule']));
  }
  for (const file of onceIgnored) {
    const isFile = present && statOf(onDisk(git.cwd, file))?.isFile();
    const onDiskAs = () => git.text(['hash-object', '--', toText(file)]);
    if (!work.has(file) || (isFile && (await onDiskAs()) !== work.get(file)?.blob)) found.push([file, 'once-ignored']);
  }
  return found;
}

async function isSame(
  context: LandingContext,
  git: UserGit,
  file: BytePath,
  raw: NonNullable<Version>,
  landed: NonNullable<Version>,
) {
  if (raw.blob === landed.blob) return true;
  if (landed.mode === MODE.submodule) return false;
  if (git === context.git && (await asAdded(context, file, raw)).blob === landed.blob) return true;
  // The rules that converted its line ends may have gone with the worktree.
  const contents = [await (await context.session.store()).bytes(raw.blob), await git.readBlob(landed.blob)];
  return new Set(contents.map((content) => splitLines(content).join('\n') + content.at(-1))).size === 1;
}

/** The submodule's `files` that differ from the commit that it lands as. */
async function leftInSubmodule(context: LandingContext, tree: string, link: BytePath, commit: string, files: Files) {
  const own = checkedOut(context, link);
  if (own) return uncommittedIn(own, (file) => files.has(file));
  const clone = (await ownClone(context, tree, link)) ?? (await mainClone(context, tree, link));
  const committed: Files = clone && (await clone.resolve(commit)) ? await listTree(clone, commit) : new Map();
  const left: BytePath[] = [];
  for (const [file, raw] of files) {
    const version = committed.get(file);
    // Files are gone from a submodule that is no longer checked out.
    if (
      raw === null
        ? version && !context.present
        : !(version && raw && (await isSame(context, clone!, file, raw, version)))
    )
      left.push(file);
  }
  return left;
}

/** What a submodule's own git has not committed, with those of its hidden files that were `changed`. */
async function uncommittedIn(git: UserGit, changed: (file: BytePath) => boolean) {
  const options = ['--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=none'];
  const dirty = (await git.fields(['status', ...options])).map((record) => sliceBytes(record, 3));
  for (const folder of (await listLinks(git)).keys()) {
    const place = path.join(git.cwd, toText(folder));
    if (!hasRepository(place))
      dirty.push(...(await readNames(git.cwd, folder).catch(() => [])).map((name) => childOf(folder, name)));
  }
  return [...dirty, ...(await hiddenEdits(git)).filter(changed)];
}

async function hiddenEdits(git: UserGit) {
  const edited: BytePath[] = [];
  for (const file of await listHidden(git)) {
    if (!statOf(onDisk(git.cwd, file))?.isFile()) continue;
    const [now, known] = await Promise.all([
      git.text(['hash-object', '--', toText(file)]),
      git.text(['rev-parse', `:0:${toText(file)}`]),
    ]);
    if (now !== known) edited.push(file);
  }
  return edited;
}

/** For a session whose snapshots have expired: the places in its folder into which `git add` does not look. */
export async function findLeftOnDisk(context: LandingContext, { work }: ComparedTrees): Promise<Difference[]> {
  const found = (await hiddenEdits(context.git)).map((file): Difference => [file, 'hidden']);
  for (const [link, version] of work) {
    if (version?.mode !== MODE.submodule) continue;
    const own = checkedOut(context, link);
    const files = own ? await uncommittedIn(own, () => true) : await readNames(context.git.cwd, link).catch(() => []);
    found.push(...files.map((file): Difference => [childOf(link, file), 'submodule']));
  }
  return found;
}
