// What a plan says of the branch that it lands on, and of the commits that come along.
import type { LandingMode, Revert } from '../../../../shared/landing';
import { toText } from '../../../base/byte-paths';
import { withoutKeys } from '../../../base/keys';
import { nameFromPrompt } from '../../../base/names';
import type { Edit } from '../../../git';
import type { LandingContext } from '../work/context';
import type { SessionHistory } from '../work/history';
import { landableTurns } from '../work/landable-turns';
import type { Destination } from '../target/outside-commits';
import { findLandingReverts } from '../guards/landing-reverts';
import type { LandingRow } from '../work/rows';
import { localBranch, type Branch } from '../target/target';
import { diffTrees } from '../repository/trees';
import type { WorkingState } from '../work/working-state';

/** A pull request that is pushed again can take back what others pushed to it, and what its base has gained. */
export async function findAllReverts(
  past: SessionHistory,
  { start, tree }: { start: string; tree: string },
  again: { base: string; tree: string; pushed: string } | null,
): Promise<Revert[]> {
  const reverts = await findLandingReverts(past, start, tree);
  if (!again) return reverts;
  const merge = ['merge-tree', '--write-tree', '--no-messages', again.base, again.pushed];
  const [soFar = again.base] = await past.context.git.lines(merge, { expect: [0, 1, 128] });
  const known = [...reverts, ...(await findLandingReverts(past, again.base, soFar))].map(({ commit }) => commit);
  const ofBase = await findLandingReverts(past, again.base, again.tree);
  return [...reverts, ...ofBase.filter(({ commit }) => !known.includes(commit))];
}

/** The commits of a landing that are on the branch, and that the session's history lacks. */
async function countOwn({ git }: LandingContext, tip: string, work: WorkingState, commit: string, before: string) {
  return (await git.isAncestor(commit, tip)) ? git.countCommits(commit, [before, ...work.heads]) : 0;
}

/** A name that the first prompt gave is that prompt cut short, and may be of a turn that is undone. */
export function chosenName({ session, hideKeys }: LandingContext) {
  const { row } = session;
  return row.named && !landableTurns(session).some(({ prompt }) => nameFromPrompt(prompt) === row.name)
    ? withoutKeys(hideKeys(row.name))
    : undefined;
}

/** The newest commits that the session has from the local branches that it builds on. */
export async function findLocalForks({ git, session }: LandingContext, work: WorkingState, into: Branch) {
  const { baseCommit, baseBranch, ownWorktree } = session.row;
  // In the user's own checkout, what the base has gained is the session's work.
  const locals = ownWorktree ? [into, await localBranch(git, baseBranch)].flatMap((branch) => branch ?? []) : [];
  const forks = await Promise.all(
    locals.map(({ tip }) => git.lines(['merge-base', tip, ...work.heads], { expect: [0, 1] })),
  );
  return [...forks.flat(), ...((await git.isAncestor(baseCommit, work.heads[0]!)) ? [baseCommit] : [])];
}

/**
 * Other commits that are not the session's and that the branch lacks land too, as when the session started from
 * another branch. They stay as they are, unless they stand on a commit that must not land.
 */
export async function otherCommits(
  { git }: LandingContext,
  { base, onto }: Destination,
  { localForks, last, barred }: { localForks: string[]; last: LandingRow | undefined; barred: Set<string> },
  mode: LandingMode,
) {
  const known = [onto.tip, base.tip, ...(last?.heads ?? [])];
  const range = ['--ignore-missing', ...localForks, '--not', ...known, '--'];
  const all = await git.lines(['rev-list', '--topo-order', ...range]);
  const others = all.filter((commit) => !barred.has(commit));
  const [top] = others;
  if (!top) return { start: onto.tip, commits: [] };

  const intact = !last && mode !== 'squash' && !all.slice(all.indexOf(top)).some((commit) => barred.has(commit));
  const start = intact && (await git.isAncestor(onto.tip, top)) ? top : onto.tip;
  return { start, commits: others };
}

/** Says which landings the branch has lost, as by a reset, where `edits` bring their work again. */
export async function landedBefore(
  { git, landings }: LandingContext,
  into: Branch,
  last: LandingRow | undefined,
  edits: Edit[],
) {
  const changed = new Set(edits.map(({ path }) => path));
  const notes = new Set<string>();
  for (const { n, branch, undone, pushed, before, head, subject } of landings) {
    if (n <= (last?.n ?? 0) || branch !== into.name || undone || pushed) continue;
    // Git may have collected its commits since.
    const brought = await diffTrees(git, before, head).catch(() => edits);
    if (brought.some(({ path }) => changed.has(path))) {
      notes.add(`${into.name} no longer has the landing “${subject}”, so that work lands again.`);
    }
  }
  return notes;
}

/** How many commits of a branch the session lacks, apart from its own landings. */
export async function countLag(context: LandingContext, tip: string, work: WorkingState): Promise<number> {
  const own = context.landings.filter(({ undone, pushed }) => !undone && !pushed);
  const counts = await Promise.all(own.map(({ head, before }) => countOwn(context, tip, work, head, before)));
  return (await context.git.countCommits(tip, work.heads)) - counts.reduce((sum, n) => sum + n, 0);
}

/** The user needs to give no word to take back their own revert of a landing. */
export async function withoutOwnReverts({ git }: LandingContext, reverts: Revert[], reverted: LandingRow[]) {
  const own = new Set<string>();
  for (const { head, before } of reverts.length > 0 ? reverted : []) {
    const author = await git.text(['log', '-1', '--no-show-signature', '--format=%aN', head, '--'], {
      expect: [0, 128],
    });
    const paths = new Set((await diffTrees(git, before, head).catch(() => [])).map(({ path }) => toText(path)));
    for (const one of reverts)
      if (one.author === author && one.files.every((file) => paths.has(file))) own.add(one.commit);
  }
  return reverts.filter(({ commit }) => !own.has(commit));
}
