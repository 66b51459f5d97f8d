import {
  ancestorsOf,
  relativeTo,
  ROOT,
  toBytes,
  toText,
  withoutSlash,
  withSlash,
  type BytePath,
} from '../../base/byte-paths';
import type { ObjectWriter } from './object-writer';
import { Damaged, type Objects } from './objects';
import { editTree, EMPTY_TREE, encodeTree, fileFinder, MODE, readTree } from './trees';

/** A path is `once-ignored` if it is withheld though no rule of its folder matches, until git tracks it. */
export type UnseenReason = 'ignored' | 'once-ignored' | 'too-large' | 'unreadable';

/** Where the user's repository stood. */
export interface Position {
  branch: BytePath | null;
  head: string | null;
  /** The other side of an unfinished merge. */
  merging: string | null;
  stash: string | null;
  /** The entries of the stash below its newest, if there are any. */
  olderStashes?: string[];
  /** Stands for the patterns of a sparse checkout, if there are any. */
  sparse?: string;
}

/** Throughout, the path of a directory ends in a slash. */
export interface Snapshot {
  /** A tree of raw bytes. */
  files: string;
  /** A tree with a blob at the path of each file that has extended attributes. */
  attributes: string;
  /** The attributes of each directory that has others than its parent. These paths end in no slash. */
  directoryAttributes: Map<BytePath, string>;
  /** It was taken by 0.1.0, which read no attributes and no hard links. */
  lacksAttributes?: boolean;
  /** Paths that were there but not read. They are unknown, never absent. */
  unseen: Map<BytePath, UnseenReason>;
  /** Files in unseen places of which `files` tells the truth all the same, by holding or lacking them. */
  known: Set<BytePath>;
  /** The ignored paths that a tool can make again. */
  reproducible: Set<BytePath>;
  /** The files that were moved here from where no snapshot looks, and when that was noticed. A directory stands for all of its files. */
  movedIn: Map<BytePath, number>;
  /** Permission bits, where they are not the usual ones, and of every directory that has no file in the tree. */
  permissions: Map<BytePath, number>;
  /** The names of each file that has several here, sorted. */
  links: BytePath[][];
  position: Position;
  /** Where each submodule and nested repository stood, by its directory. */
  nested: Map<BytePath, Position>;
}

interface Meta {
  unseen: [BytePath, UnseenReason][];
  permissions: [BytePath, number][];
  position: Position;
  nested?: [BytePath, Position][];
  known?: BytePath[];
  reproducible?: BytePath[];
  movedIn?: [BytePath, number][];
  directoryAttributes?: [BytePath, BytePath][];
  links?: BytePath[][];
}

const FILES = toBytes('files');
const ATTRIBUTES = toBytes('attributes');
const META = toBytes('meta.json');

const sorted = <T>(map: Map<BytePath, T>) => [...map].sort(([a], [b]) => (a < b ? -1 : 1));

/** A snapshot is a tree and not a commit: it has no date, so equal folders get equal ids. */
export async function writeSnapshot(writer: ObjectWriter, snapshot: Snapshot): Promise<string> {
  const { files, attributes, unseen, permissions, position, nested, known, reproducible, movedIn } = snapshot;
  const meta: Meta = { unseen: sorted(unseen), permissions: sorted(permissions), position };
  if (nested.size > 0) meta.nested = sorted(nested);
  if (known.size > 0) meta.known = [...known].sort();
  if (reproducible.size > 0) meta.reproducible = [...reproducible].sort();
  if (movedIn.size > 0) meta.movedIn = sorted(movedIn);
  if (snapshot.links.length > 0) meta.links = snapshot.links;
  if (!snapshot.lacksAttributes) {
    meta.directoryAttributes = sorted(snapshot.directoryAttributes).map(([dir, text]) => [dir, toBytes(text)]);
  }
  const tree = encodeTree([
    { name: FILES, mode: MODE.tree, id: files },
    ...(attributes === EMPTY_TREE ? [] : [{ name: ATTRIBUTES, mode: MODE.tree, id: attributes }]),
    { name: META, mode: MODE.file, id: await writer.add('blob', Buffer.from(JSON.stringify(meta), 'latin1')) },
  ]);
  const id = await writer.add('tree', tree);
  await writer.flush();
  return id;
}

