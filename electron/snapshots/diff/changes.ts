import { MAX_PATCH_BYTES, megabytes } from '../../../shared/limits';
import type { FileChange, FileContent } from '../../../shared/snapshots';
import type { BytePath } from '../../base/byte-paths';
import { decodeFile, isUtf16, markedEncoding } from '../../base/decoding';
import { Refusal } from '../../base/refusal';
import { textHunks } from '../../base/text-hunks';
import { asChange, parseChanges, type Edit } from '../../git';
import { ObjectWriter } from '../objects/object-writer';
import { asDamage, Damaged, isObjectId, type Objects } from '../objects/objects';
import { repositoryIds } from '../objects/repository-ids';
import { whyUnseen, type Snapshot } from '../objects/snapshot';
import { diffTrees, editTree, fileFinder } from '../objects/trees';

export const MAX_SHOWN_BYTES = 4 << 20;
const MAX_IMAGE_BYTES = 10 << 20;
const MAX_KEPT_COUNTS = 20_000;

type LineCounts = Pick<FileChange, 'added' | 'removed'>;

/** The edits from one snapshot to another, apart from the paths that only seem edited because one could not see them. */
export async function knownEdits(objects: Objects, from: Snapshot, to: Snapshot) {
  const edits: Edit[] = [];
  const unknown: BytePath[] = [];
  for (const edit of await diffTrees(objects, from.files, to.files)) {
    if (whyUnseen(from, edit.path) ?? whyUnseen(to, edit.path)) unknown.push(edit.path);
    else edits.push(edit);
  }
  return { edits, unknown };
}

/** The files of `to`, with every path that either snapshot could not see left as in `from`. */
async function comparableFiles(objects: Objects, from: Snapshot, to: Snapshot): Promise<string> {
  const sameUnseen = from.unseen.size === to.unseen.size && [...from.unseen.keys()].every((key) => to.unseen.has(key));
  if (sameUnseen && from.known.size + to.known.size === 0) return to.files;
  const { edits, unknown } = await knownEdits(objects, from, to);
  if (unknown.length === 0) return to.files;
  const writer = new ObjectWriter(objects);
  const files = await editTree(objects, writer, from.files, edits);
  await writer.flush();
  return files;
}

/** Files with the same bytes and git mode in both snapshots, but other permissions. */
async function permissionEdits(objects: Objects, from: Snapshot, to: Snapshot): Promise<Edit[]> {
  const findBefore = fileFinder(objects, from.files);
  const findAfter = fileFinder(objects, to.files);
  const edits: Edit[] = [];
  for (const path of new Set([...from.permissions.keys(), ...to.permissions.keys()])) {
    if (from.permissions.get(path) === to.permissions.get(path)) continue;
    const before = await findBefore(path);
    const after = before && (await findAfter(path));
    if (before && before.blob === after?.blob && before.mode === after.mode) edits.push({ path, before, after });
  }
  return edits;
}

/** Counting lines reads every changed file, so `most` leaves the counts out and stops after that many files. */
export async function listChanges(
  objects: Objects,
  from: Snapshot,
  to: Snapshot,
  most?: number,
): Promise<FileChange[]> {
  const files = await comparableFiles(objects, from, to);
  const args = ['diff-tree', '-r', '-z', '-M', '--raw', ...(most ? [] : ['--numstat']), from.files, files];
  const fields = files === from.files ? [] : await objects.git.fields(args).catch(asDamage);
  const changes = parseChanges(fields, most);
  if (most) return changes;
  for (const change of changes) if (change.binary) Object.assign(change, await countUtf16Lines(objects, change));
  for (const edit of await permissionEdits(objects, from, to)) changes.push(asChange(edit));
  return changes.sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** By the two blobs. A running turn lists the same binary files again and again. */
const lineCounts = new Map<string, LineCounts | null>();

/** Git takes UTF-16 for binary, and counts no lines in it. Null for any other file. */
async function countUtf16Lines(objects: Objects, { before, after }: FileChange): Promise<LineCounts | null> {
  const key = `${before?.blob} ${after?.blob}`;
  if (lineCounts.has(key)) return lineCounts.get(key)!;
  const sizes = await objects.sizes([before, after].flatMap((version) => version?.blob ?? []));
  if (sizes.some((bytes = Infinity) => bytes > MAX_SHOWN_BYTES)) return null;
  const versions = await Promise.all(
    [before, after].map(async (version) => (version ? objects.read('blob', version.blob) : Buffer.alloc(0))),
  );
  const [old, now] = versions.map(markedEncoding).some(isUtf16) ? versions.map((bytes) => decodeFile(bytes)) : [];
  const hunks = old && now && textHunks(old.text, now.text);
  const total = (side: 'oldLines' | 'newLines') => hunks!.reduce((sum, hunk) => sum + hunk[side], 0);
  const counts = hunks ? { added: total('newLines'), removed: total('oldLines') } : null;
  if (lineCounts.size >= MAX_KEPT_COUNTS) lineCounts.clear();
  lineCounts.set(key, counts);
  return counts;
}

export async function makePatch(objects: Objects, from: Snapshot, to: Snapshot, file?: string): Promise<Buffer> {
  const trees = [from.files, await comparableFiles(objects, from, to)];
  const args = ['diff-tree', '-r', '-M', '--patch', '--binary', ...trees, ...(file ? ['--', `:(literal)${file}`] : [])];
  const { child, ended, cancel } = objects.git.start(args);
  child.stdin.end();
  const chunks: Buffer[] = [];
  let bytes = 0;
  child.stdout.on('data', (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes > MAX_PATCH_BYTES) cancel();
    else chunks.push(chunk);
  });
  const { code, failure } = await ended;
  if (bytes > MAX_PATCH_BYTES) {
    throw new Refusal(`The patch is over the limit of ${megabytes(MAX_PATCH_BYTES)}. The turn can still be undone.`);
  }
  return code === 0 ? withRepositoryIds(objects, to.position.head, Buffer.concat(chunks)) : asDamage(failure());
}

const BINARY_IDS = /^index ([0-9a-f]{40})\.\.([0-9a-f]{40})(?=.*\nGIT binary patch$)/gm;

/** `git apply` checks a binary file against the ids in the patch, by its repository's own hash. */
async function withRepositoryIds(objects: Objects, head: string | null, patch: Buffer) {
  if (!head || isObjectId(head)) return patch;
  const text = patch.toString('latin1');
  const blobs = [...text.matchAll(BINARY_IDS)].flatMap(([, ...ids]) => ids.filter(isObjectId));
  const idOf = await repositoryIds(objects, head, blobs);
  const named = (blob: string) => (isObjectId(blob) ? idOf(blob) : '0'.repeat(head.length));
  const renamed = text.replace(BINARY_IDS, (_, from: string, to: string) => `index ${named(from)}..${named(to)}`);
  return Buffer.from(renamed, 'latin1');
}

export async function readContent(objects: Objects, blob: string): Promise<FileContent> {
  const [bytes] = await objects.sizes([blob]);
  if (bytes === undefined) throw new Damaged();
  if (bytes > MAX_SHOWN_BYTES) return { kind: 'too-large', bytes };
  const decoded = decodeFile(await objects.read('blob', blob));
  return decoded ? { kind: 'text', text: decoded.text } : { kind: 'binary', bytes };
}

/** In base64. Null if it is too large to show. */
export async function readImage(objects: Objects, blob: string): Promise<string | null> {
  const [bytes = 0] = await objects.sizes([blob]);
  return bytes > MAX_IMAGE_BYTES ? null : (await objects.read('blob', blob)).toString('base64');
}
