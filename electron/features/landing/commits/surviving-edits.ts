import type { BytePath } from '../../../base/byte-paths';
import type { Edit, UserGit } from '../../../git';
import type { CleanFilter } from './clean-filter';
import type { HistoryStep } from '../work/steps';
import { mergeFile, same, type Files, type Version } from '../repository/trees';

export interface SurvivingEdits {
  step: HistoryStep;
  edits: Edit[];
}

/**
 * Walks back from the worktree as it is now, which leaves each step only what no restore has taken out. Where an
 * older version of a file may hold undone work, all its earlier edits are folded into the step after that version.
 */
export async function findSurvivingEdits(
  git: UserGit,
  filter: CleanFilter,
  steps: HistoryStep[],
  work: Files,
): Promise<SurvivingEdits[]> {
  const files = new Map(work);
  const partlyUndone = new Set<BytePath>();
  const folds = new Map<BytePath, { edit: Edit; among: Edit[] }>();
  const originals: Files = new Map();
  const cleaned: Edit[][][] = [];
  for (const { changes } of steps) {
    const groups: Edit[][] = [];
    for (const change of changes) groups.push(await filter.edits([change]));
    for (const { path, before } of groups.flat()) if (!originals.has(path)) originals.set(path, before);
    cleaned.push(groups);
  }

  /** Takes an edit out of the file at `path`, which was called `oldPath` before it. */
  async function takeOut({ path, before: from, after: to }: Edit, oldPath: BytePath, edits: Edit[]) {
    const after = files.get(path) ?? null;
    const merged = await mergeFile(git, to, after, from);
    const before = merged === undefined ? from : merged;
    files.set(path, null).set(oldPath, before);
    if (partlyUndone.has(path)) partlyUndone.add(oldPath);

    const renamed = oldPath !== path;
    const fold = folds.get(path);
    if (fold) fold.edit.before = renamed ? null : before;
    else if (renamed) edits.push({ path, before: null, after });
    if (!renamed && (fold || same(before, after))) return;

    const edit = { path: oldPath, before, after: renamed ? null : after };
    const among = fold?.among ?? edits;
    const oldFold = folds.get(oldPath);
    if (oldFold) oldFold.edit.before = before;
    else among.push(edit);
    const doubtful =
      fold ||
      merged === undefined ||
      (partlyUndone.has(path) && (await hasOtherLines(git, before, [after, originals.get(oldPath) ?? null])));
    if (doubtful && !oldFold) folds.set(oldPath, { edit, among });
  }

  const surviving: SurvivingEdits[] = [];
  for (const [index, step] of [...steps.entries()].toReversed()) {
    for (const file of step.partlyUndone) partlyUndone.add(file);
    if (step.undone) {
      // An edit by hand may have undone it, and walking back over that has brought it back.
      for (const { path, before, after } of cleaned[index]!.filter((group) => group.length === 1).flat()) {
        const without =
          files.has(path) && !folds.has(path) ? await mergeFile(git, after, files.get(path)!, before) : undefined;
        if (without !== undefined) files.set(path, without);
      }
      continue;
    }
    const edits: Edit[] = [];
    for (const group of cleaned[index]!) {
      const [old, moved] = group;
      if (old && moved && !files.get(old.path)) await takeOut({ ...moved, before: old.before }, old.path, edits);
      else for (const edit of group) await takeOut(edit, edit.path, edits);
    }
    if (step.lands) surviving.unshift({ step, edits });
  }
  return surviving.map(({ step, edits }) => ({
    step,
    edits: edits.filter(({ before, after }) => !same(before, after)),
  }));
}

async function hasOtherLines(git: UserGit, version: Version, others: Version[]): Promise<boolean> {
  const linesOf = async (one: Version) => (one ? (await git.readBlob(one.blob)).toString('latin1').split('\n') : []);
  const known = new Set((await Promise.all(others.map(linesOf))).flat());
  return (await linesOf(version)).some((line) => !known.has(line));
}
