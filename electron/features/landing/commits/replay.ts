import { toBytes, type BytePath } from '../../../base/byte-paths';
import type { Edit, UserGit } from '../../../git';
import type { Store } from '../../../snapshots';
import { CleanFilter } from './clean-filter';
import type { HistoryStep } from '../work/steps';
import { findSurvivingEdits } from './surviving-edits';
import { listFiles, listTree, mergeFile, same, type Files } from '../repository/trees';

/** The files of one commit. A slice with no step holds whatever the steps do not explain. */
export interface CommitSlice {
  step?: HistoryStep;
  files: Files;
  /** The same files in the commit before. */
  before: Files;
}

interface Trees {
  /** The worktree, what it shares with the branch, the branch, and the merge of the three. */
  work: string;
  common: string;
  tip: string;
  result: string;
}

/** Cuts the change from `tip` to `result` into one slice a step. It plays what remains of each onto the branch. */
export async function replay(
  git: UserGit,
  store: Store,
  steps: HistoryStep[],
  trees: Trees,
  publishes = false,
): Promise<CommitSlice[]> {
  const list = (tree: string) => listTree(git, tree);
  const [work, common, tip, result] = await Promise.all([
    list(trees.work),
    list(trees.common),
    list(trees.tip),
    list(trees.result),
  ]);
  const changes = steps.flatMap((step) => step.changes);
  const filter = await CleanFilter.for(git, store, changes, { now: work, common, result });
  filter.know([work, common]);
  const surviving = await findSurvivingEdits(git, filter, steps, work);

  const renames = (await listFiles(git, trees.common, trees.tip)).filter(({ oldPath }) => oldPath !== null);
  const renamed = new Map(renames.map((file) => [toBytes(file.oldPath!), toBytes(file.path)]));
  const lastEdit = new Map<BytePath, Edit>();
  for (const edit of surviving.flatMap(({ edits }) => edits)) {
    edit.path = renamed.get(edit.path) ?? edit.path;
    lastEdit.set(edit.path, edit);
  }

  // A file that is in no list of what lands, such as a key that a later turn deleted, must not be published.
  const shown = new Set([...lastEdit.keys()].filter((file) => !publishes || !same(tip.get(file), result.get(file))));
  for (const { path, oldPath } of changes.toReversed())
    if (oldPath && shown.has(toBytes(path))) shown.add(toBytes(oldPath));

  const slices: CommitSlice[] = [];
  const current = tip;
  for (const { step, edits } of surviving) {
    const files: Files = new Map();
    const before: Files = new Map();
    for (const edit of edits.filter(({ path }) => shown.has(path))) {
      const now = current.get(edit.path) ?? null;
      let next = await mergeFile(git, edit.before, now, edit.after);
      // An edit that does not fit waits for the file's last one, which brings the file as it lands.
      if (next === undefined) next = lastEdit.get(edit.path) === edit ? (result.get(edit.path) ?? null) : now;
      if (same(now, next)) continue;
      if (!before.has(edit.path)) before.set(edit.path, now);
      files.set(edit.path, next);
      current.set(edit.path, next);
    }
    if (files.size > 0) slices.push({ step, files, before });
  }

  const paths = [...new Set([...current.keys(), ...result.keys()])];
  const rest = paths.filter((file) => !same(current.get(file), result.get(file)));
  const restOf = (files: Files): Files => new Map(rest.map((file) => [file, files.get(file) ?? null]));
  if (rest.length > 0) slices.push({ files: restOf(result), before: restOf(current) });
  return slices;
}
