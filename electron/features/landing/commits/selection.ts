import type { LandRequest } from '../../../../shared/landing';
import { ancestorsOf, listPaths, ROOT, toBytes, toText, type BytePath } from '../../../base/byte-paths';
import { Refusal } from '../../../base/refusal';
import type { UserGit } from '../../../git';
import { withTurns } from './chosen-turns';
import type { LandingContext } from '../work/context';
import type { MergeBase } from '../target/merge-base';
import type { SessionWork } from '../work/session-work';
import { diffTrees, editTree, listChangedNames, listTree, mergeTrees, type Merged } from '../repository/trees';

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
  const changes = await listChangedNames(git, shared, work);
  const wanted = pathsMeant(only, changes.flat());
  const isChosen = (file: BytePath) => withFolders(file).some((path) => wanted.has(path));
  const chosen = new Set(changes.filter((names) => names.some(isChosen)).flat());
  const all = await diffTrees(git, shared, work);
  const needed = all.map(({ path }) => path).filter((path) => !chosen.has(path) && merge?.conflicts.includes(path));
  if (needed.length > 0)
    throw new Refusal(`Choose ${listPaths(needed)} too, where a conflict with the base was resolved.`);
  const edits = all.filter(({ path }) => chosen.has(path));
  return editTree(git, shared, new Map(edits.map(({ path, after }) => [path, after])));
}

const withFolders = (file: BytePath) => [ROOT, ...ancestorsOf(file), file];

/** A name that is not UTF-8 arrives with U+FFFD for its odd bytes, so it may fit several. Given once for each, it takes all. */
function pathsMeant(only: string[], files: BytePath[]): Set<BytePath> {
  const byText = new Map<string, BytePath[]>();
  for (const path of new Set(files.flatMap(withFolders)))
    byText.set(toText(path), [...(byText.get(toText(path)) ?? []), path]);
  const given = only.map((one) => one.replace(/\/+$/, ''));
  const unknown = given.flatMap((name) => (byText.has(name) ? [] : toBytes(name)));
  if (unknown.length > 0) throw new Refusal(`The session has no changes to land in ${listPaths(unknown)}.`);
  for (const name of given) {
    const fits = byText.get(name)!.length;
    if (fits > 1 && fits > given.filter((one) => one === name).length)
      throw new Refusal(`${name} fits ${fits} names that are not UTF-8. Rename them, or choose their folder.`);
  }
  return new Set(given.flatMap((name) => byText.get(name)!));
}
