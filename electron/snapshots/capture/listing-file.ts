import { createHash } from 'node:crypto';
import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { writeAtomically } from '../../base/atomic-write';
import { childOf, ROOT, statOf, type BytePath } from '../../base/byte-paths';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import { Damaged, type Objects } from '../objects/objects';
import { movedInAt, readSnapshot, type Snapshot } from '../objects/snapshot';
import { statDataIn } from '../objects/stamps';
import { diffTrees, EMPTY_TREE, MODE, readTree } from '../objects/trees';
import { find, newDirectory, newFile, type Directory } from './listing';

/** The file has a line for each directory. Its stat data spares a restart from reading unchanged files. */
type Line = [dir: BytePath, files: Saved[]];
type Saved = [name: BytePath, blob: string, bits: number, stamp: string, attributes: string];

const BLOBS_PER_QUESTION = 4000;
const UNUSED_MS = 14 * 24 * 60 * 60 * 1000;

export const listingFileOf = (objects: Objects, root: string) =>
  join(objects.dir, 'listings', createHash('sha1').update(root).digest('hex'));

function* linesOf(directory: Directory, dir: BytePath): Generator<string> {
  const files: Saved[] = [];
  for (const [name, entry] of directory.entries) {
    if (entry.kind === 'directory') yield* linesOf(entry, childOf(dir, name));
    if (entry.kind !== 'file' || !entry.stamp) continue;
    files.push([name, entry.blob, entry.bits, btoa(entry.stamp), entry.attributes ?? '']);
  }
  if (files.length > 0) yield `${JSON.stringify([dir, files] satisfies Line)}\n`;
}

function* inChunks(lines: Iterable<string>): Generator<string> {
  let chunk = '';
  for (const line of lines) {
    chunk += line;
    if (chunk.length < 100_000) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}

export async function saveListing(objects: Objects, root: string, top: Directory): Promise<void> {
  const file = listingFileOf(objects, root);
  try {
    await writeAtomically(file, inChunks(linesOf(top, ROOT)));
  } catch {
    // Without the file, the next start only reads more.
  }
}

async function listTree(objects: Objects, tree: string, dir: BytePath, all: Map<BytePath, Directory>) {
  const directory = newDirectory();
  all.set(dir, directory);
  for (const [name, { mode, id }] of await readTree(objects, tree)) {
    const entry = mode === MODE.tree ? await listTree(objects, id, childOf(dir, name), all) : newFile(id, mode);
    directory.entries.set(name, entry);
  }
  return directory;
}

/** So that a damaged store does not pass its gaps on to new snapshots. */
async function forgetLostBlobs(objects: Objects, directories: Map<BytePath, Directory>): Promise<void> {
  const files = [...directories.values()].flatMap(({ entries }) =>
    [...entries.values()].filter((entry) => entry.kind === 'file'),
  );
  for (let start = 0; start < files.length; start += BLOBS_PER_QUESTION) {
    const some = files.slice(start, start + BLOBS_PER_QUESTION);
    const stored = await objects.stored(
      some.flatMap(({ blob, attributes }) => (attributes ? [blob, attributes] : blob)),
    );
    for (const file of some) {
      if (!stored.has(file.blob)) file.blob = '';
      if (file.attributes && !stored.has(file.attributes)) file.attributes = undefined;
    }
  }
}

async function addStatData(file: string, directories: Map<BytePath, Directory>): Promise<void> {
  for (const line of (await readFile(file, 'utf8')).split('\n').slice(0, -1)) {
    if (sliceIsOver()) await nextSlice();
    const [dir, files] = JSON.parse(line) as Line;
    for (const [name, blob, bits, stamp, attributes] of files) {
      const entry = directories.get(dir)?.entries.get(name);
      if (entry?.kind !== 'file' || entry.blob !== blob || (entry.attributes ?? '') !== attributes) continue;
      entry.bits = bits;
      entry.stamp = Buffer.from(stamp, 'base64').toString('latin1');
      entry.inode = statDataIn(entry.stamp).ino;
    }
  }
}

interface Loaded {
  top: Directory;
  snapshot: Snapshot;
}

/** The listing of the first of these snapshots that can be read. */
export async function loadListing(objects: Objects, root: string, snapshots: string[]): Promise<Loaded | undefined> {
  for (const id of snapshots) {
    try {
      const directories = new Map<BytePath, Directory>();
      const snapshot = await readSnapshot(objects, id);
      const top = await listTree(objects, snapshot.files, ROOT, directories);
      for (const [dir, { entries }] of snapshot.movedIn.size > 0 ? directories : []) {
        for (const [name, entry] of entries) {
          if (entry.kind === 'file') entry.movedIn = movedInAt(snapshot, childOf(dir, name));
        }
      }
      for (const { path, after } of await diffTrees(objects, EMPTY_TREE, snapshot.attributes)) {
        const { entry, exact } = find(top, path);
        if (exact && entry?.kind === 'file') entry.attributes = after?.blob;
      }
      await forgetLostBlobs(objects, directories);
      await addStatData(listingFileOf(objects, root), directories).catch(() => {});
      return { top, snapshot };
    } catch (error) {
      if (!(error instanceof Damaged)) throw error;
    }
  }
  return undefined;
}

/** Removes the files that nothing has saved for a long time, and all of them once the store has no snapshots. */
export async function pruneListings(objects: Objects, all: boolean): Promise<void> {
  for (const name of await readdir(join(objects.dir, 'listings'))) {
    const file = join(objects.dir, 'listings', name);
    if (all || Date.now() - (statOf(file)?.mtimeMs ?? 0) > UNUSED_MS) await rm(file, { force: true });
  }
}
