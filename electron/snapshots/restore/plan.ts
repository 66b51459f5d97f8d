import type {
  Conflict,
  ConflictedFile,
  FileChange,
  FileVersion,
  Hunk,
  MergedPlace,
  Source,
} from '../../../shared/snapshots';
import { onDisk, statOf, toBytes, toText, type BytePath } from '../../base/byte-paths';
import { pathsOverlap } from '../../base/paths';
import { Refusal } from '../../base/refusal';
import type { Edit } from '../../git';
import { knownEdits, listChanges } from '../diff/changes';
import type { FolderHistory } from '../history/history';
import { mergeReversal } from '../reversal/reversal';
import { Settlement, type Choices } from '../reversal/settlement';
import { joinLines, listHunks, readLines, withoutHunk } from '../objects/lines';
import { ObjectWriter } from '../objects/object-writer';
import type { Objects } from '../objects/objects';
import type { Permissions } from '../objects/permissions';
import { isIgnored, whyUnseen, type Snapshot } from '../objects/snapshot';
import { diffTrees, fileFinder } from '../objects/trees';
import { planDirectoryAttributes } from './directory-attributes';
import { planDirectories, type DirectoryStep } from './directory-steps';
import { planFiles } from './file-steps';
import { mergeLinks } from './hard-links';
import { movedAway } from './moved-away';
import { newlyCheckedOut } from './newly-checked-out';

export interface FileState extends FileVersion {
  bits: number;
  /** The blob of its extended attributes, if it has any. */
  attributes?: string;
}

/** One path that a restore writes or deletes. */
export interface FileStep {
  path: BytePath;
  before: FileState | null;
  after: FileState | null;
  /** Another name of the file that it becomes. */
  linkTo?: BytePath;
}

export interface Plan {
  steps: FileStep[];
  directories: DirectoryStep[];
  directoryAttributes: [BytePath, string][];
  result: Snapshot;
  /** The paths whose changes are taken back, under the names that they had then. */
  reversed: BytePath[];
  /** Paths that would be restored if every snapshot involved had seen them. */
  leftAlone: BytePath[];
  /** Committed files that stay, since the span only checked them out. */
  checkedOut: BytePath[];
  places: MergedPlace[];
  brokenSyntax: string[];
}

/** Every restore takes back what happened from `pre` to `post`, in a folder that is at `now`. */
export interface Reversal {
  pre: Snapshot;
  post: Snapshot;
  now: Snapshot;
  file?: string;
  /** Of `file`. */
  hunk?: Hunk;
  /** A turn is put back, so `pre` is the later snapshot. */
  forwards?: boolean;
  foreign?: boolean;
  by?: Source;
}

export interface Unplannable {
  unmerged: BytePath[];
  conflicts: Conflict[] | null;
  texts: ConflictedFile[];
}

interface MergeOptions {
  history: FolderHistory;
  step: () => Promise<number>;
  choices: Choices;
  /** The span's real start, where `pre` is only that of its own change. A hunk is counted from there. */
  whole?: Snapshot;
}

export interface PlanContext {
  root: string;
  objects: Objects;
  permissions: Permissions;
}

async function changeTo(objects: Objects, { pre, post }: Pick<Reversal, 'pre' | 'post'>, file: string) {
  const changes = await listChanges(objects, pre, post);
  const change = changes.find(({ path }) => path === file) ?? changes.find(({ oldPath }) => oldPath === file);
  if (changes.filter(({ path }) => path === change?.path).length > 1)
    throw new Refusal(
      `Several files whose names are not UTF-8 read as ${file}. Undo the whole turn. Nothing was changed.`,
    );
  if (!change) throw new Refusal(`That turn did not change ${file}. Nothing was changed.`);
  return change;
}

/** Takes back some lines of a file, and leaves its name and mode. Null if they are all of an added or deleted file. */
async function hunkEdit(objects: Objects, writer: ObjectWriter, change: FileChange, hunk: Hunk): Promise<Edit | null> {
  const { path, before, after } = change;
  if (change.binary) throw new Refusal(`${path} is binary, so it can only be undone whole. Nothing was changed.`);
  const lines = withoutHunk(await readLines(objects, before?.blob), await readLines(objects, after?.blob), hunk);
  if (!after || (!before && lines.length === 0)) return null;
  return { path: toBytes(path), before: after, after: { ...after, blob: await writer.add('blob', joinLines(lines)) } };
}

/** A hunk of a span's diff may be what came in during it, which is other people's work. */
async function refuseIncomingHunk(objects: Objects, { path, before, after }: FileChange, hunk: Hunk, own: Snapshot) {
  const start = await fileFinder(objects, own.files)(toBytes(path));
  if (!start || start.blob === before?.blob) return;
  const incoming = before ? await listHunks(objects, before.blob, start.blob) : [hunk];
  const overlaps = ({ oldStart, oldLines }: Hunk) =>
    oldStart <= hunk.oldStart + hunk.oldLines && hunk.oldStart <= oldStart + oldLines;
  if (start.blob !== after?.blob && !incoming.some(overlaps)) return;
  throw new Refusal(
    `That hunk holds lines that came in by a pull, merge or rebase. Undo the file instead, which keeps those. Nothing was changed.`,
  );
}

