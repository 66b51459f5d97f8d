import type { FileVersion } from '../../../shared/snapshots';
import { ancestorsOf, type BytePath } from '../../base/byte-paths';
import { nextSlice, sliceIsOver } from '../../base/scheduling';
import type { Edit } from '../../git';
import { ObjectWriter } from '../objects/object-writer';
import type { Objects } from '../objects/objects';
import { whyUnseen, type Position, type Snapshot } from '../objects/snapshot';
import { editTree, EMPTY_TREE, fileFinder } from '../objects/trees';
import { mergeTrees } from './merge';

/** An edit whose `before` may be a blob of the user's repository, which `readBefore` then gives as a checkout would. */
export interface ParallelEdit extends Edit {
  readBefore?: () => Promise<Buffer>;
}

export type Edits = Map<BytePath, ParallelEdit>;

/** What changed from one snapshot to another. */
export interface SnapshotEdits {
  edits: Edits;
  /** The folders that the edits have done away with. */
  emptied: Set<BytePath>;
  position: Position;
  /** What the later snapshot has at these paths. One that it could not see is left out. */
  versionsOf(paths: BytePath[]): Promise<Map<BytePath, FileVersion | null>>;
}

export async function knownVersions(objects: Objects, snapshot: Snapshot, paths: BytePath[]) {
  const findFile = fileFinder(objects, snapshot.files);
  const versions = new Map<BytePath, FileVersion | null>();
  for (const path of paths) {
    if (sliceIsOver()) await nextSlice();
    const version = await findFile(path);
    if (version ?? !(whyUnseen(snapshot, path) ?? snapshot.position.sparse)) versions.set(path, version);
  }
  return versions;
}

export const sameVersion = (a: FileVersion | null, b: FileVersion | null) => a?.blob === b?.blob && a?.mode === b?.mode;

/** The paths that both have changed, and those where one has a file and the other a folder. */
export async function overlappingPaths(one: Edits, other: Edits): Promise<Set<BytePath>> {
  const paths = new Set<BytePath>();
  const collect = async (ours: Edits, theirs: Edits) => {
    for (const { path, before } of ours.values()) {
      if (theirs.has(path)) paths.add(path);
      const file = !before && ancestorsOf(path).find((dir) => theirs.get(dir)?.after);
      if (file) paths.add(path).add(file);
      if (sliceIsOver()) await nextSlice();
    }
  };
  await collect(one, other);
  await collect(other, one);
  return paths;
}

interface Side {
  base: string;
  work: string;
  paths: Set<BytePath>;
}

/** Merges two sets of edits, which need not start from the same files. Only the edited files are in its trees. */
export async function mergeParallelEdits(objects: Objects, ours: ParallelEdit[], theirs: ParallelEdit[]) {
  const writer = new ObjectWriter(objects);
  const [one, other] = [await sideOf(objects, writer, ours), await sideOf(objects, writer, theirs)];
  const shared = [...one.paths].filter((path) => other.paths.has(path));

  /** Carries `moved` over to the base of `fixed`, so that what lies between the two bases is neither's work. */
  async function conflictsOf(fixed: Side, moved: Side) {
    const carried = await mergeTrees(objects, writer, { base: moved.base, ours: moved.work, theirs: fixed.base });
    const merged = await mergeTrees(objects, writer, { base: fixed.base, ours: fixed.work, theirs: carried.tree });
    // A deletion that cannot be carried over leaves no markers to conflict with.
    const lost = carried.unmerged.filter(({ path, current }) => !current && shared.includes(path));
    return new Set([...merged.unmerged, ...lost].map(({ path }) => path));
  }

  let conflicts = await conflictsOf(one, other);
  // Work that builds on the other's, which it got with its base, conflicts only when it is carried backwards.
  if (conflicts.size > 0 && one.base !== other.base) {
    const reverse = await conflictsOf(other, one);
    conflicts = new Set([...conflicts].filter((path) => reverse.has(path)));
  }
  return { conflicts: [...conflicts].sort(), merging: shared.filter((path) => !conflicts.has(path)).sort() };
}

export async function sideOf(objects: Objects, writer: ObjectWriter, given: ParallelEdit[]): Promise<Side> {
  const edits: Edit[] = [];
  for (const { path, before: named, after, readBefore } of given) {
    const before = named && readBefore ? { ...named, blob: await writer.add('blob', await readBefore()) } : named;
    if (!sameVersion(before, after)) edits.push({ path, before, after });
  }
  const treeOf = (version: 'before' | 'after') => {
    const files = edits.flatMap((edit) => (edit[version] ? { ...edit, after: edit[version] } : []));
    return editTree(objects, writer, EMPTY_TREE, files);
  };
  return { base: await treeOf('before'), work: await treeOf('after'), paths: new Set(edits.map(({ path }) => path)) };
}
