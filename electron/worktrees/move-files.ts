import fs from 'node:fs';
import { basename, dirname } from 'node:path';
import { writeAtomically } from '../base/atomic-write';
import {
  ancestorsOf,
  childOf,
  codeOf,
  concatBytes,
  onDisk,
  parentOf,
  readNames,
  statOf,
  TEMPORARY,
  toBytes,
  withoutSlash,
  type BytePath,
} from '../base/byte-paths';
import { whenFree } from '../base/when-free';
import { copyAttributes } from '../snapshots';
import { sameContent } from './files-on-disk';

const { chmod, copyFile, link, mkdir, open, readlink, rename, rmdir, symlink, unlink, utimes } = fs.promises;

/** Where files with hard links were copied to, by inode. Moves that share this keep such links across disks. */
type Copies = Map<number, string | Buffer>;

/**
 * Moves a file or folder to the same path under another root. It overwrites nothing and follows no link, so what finds
 * its place taken stays behind. At every moment each file is whole in one place or in both, and a second call goes on.
 */
export async function moveInto(from: string, to: string, file: BytePath, copies: Copies = new Map()): Promise<void> {
  for (const folder of ancestorsOf(file)) {
    const there = statOf(onDisk(to, folder));
    if (!there) await mkdir(onDisk(to, folder));
    else if (!there.isDirectory()) return;
  }
  await move(from, file, to, file, copies);
}

/** The same for several, a folder's path with or without its slash. */
export async function moveAllInto(from: string, to: string, files: BytePath[]): Promise<void> {
  const copies: Copies = new Map();
  for (const file of files) await moveInto(from, to, withoutSlash(file), copies);
}

/** The same under any name, in a folder that exists. */
export const moveAs = (source: string, target: string) =>
  move(dirname(source), toBytes(basename(source)), dirname(target), toBytes(basename(target)), new Map());

async function move(from: string, file: BytePath, to: string, as: BytePath, copies: Copies): Promise<void> {
  const [source, target] = [onDisk(from, file), onDisk(to, as)];
  const [stats, there] = [statOf(source), statOf(target)];
  if (!stats || (!there && (await renamed(source, target)))) return;

  if (stats.isDirectory()) {
    if (there && !there.isDirectory()) return;
    if (!there) await mkdir(target, 0o700);
    await chmod(source, stats.mode | 0o700);
    for (const name of await readNames(from, file))
      await move(from, childOf(file, name), to, childOf(as, name), copies);
    if (!there) {
      copyAttributes(source, target);
      await chmod(target, stats.mode);
    }
    return rmdir(source).catch(() => {});
  }
  if (there && !(await sameContent(source, target))) return;
  if (!there && stats.isSymbolicLink()) await symlink(await readlink(source, 'buffer'), target);
  if (!there && stats.isFile() && !(await linked(copies.get(stats.ino), source, target))) {
    // Always the same name, so that the next call clears what a crash has left.
    const partial = onDisk(to, childOf(parentOf(as), concatBytes(TEMPORARY, 'moving')));
    const write = async () => {
      await copyFile(source, partial);
      await chmod(partial, 0o600);
      const copy = await open(partial, 'r+');
      await copy.sync().finally(() => copy.close());
      await utimes(partial, stats.atime, stats.mtime);
      copyAttributes(source, partial);
    };
    await writeAtomically(target, write, { temporary: partial });
  }
  if (stats.nlink > 1) copies.set(stats.ino, target);
  await unlink(source);
}

/** False too on a file system without hard links. */
const linked = async (copy: string | Buffer | undefined, source: string | Buffer, target: string | Buffer) =>
  !!copy &&
  (await sameContent(source, copy)) &&
  link(copy, target).then(
    () => true,
    () => false,
  );

/** False across file systems, and for a read-only folder, whose entry for its parent cannot be rewritten. */
const renamed = (source: string | Buffer, target: string | Buffer) =>
  whenFree(() => rename(source, target)).then(
    () => true,
    (error: unknown) => (['EXDEV', 'EACCES'].includes(codeOf(error) ?? '') ? false : Promise.reject(error)),
  );
