import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { LandedFile } from '../../../../shared/landing';
import type { FileChange, FileVersion } from '../../../../shared/snapshots';
import { decodeBytes, sliceBytes, splitBytes, toBytes, toText, type BytePath } from '../../../base/byte-paths';
import { omit } from '../../../base/omit';
import { inTemporaryFolder } from '../../../base/temporary-folder';
import { nulSeparated, parseChanges, parseEdits, type Edit, type UserGit } from '../../../git';

/** A file in a tree of the user's repository, or its absence. */
export type Version = FileVersion | null;
export type Files = Map<BytePath, Version>;

export const same = (a?: Version, b?: Version) => a?.blob === b?.blob && a?.mode === b?.mode;

export async function listTree(git: UserGit, tree: string): Promise<Files> {
  const files: Files = new Map();
  for (const record of await git.fields(['ls-tree', '-r', '-z', tree])) {
    const tab = record.indexOf('\t');
    const [mode = '', , blob = ''] = record.slice(0, tab).split(' ');
    files.set(sliceBytes(record, tab + 1), { mode, blob });
  }
  return files;
}

const DIFF = ['diff-tree', '-r', '-z', '--ignore-submodules=none'];

export async function diffTrees(git: UserGit, from: string, to: string): Promise<Edit[]> {
  if (from === to) return [];
  return parseEdits(await git.fields([...DIFF, '--no-renames', from, to]));
}

/** With renames found and lines counted. */
export async function listChanges(git: UserGit, from: string, to: string): Promise<FileChange[]> {
  if (from === to) return [];
  return parseChanges(await git.fields([...DIFF, '-M', '--raw', '--numstat', from, to]));
}

/** The name of each changed file, or both of a renamed one. */
export async function listChangedNames(git: UserGit, from: string, to: string): Promise<BytePath[][]> {
  const fields = await git.fields([...DIFF, '-M', '--name-status', from, to]);
  const changes: BytePath[][] = [];
  for (let at = 0; at < fields.length; at += 1 + changes.at(-1)!.length)
    changes.push(fields.slice(at + 1, at + (fields[at]!.startsWith('R') ? 3 : 2)));
  return changes;
}

/** What changed between two trees, for people. */
export async function listFiles(git: UserGit, from: string, to: string): Promise<LandedFile[]> {
  return (await listChanges(git, from, to)).map((file) => omit(file, 'before', 'after'));
}

export async function editIndex(git: UserGit, files: Files, extraRecords: string[] = []): Promise<void> {
  if (files.size + extraRecords.length === 0) return;
  const { length } = [...files.values()].find(Boolean)?.blob ?? (await git.text(['hash-object', '--stdin']));
  const noObject = '0'.repeat(length);
  const records = [...files].map(([file, to]) => `${to?.mode ?? 0} ${to?.blob ?? noObject}\t${file}`);
  await git.run(['update-index', '-z', '--index-info'], { input: nulSeparated([...records, ...extraRecords]) });
}

export async function editTree(git: UserGit, tree: string, files: Files): Promise<string> {
  if (files.size === 0) return git.treeOf(tree);
  return inTemporaryFolder(async (folder) => {
    const apart = git.with({ GIT_INDEX_FILE: path.join(folder, 'index') });
    await apart.run(['read-tree', '--no-sparse-checkout', tree]);
    await editIndex(apart, files);
    return apart.text(['write-tree']);
  });
}

export interface Merged {
  /** Holds conflict markers where there are conflicts. */
  tree: string;
  conflicts: BytePath[];
  /** The conflicts as the index holds them. */
  stages: BytePath[];
  /** What the markers call the two sides. */
  labels: [ours: string, theirs: string];
}

/** Takes trees or commits, and uses the user's merge drivers. Git before 2.40 takes the base only from history. */
export async function mergeTrees(git: UserGit, base: string, ours: string, theirs: string): Promise<Merged> {
  const trees = await git.lines(['rev-parse', ...[base, ours, theirs].map((name) => `${name}^{tree}`)]);
  const [baseTree = '', ourTree = '', theirTree = ''] = trees;
  const trivial = ourTree === baseTree ? theirTree : [baseTree, ourTree].includes(theirTree) ? ourTree : null;
  if (trivial) return { tree: trivial, conflicts: [], stages: [], labels: [ours, theirs] };

  const author = git.anonymous();
  const parent = await author.plainCommit(baseTree, [], 'base');
  const labels = await Promise.all([
    author.plainCommit(ourTree, [parent], 'ours'),
    author.plainCommit(theirTree, [parent], 'theirs'),
  ]);
  const args = ['merge-tree', '--write-tree', '-z', '--no-messages', ...labels];
  const { code, output } = await git.run(args, { expect: [0, 1] });
  const [tree = '', ...stages] = splitBytes(decodeBytes(output), '\0').filter(Boolean);
  const conflicts = [...new Set(stages.map(pathOfStage))];
  // A clash of directory renames belongs to no one file.
  return { tree, conflicts: code === 1 && conflicts.length === 0 ? [toBytes('.')] : conflicts, stages, labels };
}

export const pathOfStage = (record: BytePath) => sliceBytes(record, record.indexOf('\t') + 1);

/** Where a file meets a directory, git reports it under a name with the commit added. */
export const conflictNames = ({ conflicts }: Merged) => [
  ...new Set(conflicts.map((file) => toText(file).replace(/~[0-9a-f]{40,}(_\d+)?$/, ''))),
];

/** Undefined for a conflict, unless it is one of lines and a side is to `prevail`. */
export async function mergeFile(
  git: UserGit,
  base: Version,
  ours: Version,
  theirs: Version,
  prevail?: 'ours',
): Promise<Version | undefined> {
  if (same(base, ours)) return theirs;
  if (same(base, theirs) || same(ours, theirs)) return ours;
  if (!base || !ours || !theirs || ![base, ours, theirs].every(({ mode }) => mode.startsWith('100'))) return undefined;
  return inTemporaryFolder(async (folder) => {
    const files = await Promise.all(
      [ours, base, theirs].map(async ({ blob }, index) => {
        const file = path.join(folder, String(index));
        await writeFile(file, await git.readBlob(blob));
        return file;
      }),
    );
    const merged = await git
      .run(['merge-file', '--stdout', ...(prevail ? [`--${prevail}`] : []), ...files])
      .catch(() => null);
    if (!merged) return undefined;
    return { blob: await git.writeBlob(merged.output), mode: base.mode === ours.mode ? theirs.mode : ours.mode };
  });
}

/** Whether `files` have all of these edits. Later work on the same lines leaves that in doubt, which counts as no. */
export async function hasEdits(git: UserGit, files: Files, edits: Edit[]) {
  for (const { path, before, after } of edits) {
    const now = files.get(path) ?? null;
    const again = await mergeFile(git, before, now, after);
    if (again === undefined || !same(again, now)) return false;
  }
  return true;
}

export const reversed = (edits: Edit[]) => edits.map((edit) => ({ ...edit, before: edit.after, after: edit.before }));

/** Merges edits into a tree in their order, and passes over those that conflict. */
export async function applyEdits(git: UserGit, tree: string, edits: Edit[]) {
  const [all, files]: [Files, Files] = [await listTree(git, tree), new Map()];
  let failed = false;
  for (const { path, before, after } of edits) {
    const merged = await mergeFile(git, before, all.get(path) ?? null, after);
    if (merged === undefined) failed = true;
    else for (const map of [all, files]) map.set(path, merged);
  }
  return { tree: await editTree(git, tree, files), failed };
}