export async function readSnapshot(objects: Objects, id: string): Promise<Snapshot> {
  const entries = await readTree(objects, id);
  const files = entries.get(FILES);
  const metaFile = entries.get(META);
  if (!files || !metaFile) throw new Damaged();
  const meta = JSON.parse((await objects.read('blob', metaFile.id)).toString('latin1')) as Meta;
  return {
    files: files.id,
    attributes: entries.get(ATTRIBUTES)?.id ?? EMPTY_TREE,
    directoryAttributes: new Map(meta.directoryAttributes?.map(([dir, bytes]) => [dir, toText(bytes)])),
    lacksAttributes: !meta.directoryAttributes,
    unseen: new Map(meta.unseen),
    known: new Set(meta.known),
    reproducible: new Set(meta.reproducible),
    movedIn: new Map(meta.movedIn),
    permissions: new Map(meta.permissions),
    links: meta.links ?? [],
    position: meta.position,
    nested: new Map(meta.nested),
  };
}

/** As a snapshot lists hard links: the paths that share a label. */
export function asLinks(labels: Iterable<[path: BytePath, label: string]>): BytePath[][] {
  const groups = new Map<string, BytePath[]>();
  for (const [path, label] of [...labels].sort(([a], [b]) => (a < b ? -1 : 1)))
    (groups.get(label) ?? groups.set(label, []).get(label)!).push(path);
  return [...groups.values()].filter((names) => names.length > 1);
}

/** Labels each path by the first name of its file, which for most is the path itself. */
export function linkLabels({ links }: Pick<Snapshot, 'links'>): (path: BytePath) => BytePath {
  const first = new Map(links.flatMap((names) => names.map((name) => [name, names[0]!])));
  return (path) => first.get(path) ?? path;
}

/** Finds the blob of each file's extended attributes. */
export function attributesFinder(objects: Objects, { attributes }: Snapshot) {
  const findFile = fileFinder(objects, attributes);
  return async (path: BytePath) => (attributes === EMPTY_TREE ? undefined : (await findFile(path))?.blob);
}

/** A snapshot's tree of attributes, with those of some files replaced or removed. */
export async function withAttributes(
  objects: Objects,
  writer: ObjectWriter,
  { attributes }: Snapshot,
  blobs: Map<BytePath, string | undefined>,
): Promise<string> {
  if (attributes === EMPTY_TREE && ![...blobs.values()].some(Boolean)) return attributes;
  const edits = [...blobs].map(([path, blob]) => ({
    path,
    before: null,
    after: blob ? { blob, mode: MODE.file } : null,
  }));
  // A file may take the place of a directory, or the reverse, so the removals go first.
  for (const some of [edits.filter(({ after }) => !after), edits.filter(({ after }) => after)]) {
    attributes = await editTree(objects, writer, attributes, some);
    await writer.flush();
  }
  return attributes;
}

export const listedDirectories = ({ permissions }: Snapshot): [BytePath, number][] =>
  [...permissions].filter(([path]) => path.endsWith('/')).map(([path, bits]) => [withoutSlash(path), bits]);

/** Where the repository at `dir` stood, which is `ROOT` for the folder's own. */
export const positionAt = ({ position, nested }: Snapshot, dir: BytePath) => (dir ? nested.get(dir) : position);

/** Sorts paths by the directory of the innermost repository that holds them, and names them from there. */
export function byRepository({ nested }: Snapshot, paths: BytePath[]): Map<BytePath, BytePath[]> {
  const groups = new Map<BytePath, BytePath[]>();
  for (const path of paths) {
    const dir = ancestorsOf(path).findLast((one) => nested.has(one)) ?? ROOT;
    if (!groups.has(dir)) groups.set(dir, []);
    groups.get(dir)?.push(relativeTo(dir, path));
  }
  return groups;
}

/** Why a snapshot cannot say what a file held, if it cannot. */
export function whyUnseen(
  { unseen, known }: Pick<Snapshot, 'unseen'> & Partial<Snapshot>,
  path: BytePath,
): UnseenReason | undefined {
  if (unseen.size === 0 || known?.has(path)) return undefined;
  return ancestorsOf(path).reduce((reason, dir) => reason ?? unseen.get(withSlash(dir)), unseen.get(path));
}

export const movedInAt = ({ movedIn }: Snapshot, path: BytePath): number | undefined =>
  ancestorsOf(path).reduceRight((mark, dir) => mark ?? movedIn.get(withSlash(dir)), movedIn.get(path));

/** Unseen by choice, so the disk can still be asked whether anything is there. */
export function isIgnored(snapshot: Pick<Snapshot, 'unseen'> & Partial<Snapshot>, path: BytePath): boolean {
  const reason = whyUnseen(snapshot, path);
  return reason === 'ignored' || reason === 'once-ignored';
}
