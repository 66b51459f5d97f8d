import type { FileVersion } from '../../../shared/snapshots';
import { ancestorsOf, toText, type BytePath } from '../../base/byte-paths';
import { parseEdits, UserGit, type Edit, type Git } from '../../git';
import { switched } from '../capture/history';
import { findIncoming } from '../capture/incoming';
import { knownEdits } from '../diff/changes';
import { MARKER_SIZE, mergeTrees } from '../merge/merge';
import { joinLines, listHunks, readLines, withoutHunk } from '../objects/lines';
import { ObjectWriter } from '../objects/object-writer';
import type { Objects } from '../objects/objects';
import { repositoryIds } from '../objects/repository-ids';
import { readSnapshot, writeSnapshot, type Snapshot } from '../objects/snapshot';
import { editTree, EMPTY_TREE, fileFinder, MODE } from '../objects/trees';

/** Where a span's own change begins. */
export interface OwnStart {
  /** The span's `pre` with all that came in by a pull, merge or rebase, as if that had come first. */
  pre: string;
  /** Files in which some of the span's own work cannot be told from what came in, and so counts as that. */
  mixed: BytePath[];
}

/** Null if nothing came in, or if the span switched branches. */
export async function findOwnStart(
  root: string,
  objects: Objects,
  span: { pre: string; post: string; startedAt?: number },
): Promise<OwnStart | null> {
  const [pre, post] = [await readSnapshot(objects, span.pre), await readSnapshot(objects, span.post)];
  const [from, to] = [pre.position, post.position];
  if (from.head === to.head && from.merging === to.merging) return null;
  const git = UserGit.reader(root);
  const { files, tips } = await findIncoming(git, from, to, await currentName(git, to.branch), span.startedAt);
  if (tips.length === 0 || (await switched(git, from, to))) return null;

  const { edits } = await knownEdits(objects, pre, post);
  const writer = new ObjectWriter(objects);
  const [named, unmerged] = [new Set<BytePath>(), new Set<BytePath>()];
  let tree = pre.files;
  const known = [from.head, from.merging].filter((id) => id !== null);
  for (const tip of tips) {
    const incoming = await editsBetween(git, objects, writer, [...known, ...tip.own], tip.id, pre);
    const treeOf = (side: 'before' | 'after') =>
      editTree(
        objects,
        writer,
        EMPTY_TREE,
        incoming.flatMap((edit) => (edit[side] ? { ...edit, after: edit[side] } : [])),
      );
    const merged = await mergeTrees(objects, writer, {
      base: await treeOf('before'),
      ours: tree,
      theirs: await treeOf('after'),
    });
    await writer.flush();
    tree = merged.tree;
    for (const { path } of incoming) named.add(path);
    for (const { path } of merged.unmerged) unmerged.add(path);
    known.push(tip.id);
  }

  const find = fileFinder(objects, tree);
  const arrived: Edit[] = [];
  const mixed: BytePath[] = [];
  // What the span left as it was is no part of either change, whatever the commits say.
  for (const { path, before, after } of edits) {
    const merged = await find(path);
    const isUnexplained =
      !named.has(path) && merged?.blob === before?.blob && [path, ...ancestorsOf(path)].some((one) => files.has(one));
    if (isUnexplained || unmerged.has(path)) {
      const blob = !isUnexplained && merged && after && (await settledAsIn(objects, writer, merged.blob, after.blob));
      arrived.push({ path, before, after: blob ? { ...merged, blob } : after });
      mixed.push(path);
    } else arrived.push({ path, before, after: merged });
  }
  const start: Snapshot = {
    ...pre,
    files: await editTree(objects, writer, pre.files, arrived),
    position: { ...from, head: to.head, merging: to.merging },
  };
  return { pre: await writeSnapshot(writer, start), mixed };
}

/** A branch that has been renamed keeps its log under the new name, which is then the one checked out. */
async function currentName(git: Git, branch: BytePath | null): Promise<BytePath | null> {
  if (
    !branch ||
    (await git.run(['show-ref', '--verify', '--quiet', toText(branch)], { expect: [0, 1, 128] })).code === 0
  )
    return branch;
  const { output } = await git.run(['symbolic-ref', '--quiet', 'HEAD'], { expect: [0, 1, 128] });
  return (output.toString('latin1').trim() as BytePath) || null;
}

/** What `tip` adds to the commits that were `known`, with each file as a checkout would write it. */
async function editsBetween(
  git: Git,
  objects: Objects,
  writer: ObjectWriter,
  known: string[],
  tip: string,
  pre: Snapshot,
) {
  const [base] = known.length > 0 ? await git.lines(['merge-base', tip, ...known], { expect: [0, 1, 128] }) : [];
  const all = parseEdits(
    await git.fields(['diff-tree', '-r', '-z', '--no-renames', base ?? (await git.emptyTree()), tip]),
  );
  const edits = all.filter(({ before, after }) => before?.mode !== MODE.submodule && after?.mode !== MODE.submodule);
  const findBefore = fileFinder(objects, pre.files);
  const isAsHeld = async (version: FileVersion, { blob }: FileVersion) =>
    version.blob === (await repositoryIds(objects, tip, [blob]))(blob);
  const checkedOut = async (path: BytePath, version: Edit['before'], held: Edit['before']) => {
    // A file that the folder held exactly as it is committed passes through no filter.
    if (!version) return null;
    if (held && (await isAsHeld(version, held))) return { ...version, blob: held.blob };
    const args = version.mode === MODE.link ? ['blob'] : ['--filters', `--path=${toText(path)}`];
    return { ...version, blob: await writer.add('blob', (await git.run(['cat-file', ...args, version.blob])).output) };
  };
  const stored = await objects.stored(edits.flatMap(({ after }) => after?.blob ?? []));
  const converted: Edit[] = [];
  for (const { path, before, after } of edits) {
    const held = await findBefore(path);
    const isPlain = (!before || before.blob === held?.blob) && stored.has(after?.blob ?? '');
    converted.push({
      path,
      before: await checkedOut(path, before, held),
      after: isPlain ? after : await checkedOut(path, after, null),
    });
  }
  return converted;
}

/** A file with conflict markers, with each conflict as the span settled it. Null if it has none. */
async function settledAsIn(
  objects: Objects,
  writer: ObjectWriter,
  marked: string,
  settled: string,
): Promise<string | null> {
  const [before, after] = [await readLines(objects, marked), await readLines(objects, settled)];
  let open = false;
  const inConflict = before.map((line) => {
    const was = (open ||= line.startsWith('<'.repeat(MARKER_SIZE)));
    if (line.startsWith('>'.repeat(MARKER_SIZE))) open = false;
    return was;
  });
  if (!inConflict.includes(true)) return null;
  let lines = after;
  for (const hunk of (await listHunks(objects, marked, settled)).toReversed()) {
    const { oldStart, oldLines } = hunk;
    if (!inConflict.slice(oldStart, oldStart + Math.max(oldLines, 1)).includes(true))
      lines = withoutHunk(before, lines, hunk);
  }
  return writer.add('blob', joinLines(lines));
}
