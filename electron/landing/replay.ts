import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { toBytes, type BytePath } from '../snapshots/paths';
import type { Store } from '../snapshots/store';
import type { Edit } from '../snapshots/trees';
import { Cleaner } from './cleaner';
import type { UserGit } from './git';
import type { Step } from './steps';
import { inTemporaryFolder, listFiles, listTree, same, type Files, type Version } from './trees';

/** The files of one commit. A slice with no step holds whatever the steps do not explain. */
export interface Slice {
  step?: Step;
  files: Files;
}

interface Trees {
  /** The worktree, what it shares with the branch, the branch, and the merge of the three. */
  work: string;
  common: string;
  tip: string;
  result: string;
}

/**
 * Cuts the change from `tip` to `result` into one slice a step. It first walks back from the worktree as it is now,
 * which leaves each step only what no restore has taken out. Then it plays those remains forward onto the branch.
 */
export async function replay(git: UserGit, store: Store, steps: Step[], trees: Trees): Promise<Slice[]> {
  const list = (tree: string) => listTree(git, tree);
  const [work, common, tip, result] = await Promise.all([
    list(trees.work),
    list(trees.common),
    list(trees.tip),
    list(trees.result),
  ]);
  const changes = steps.flatMap((step) => step.changes);
  const cleaner = await Cleaner.for(git, store, changes, work, common);
  cleaner.know([work, common]);
  const remains = await walkBack(git, cleaner, steps, new Map(work));

  const renames = (await listFiles(git, trees.common, trees.tip)).filter(({ oldPath }) => oldPath !== null);
  const renamed = new Map(renames.map((file) => [toBytes(file.oldPath!), toBytes(file.path)]));
  const lastEdit = new Map<BytePath, Edit>();
  for (const edit of remains.flatMap(({ edits }) => edits)) {
    edit.path = renamed.get(edit.path) ?? edit.path;
    lastEdit.set(edit.path, edit);
  }

  const slices: Slice[] = [];
  const current = tip;
  for (const { step, edits } of remains) {
    const files: Files = new Map();
    for (const edit of edits) {
      const now = current.get(edit.path) ?? null;
      let next = await mergeFile(git, edit.before, now, edit.after);
      // An edit that does not fit waits for the file's last one, which brings the file as it lands.
      if (next === undefined) next = lastEdit.get(edit.path) === edit ? (result.get(edit.path) ?? null) : now;
      if (!same(now, next)) files.set(edit.path, next);
      current.set(edit.path, next);
    }
    if (files.size > 0) slices.push({ step, files });
  }

  const paths = [...new Set([...current.keys(), ...result.keys()])];
  const rest = paths.filter((file) => !same(current.get(file), result.get(file)));
  if (rest.length > 0) slices.push({ files: new Map(rest.map((file) => [file, result.get(file) ?? null])) });
  return slices;
}

async function walkBack(git: UserGit, cleaner: Cleaner, steps: Step[], files: Files) {
  const remains: { step: Step; edits: Edit[] }[] = [];
  for (const step of steps.toReversed()) {
    const edits: Edit[] = [];
    for (const edit of await cleaner.edits(step.changes)) {
      const after = files.get(edit.path) ?? null;
      const merged = await mergeFile(git, edit.after, after, edit.before);
      const before = merged === undefined ? edit.before : merged;
      files.set(edit.path, before);
      if (!same(before, after)) edits.push({ path: edit.path, before, after });
    }
    if (step.lands) remains.unshift({ step, edits });
  }
  return remains;
}

/** Undefined for a conflict. */
async function mergeFile(git: UserGit, base: Version, ours: Version, theirs: Version): Promise<Version | undefined> {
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
    const merged = await git.run(['merge-file', '--stdout', ...files]).catch(() => null);
    if (!merged) return undefined;
    return { blob: await git.writeBlob(merged.output), mode: base.mode === ours.mode ? theirs.mode : ours.mode };
  });
}