function isHidden(root: string, now: Snapshot, path: BytePath): boolean {
  if (!isIgnored(now, path)) return whyUnseen(now, path) !== undefined;
  // Inside an ignored directory, the disk can tell what the snapshot cannot: that nothing is there.
  return statOf(onDisk(root, path)) !== undefined;
}

export async function planRestore(
  context: PlanContext,
  reversal: Reversal,
  { history, step, choices, whole }: MergeOptions,
): Promise<Plan | Unplannable> {
  const { root, objects } = context;
  const { pre, post, now, file, hunk } = reversal;
  const writer = new ObjectWriter(objects);
  const change = file === undefined ? undefined : await changeTo(objects, { pre: whole ?? pre, post }, file);
  const partial = change && hunk && (await hunkEdit(objects, writer, change, hunk));
  if (partial && whole) await refuseIncomingHunk(objects, change, hunk, pre);
  const isWanted = (path: BytePath) => !change || (!partial && [change.path, change.oldPath].includes(toText(path)));

  const { edits, unknown } = await knownEdits(objects, post, pre);
  const leftAlone: BytePath[] = [];
  const taken: Edit[] = [];
  const findBefore = fileFinder(objects, pre.files);
  for (const path of unknown.filter(isWanted)) {
    const before = post === now && !isHidden(root, now, path) ? await findBefore(path) : null;
    if (before) taken.push({ path, before: null, after: before });
    else leftAlone.push(path);
  }
  const moved = await movedAway(objects, history, reversal);
  const wanted = partial ? [partial] : edits.filter(({ path }) => isWanted(path) && !moved.has(toText(path)));
  const added = wanted.filter(({ after }) => !after).map(({ path }) => path);
  const checkedOut = await newlyCheckedOut(root, pre, post, added);
  for (const edit of wanted) {
    const original = checkedOut.get(edit.path);
    if (original === null) continue;
    const after = original ? { ...edit.before!, blob: await writer.add('blob', await original()) } : edit.after;
    if (isHidden(root, now, edit.path)) leftAlone.push(edit.path);
    else taken.push({ ...edit, after });
  }

  await writer.flush();
  const settlement = new Settlement(root, choices);
  const merge = (some: Edit[]) =>
    mergeReversal(
      { objects, writer, history, step, forwards: !!reversal.forwards, foreign: reversal.foreign, settlement },
      post.files,
      some,
      now.files,
    );
  let resolved = await merge(taken);
  if ('tangled' in resolved && choices.side === 'current') {
    const [kept, rest] = await apartFrom(objects, reversal, resolved.tangled, taken);
    for (const { path } of kept)
      settlement.places.push({ path: toText(path), line: 0, how: 'kept', by: [], diff: '', laterLinesLost: 0 });
    resolved = await merge(rest);
  }
  if ('tangled' in resolved) return { unmerged: resolved.tangled, conflicts: null, texts: [] };
  const { open, texts, places, brokenSyntax } = settlement;
  for (const list of [open, texts, places]) list.sort((a, b) => (a.path < b.path ? -1 : Number(a.path > b.path)));
  if (open.length > 0) return { unmerged: [...new Set(open.map(({ path }) => toBytes(path)))], conflicts: open, texts };
  await writer.flush();

  const written = await diffTrees(objects, now.files, resolved.tree);
  const result = { ...now, files: resolved.tree, known: new Set(now.known), movedIn: new Map(now.movedIn) };
  for (const { path, after } of written) {
    if (whyUnseen(now, path)) result.known.add(path);
    if (!after) result.movedIn.delete(path);
  }
  const steps = await planFiles(context, writer, reversal, result, written, isWanted);
  result.links = await mergeLinks(objects, reversal, result, isWanted);
  const directories = change ? [] : await planDirectories(context, reversal, result);
  const directoryAttributes = change ? [] : await planDirectoryAttributes(objects, reversal, result);
  const staying = [...checkedOut.keys()].filter((path) => !checkedOut.get(path));
  const reversed = taken.map(({ path }) => path);
  return {
    steps,
    directories,
    directoryAttributes,
    result,
    reversed,
    leftAlone,
    checkedOut: staying,
    places,
    brokenSyntax,
  };
}

/** Splits edits into those at, above or below some paths, with the other half of each rename, and the rest. */
async function apartFrom(objects: Objects, { pre, post }: Reversal, paths: BytePath[], edits: Edit[]) {
  const isNear = (name: string) => paths.map(toText).some((path) => pathsOverlap(path, name));
  const changes = (await listChanges(objects, pre, post, Infinity)).map(({ path, oldPath }) => [path, oldPath ?? path]);
  const near = new Set(changes.filter((names) => names.some(isNear)).flat());
  return [
    edits.filter(({ path }) => near.has(toText(path))),
    edits.filter(({ path }) => !near.has(toText(path))),
  ] as const;
}
