import { ancestorsOf, toText, type BytePath } from '../../../base/byte-paths';
import type { LandingContext } from './context';
import { asAdded } from './history';
import { danglingLinks } from './submodules';
import { diffTrees, editTree, type Files } from '../repository/trees';
import type { WorkingState } from './working-state';

/**
 * The branch of a removed worktree holds a folder with its own `.git` as a gitlink, or not at all. The last snapshot
 * gives the files under such a link, and those that have landed, which the next landing would otherwise delete.
 */
export async function withUncommittable(
  context: LandingContext,
  work: WorkingState,
  snapshot: string | null,
): Promise<WorkingState> {
  const { git, session } = context;
  if (!snapshot || !(await git.resolve(session.row.baseCommit))) return work;
  const store = await session.store();
  const nested = await danglingLinks(git, work.tree, await diffTrees(git, session.row.baseCommit, work.tree));
  const held = nested.length > 0 ? [...(await store.layout(snapshot)).files.keys()] : [];
  const linked = held.filter((file) => ancestorsOf(file).some((folder) => nested.includes(folder)));

  const files: Files = new Map();
  for (const file of new Set([...linked, ...(await landedButMissing(context, work))])) {
    const raw = await store.version(snapshot, toText(file));
    // The file's entry in the index takes the place of the gitlink.
    if (raw) files.set(file, await asAdded(context, file, raw));
  }
  return { ...work, nested, tree: await editTree(git, work.tree, files) };
}

async function landedButMissing({ git, session, landings }: LandingContext, work: WorkingState): Promise<BytePath[]> {
  const last = landings.findLast(({ undone }) => !undone);
  if (!last || !(await git.resolve(last.tree, 'tree'))) return [];
  const missing = (await diffTrees(git, last.tree, work.tree)).filter(({ after }) => !after).map(({ path }) => path);
  if (missing.length === 0) return [];
  // What the branch once had was deleted on purpose.
  const log = ['log', '--format=', '-z', '--name-only', '--no-renames', '--no-show-signature', '--diff-filter=D'];
  const deleted = new Set(await git.fields([...log, ...work.heads, '--not', session.row.baseCommit, '--']));
  return missing.filter((file) => !deleted.has(file));
}
