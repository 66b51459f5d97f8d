import type { BytePath } from '../../../base/byte-paths';
import type { Edit, UserGit } from '../../../git';
import type { LandingContext } from '../work/context';
import { holds } from './holds';
import { findLandedPicks } from './landed-picks';
import type { Destination, LoggedCommit, Outside } from './outside-commits';
import { applyEdits, diffTrees, editTree, mergeTrees, type Files } from '../repository/trees';
import type { WorkingState } from '../work/working-state';

/**
 * The session's work without what outside commits brought, and those commits. `work` is null if the session builds on
 * them, so that the two cannot be parted. Commits that would add nothing to the base are not listed.
 */
export async function withoutOutside(
  context: LandingContext,
  work: WorkingState,
  { base, onto }: Destination,
  { history, reasons }: Outside,
): Promise<{ work: WorkingState | null; commits: LoggedCommit[] }> {
  const { git } = context;
  let pending = history.filter(({ commit }) => reasons.has(commit));
  if (pending.length === 0) return { work, commits: [] };
  const forksWith = (tip: string) => git.lines(['merge-base', '--all', tip, ...work.heads], { expect: [0, 1] });
  const forks = [...new Set([...(await forksWith(base.tip)), ...(await forksWith(onto.tip))])];
  if (forks.length === 0) return { work: null, commits: pending };
  const commits: LoggedCommit[] = [];
  let tree: string | null = work.tree;
  while (pending.length > 0) {
    const { run, tops, below } = newestRun(history, pending);
    pending = pending.filter((one) => !run.includes(one));
    const [before, after] = [
      await combine(git, [...forks, ...below]),
      await combine(git, [...forks, ...below, ...tops]),
    ];
    const onBase = await mergeTrees(git, before.tree, base.tip, after.tree);
    const addsNothing = onBase.conflicts.length === 0 && onBase.tree === (await git.treeOf(base.tip));
    if (addsNothing && after.conflicts.length === 0) continue;
    commits.push(...run);
    if (!tree) continue;

    // Where they clash with the base, the session has settled that, and only taking the base's side is sure to be clean.
    const changed = new Set((await diffTrees(git, before.tree, work.tree)).map(({ path }) => path));
    const settled: Files = new Map();
    for (const edit of await diffTrees(git, before.tree, after.tree)) {
      if (after.conflicts.includes(edit.path)) settled.set(edit.path, edit.before);
    }
    const kept = await applyEdits(git, before.tree, await ownEditsIn(context, tops, [...forks, ...below]));
    const unsure = kept.failed || before.conflicts.length > 0 || after.conflicts.some((file) => changed.has(file));
    const parted = await mergeTrees(git, await editTree(git, after.tree, settled), tree, kept.tree);
    tree = unsure || parted.conflicts.length > 0 ? null : parted.tree;
  }
  return { commits, work: tree ? { ...work, tree } : null };
}

/** What those commits have of the session's own turns, because another session brought them over and landed them. */
async function ownEditsIn(context: LandingContext, tops: string[], below: string[]) {
  const edits: Edit[] = [];
  for (const pick of findLandedPicks(context)) {
    const isIn = async (commits: string[]) =>
      (await Promise.all(commits.map((commit) => holds(context.git, commit, pick.landing)))).includes(true);
    if ((await isIn(tops)) && !(await isIn(below))) edits.push(...pick.edits);
  }
  return edits;
}

/** The newest of `pending` that have no other commit of `history` between them, their ends, and what they stand on. */
function newestRun(history: LoggedCommit[], pending: LoggedCommit[]) {
  const waiting = new Set(pending);
  const [run, tops]: [LoggedCommit[], string[]] = [[], []];
  const [parents, older] = [new Set<string>(), new Set<string>()];
  for (const one of history) {
    if (waiting.has(one) && !older.has(one.commit)) {
      run.push(one);
      if (!parents.delete(one.commit)) tops.push(one.commit);
      for (const parent of one.parents) parents.add(parent);
    } else if (parents.has(one.commit) || older.has(one.commit)) {
      for (const parent of one.parents) older.add(parent);
    }
  }
  return { run, tops, below: [...parents] };
}

/** The merge of some commits. */
async function combine(git: UserGit, commits: string[]) {
  const [first = '', ...others] = await git.lines(['merge-base', '--independent', ...commits]);
  const merged = { tree: await git.treeOf(first), conflicts: [] as BytePath[] };
  for (const [index, other] of others.entries()) {
    const [fork = first] = await git.lines(['merge-base', other, first, ...others.slice(0, index)], { expect: [0, 1] });
    const { tree, conflicts } = await mergeTrees(git, fork, merged.tree, other);
    merged.tree = tree;
    merged.conflicts.push(...conflicts);
  }
  return merged;
}
