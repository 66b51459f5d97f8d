import type { LandRequest } from '../../../../shared/landing';
import { listPaths, toBytes, withSlash, type BytePath } from '../../../base/byte-paths';
import { Refusal } from '../../../base/refusal';
import type { UserGit } from '../../../git';
import { withTurns } from './chosen-turns';
import type { LandingContext } from '../work/context';
import type { MergeBase } from '../target/merge-base';
import type { SessionWork } from '../work/session-work';
import { diffTrees, editTree, listFiles, listTree, mergeTrees, type Merged } from '../repository/trees';

/** All that the session has from the base and from its pushed branch. What differs from that is its to land. */
export async function sharedTree(git: UserGit, ofBase: MergeBase, ofPushed: MergeBase | null) {
  if (!ofPushed) return { shared: ofBase.common, merge: null };
  const [older = ofBase.fork] = await git.lines(['merge-base', ofBase.fork, ofPushed.fork], { expect: [0, 1] });
  const merge = await mergeTrees(git, older, ofPushed.common, ofBase.common);
  const { tree, conflicts } = merge;
  // How the session has settled a conflict between the two is its own work.
  const pushed = conflicts.length > 0 ? await listTree(git, ofPushed.common) : null;
  const shared = await editTree(git, tree, new Map(conflicts.map((file) => [file, pushed?.get(file) ?? null])));
  return { shared, merge };
}

interface Trees {
  shared: string;
  work: string;
  /** Of the pushed branch with the base. The next push makes that merge, so no choice can leave its conflicts open. */
  merge: Merged | null;
}

/** The worktree as it would be with only the chosen files or turns. */
export async function selectedTree(
  context: LandingContext,
  sessionWork: SessionWork,
  { only, turns }: Pick<LandRequest, 'only' | 'turns'>,
  trees: Trees & Pick<MergeBase, 'last'>,
): Promise<string> {
  const work = turns ? await withTurns(context, sessionWork, turns, trees) : trees.work;
  return only ? withPaths(context.git, only, { ...trees, work }) : work;
}

/** Either name of a renamed file takes the whole rename. */
async function withPaths(git: UserGit, only: string[], { shared, work, merge }: Trees) {
  const wanted = only.map((one) => toBytes(one.replace(/\/+$/, '')));
  const covers = (top: BytePath, file: BytePath) => !top || file === top || file.startsWith(withSlash(top));
  const changes = (await listFiles(git, shared, work)).map(({ path, oldPath }) => [path, oldPath ?? path].map(toBytes));
  const unknown = wanted.filter((top) => !changes.flat().some((file) => covers(top, file)));
  if (unknown.length > 0) throw new Refusal(`The session has no changes to land in ${listPaths(unknown)}.`);
  const exact = new Set(wanted);
  const isChosen = (file: BytePath) => exact.has(file) || wanted.some((top) => covers(top, file));
  const chosen = new Set(changes.filter((names) => names.some(isChosen)).flat());
  const all = await diffTrees(git, shared, work);
  const needed = all.map(({ path }) => path).filter((path) => !chosen.has(path) && merge?.conflicts.includes(path));
  if (needed.length > 0)
    throw new Refusal(`Choose ${listPaths(needed)} too, where a conflict with the base was resolved.`);
  const edits = all.filter(({ path }) => chosen.has(path));
  return editTree(git, shared, new Map(edits.map(({ path, after }) => [path, after])));
}
