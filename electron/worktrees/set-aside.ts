import fs from 'node:fs';
import path from 'node:path';
import { writeAtomically } from '../base/atomic-write';
import {
  ancestorsOf,
  onDisk,
  parentOf,
  readNames,
  ROOT,
  sliceBytes,
  statOf,
  withoutSlash,
  type BytePath,
} from '../base/byte-paths';
import { nulSeparated, type Edit } from '../git';
import { isIgnoredByNewRule } from '../snapshots';
import { PACKAGE_FOLDERS, sameContent, unmarkedFiles } from './files-on-disk';
import { moveAllInto, moveInto } from './move-files';
import type { WorktreeOwner } from './owner';
import { SET_ASIDE } from './session-files';
import { eraseFolder } from './worktree';
import { writeOut } from './write-out';

const { copyFile, link, mkdir, readdir, readlink, rm, rmdir, symlink, writeFile } = fs.promises;

/** How what is set aside differs from a user's ignored files, which come back first and keep their session. */
export interface Keeping {
  /** It is build output or holds no file, and goes when the session expires. */
  expires?: boolean;
  /** A command probably made it, so it gives way to what the set-up makes anew. */
  afterSetUp?: boolean;
  /** Copies of files that `snapshot` lacks, and the blobs that they were committed as. */
  spare?: { snapshot: string; blobs: [BytePath, string][] };
}

/** What was set aside at one time. It lies in a numbered folder, by its own paths, beside a list of them. */
export interface Batch extends Keeping {
  paths: BytePath[];
  /** False for older versions of files, which must not turn up among the newer ones. */
  returns: boolean;
}

export const setAsideFolder = ({ files }: WorktreeOwner) => files.pathOf(SET_ASIDE);

/** Newest first, each with the paths that are still there. */
export async function batchesOf(session: WorktreeOwner) {
  const names = await readdir(setAsideFolder(session)).catch((): string[] => []);
  const batches = [];
  for (const name of names.filter((one) => /^\d+$/.test(one)).sort((a, b) => Number(b) - Number(a))) {
    const folder = path.join(setAsideFolder(session), name);
    const listed = await session.files.readJson<Batch>(`${SET_ASIDE}/${name}.json`);
    const batch: Batch = listed ?? { paths: await readNames(folder, ROOT), returns: false };
    const paths = batch.paths.filter((file) => statOf(onDisk(folder, withoutSlash(file))));
    batches.push({ ...batch, name, folder, paths });
  }
  return batches;
}

/** Makes the folder for more files. Their list is written first, so that a crash leaves none of them unlisted. */
async function newBatch(session: WorktreeOwner, batch: Batch): Promise<string> {
  const number = Number((await batchesOf(session))[0]?.name ?? 0) + 1;
  const folder = path.join(setAsideFolder(session), String(number));
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(`${folder}.json`, JSON.stringify(batch), { flush: true });
  return folder;
}

/** Moves files and folders out of the session's worktree, to be kept with the session. */
export async function setAside(session: WorktreeOwner, paths: BytePath[], keeping?: Keeping): Promise<void> {
  if (paths.length === 0) return;
  const folder = await newBatch(session, { ...keeping, paths, returns: true });
  await moveAllInto(session.row.cwd, folder, paths);
}

/** Keeps the versions that `edits` end in, from the store. They are for the user to look at, and never come back. */
export async function setAsideVersions(session: WorktreeOwner, edits: Edit[]): Promise<void> {
  const files = new Map(edits.flatMap(({ path: file, after }) => (after ? [[file, after] as const] : [])));
  if (files.size === 0) return;
  await writeOut(await session.store(), await newBatch(session, { paths: [...files.keys()], returns: false }), files);
}

/** Keeps copies of files in the worktree. `bringBack` leaves them, since a part of a package would break an install. */
export async function setAsideCopies(session: WorktreeOwner, paths: BytePath[], keeping?: Keeping): Promise<void> {
  if (paths.length === 0) return;
  const folder = await newBatch(session, { ...keeping, paths, returns: false });
  for (const file of paths) {
    await mkdir(onDisk(folder, parentOf(file)), { recursive: true });
    await copyFile(onDisk(session.row.cwd, file), onDisk(folder, file), fs.constants.COPYFILE_FICLONE);
  }
}

/**
 * Moves them back, over nothing, and says which. What git no longer ignores would land, secrets and all, and so stays,
 * unless `only` names it to take back a removal that failed.
 */
export async function bringBack(session: WorktreeOwner, { only }: { only?: BytePath[] } = {}): Promise<BytePath[]> {
  const { cwd } = session.row;
  const returned: BytePath[] = [];
  const wanted = new Set(only);
  for (const { folder, paths, returns, afterSetUp } of await batchesOf(session)) {
    if (!returns || (afterSetUp && !only)) continue;
    await bringBackRules(folder, cwd, paths);
    const returning = only ? paths.filter((file) => wanted.has(file)) : await ignoredAmong(session, paths);
    await moveAllInto(folder, cwd, returning);
    returned.push(...returning);
  }
  await clearEmptyBatches(session);
  return returned;
}

