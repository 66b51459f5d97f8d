// Whether a branch has a landing, whatever has become of the commits that made it.
import type { Edit, UserGit } from '../../../git';
import type { LandingRow } from '../work/rows';
import { diffTrees, hasEdits, listTree, mergeTrees, reversed, same, type Files } from '../repository/trees';

export async function lastLanding(git: UserGit, tip: string, landings: LandingRow[]): Promise<LandingRow | undefined> {
  for (const landing of landings.toReversed()) {
    if (!landing.undone && (await holds(git, tip, landing))) return landing;
  }
  return undefined;
}

/** The merge base of `tip` and all of `heads` that still exist. If there are several, `tree` is their merge. */
export async function sharedHistory(git: UserGit, tip: string, heads: string[]) {
  const existing = await git.lines(['rev-list', '--no-walk', '--ignore-missing', ...heads, '--']);
  if (existing.length === 0) return null;
  const [fork, ...others] = await git.lines(['merge-base', '--all', tip, ...existing], { expect: [0, 1, 128] });
  if (!fork) return null;
  let tree = fork;
  for (const other of others) {
    const [older = fork] = await git.lines(['merge-base', fork, other], { expect: [0, 1] });
    tree = (await mergeTrees(git, older, tree, other)).tree;
  }
  return { fork, tree };
}

/** Whether `commit` has a landing: as it was made, amended, rebased, or squashed by a forge. */
export async function holds(git: UserGit, commit: string, landing: LandingRow): Promise<boolean> {
  if (!(await git.resolve(landing.tree, 'tree'))) return false;
  if (await git.isAncestor(landing.head, commit)) return true;
  if (landing.merged && (await git.isAncestor(landing.merged.as, commit))) return true;
  const copies = await git.lines(['cherry', commit, landing.head, landing.before], { expect: [0, 128] });
  if (copies.length > 0 && copies.every((line) => line.startsWith('-'))) return true;
  const shared = await sharedHistory(git, commit, landing.heads);
  if (shared && (await addsNothing(git, shared.tree, commit, landing.tree))) return true;
  return !landing.pushed && isAmended(git, commit, landing);
}

/** Whether `commit` has all that changed between two trees. */
export async function addsNothing(git: UserGit, from: string, commit: string, to: string): Promise<boolean> {
  const again = await mergeTrees(git, from, commit, to);
  return again.conflicts.length === 0 && again.tree === (await git.treeOf(commit));
}

/** An amended commit keeps its author and date, and with them its subject and parents or some of its changes. */
async function isAmended(git: UserGit, tip: string, { head, before }: LandingRow) {
  const describe = async (range: string[]) => {
    const args = ['rev-list', '--no-commit-header', '--format=%H%x00%ae %at%x00%P %s', ...range, '--'];
    return (await git.lines(args, { expect: [0, 128] })).map((line) => line.split('\0'));
  };
  const [[, author, rest] = []] = await describe(['--no-walk', head]);
  for (const [commit = '', ...facts] of author ? await describe([tip, '--not', before]) : []) {
    if (facts[0] !== author) continue;
    if (facts[1] === rest) return true;
    const own = new Map((await diffTrees(git, `${head}^`, head)).map((edit) => [edit.path, edit.after]));
    const theirs = await diffTrees(git, `${commit}^`, commit).catch(() => []);
    if (theirs.some(({ path, after }) => own.has(path) && same(own.get(path), after))) return true;
  }
  return false;
}

/** The landings that `tip` has had and has since lost whole, as by `git revert`, each with its edits, newest first. */
export async function findReverted(git: UserGit, tip: string, landings: LandingRow[]) {
  const reverted: { landing: LandingRow; edits: Edit[] }[] = [];
  let files: Files | undefined;
  for (const landing of landings.filter(({ undone }) => !undone).toReversed()) {
    const [from, to] = landing.merged ? [`${landing.merged.as}^`, landing.merged.as] : [landing.before, landing.head];
    if (reverted.some((one) => one.landing.merged?.as === to) || to === tip || !(await git.isAncestor(to, tip)))
      continue;
    const edits = await diffTrees(git, from, to);
    const since = new Set((await diffTrees(git, to, tip)).map(({ path }) => path));
    if (edits.length === 0 || !edits.every(({ path }) => since.has(path))) continue;
    files ??= await listTree(git, tip);
    if (await hasEdits(git, files, reversed(edits))) reverted.push({ landing, edits });
  }
  return reverted;
}