/** The same for what waits for the set-up. A folder that the set-up has made again gains only the files that it lacks. */
export async function bringBackGenerated(session: WorktreeOwner): Promise<void> {
  const { cwd } = session.row;
  for (const { folder, paths, afterSetUp, expires } of await batchesOf(session)) {
    if (!afterSetUp || paths.length === 0) continue;
    await bringBackRules(folder, cwd, paths);
    for (const top of await ignoredAmong(session, paths)) {
      // Packages of two installs must not mix.
      if (statOf(onDisk(cwd, withoutSlash(top))) && PACKAGE_FOLDERS.test(top)) {
        for await (const [file] of unmarkedFiles(folder, top)) await moveInto(folder, cwd, file);
      } else await moveInto(folder, cwd, withoutSlash(top));
    }
    // What is left is outdated, and must not turn up after a later resume.
    const left: Batch = { paths, returns: false, expires };
    await writeAtomically(`${folder}.json`, JSON.stringify(left));
  }
  await clearEmptyBatches(session);
}

/** A folder may be ignored by a rule of its own. */
async function bringBackRules(folder: string, cwd: string, paths: BytePath[]) {
  for (const file of paths) if (/(^|\/)\.gitignore$/.test(file)) await moveInto(folder, cwd, file);
}

async function clearEmptyBatches(session: WorktreeOwner) {
  for (const { folder, paths } of await batchesOf(session)) {
    if (paths.length > 0) continue;
    await eraseFolder(folder);
    await rm(`${folder}.json`, { force: true });
  }
  await rmdir(setAsideFolder(session)).catch(() => {});
}

/** A larger file gets a second name instead of a copy, which guards it against all but a write in place. */
const COPY_UP_TO_BYTES = 256 * 1024 ** 2;

/**
 * Runs a command, and puts back whatever of `paths` it has `changed`, as a set-up's `cp .env.example .env` would. Only
 * what is `deleted` comes back after a teardown, since a database that it stops writes its last state.
 */
export async function preservingFiles<T>(
  session: WorktreeOwner,
  paths: BytePath[],
  which: 'changed' | 'deleted',
  run: () => Promise<T>,
): Promise<T> {
  if (paths.length === 0) return run();
  const { cwd } = session.row;
  const folder = await newBatch(session, { paths, returns: true });
  const copied: BytePath[] = [];
  for (const top of new Set(paths.filter((file) => statOf(onDisk(cwd, file))))) {
    for await (const [file, stats] of unmarkedFiles(cwd, top)) {
      const [source, copy] = [onDisk(cwd, file), onDisk(folder, file)];
      if (statOf(copy)) continue;
      await mkdir(onDisk(folder, parentOf(file)), { recursive: true });
      const duplicate = () => copyFile(source, copy, fs.constants.COPYFILE_FICLONE);
      if (stats.isSymbolicLink()) await symlink(await readlink(source, 'buffer'), copy);
      else await (stats.size > COPY_UP_TO_BYTES ? link(source, copy).catch(duplicate) : duplicate());
      copied.push(file);
    }
  }
  const result = await run();
  for (const file of copied) {
    const place = onDisk(cwd, file);
    const isOwn = [...ancestorsOf(file), file].every(
      (each) => statOf(onDisk(cwd, each))?.isDirectory() === (each !== file),
    );
    if (isOwn && !(await sameContent(onDisk(folder, file), place)))
      await rm(which === 'changed' ? place : onDisk(folder, file));
  }
  await bringBack(session);
  return result;
}

async function ignoredAmong(session: WorktreeOwner, paths: BytePath[]) {
  const git = await session.git();
  const ask = (files: BytePath[]) =>
    git.fields(['check-ignore', '--no-index', '-z', '--stdin'], {
      // The prefix keeps a leading colon from being read as magic.
      input: nulSeparated(files.map((file) => `./${file}`)),
      expect: [0, 1],
    });
  // Git gives up at a path beyond a link, which must not keep the others away.
  const ignored = await ask(paths).catch(async () => {
    const found = [];
    for (const file of paths) found.push(...(await ask([file]).catch(() => [])));
    return found;
  });
  const found = new Set(ignored.map((file) => sliceBytes(file, 2)));
  for (const file of paths) if (!found.has(file) && (await isIgnoredByNewRule(git.cwd, git, file))) found.add(file);
  return [...found];
}

export const discardSetAside = (session: WorktreeOwner) => eraseFolder(setAsideFolder(session));
